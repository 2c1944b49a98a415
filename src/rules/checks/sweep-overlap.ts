import { code } from '../../base/quote.ts';
import { type Claimant, isSweep } from '../../ownership/owner.ts';
import type { Rule } from '../rule.ts';
import { excludeAdvice, overlapReports, shared } from '../support/overlap.ts';
import { keepApart } from '../support/remedies.ts';
import { inOrder, names, orderAdvice } from '../support/wording.ts';

export const rule: Rule = {
  id: 'sweep-overlap',
  severity: 'error',
  summary: 'A sweep and another concurrent writer share a tree and a file.',
  conflicts: (scene) =>
    overlapReports(scene, 'sweep', (overlap) => {
      const sweep = overlap.agents[overlap.claims.findIndex(isSweep)] as Claimant;
      const others = overlap.agents.filter((agent) => agent !== sweep);
      const [other = sweep] = others;
      const could = overlap.evidence === 'possibility';
      const order =
        other === scene.ownership.dispatcher
          ? 'Move the dispatcher’s claim to `dispatcher.afterwards`'
          : sweep.plan === other.plan
            ? `Run the sweep first: ${orderAdvice(scene, sweep, other)}`
            : `Order them: ${orderAdvice(scene, ...inOrder(scene, sweep, other))}`;
      return {
        message: `${code(sweep.id)} ${could ? 'could sweep' : 'sweeps'} ${shared(overlap)} while ${names(others)} ${others.length > 1 ? 'write' : 'writes'} there. The later write erases the earlier.`,
        help: could ? `${excludeAdvice(overlap)} ${order} otherwise.` : `${order}. Or give both tasks to one agent.`,
        fix: keepApart(scene, overlap.agents),
      };
    }),
};
