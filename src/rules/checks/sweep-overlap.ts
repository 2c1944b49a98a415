import { code } from '../../base/quote.ts';
import { isSweep, type PlannedAgent } from '../../plan/plan.ts';
import type { Rule } from '../rule.ts';
import { excludeAdvice, overlapReports, shared } from '../support/overlap.ts';
import { names, orderAdvice } from '../support/wording.ts';

export const rule: Rule = {
  id: 'sweep-overlap',
  severity: 'error',
  summary: 'A sweep and another concurrent writer share a tree and a file.',
  check: (plan) =>
    overlapReports(plan, 'sweep', (overlap) => {
      const sweep = overlap.agents[overlap.claims.findIndex(isSweep)] as PlannedAgent;
      const others = overlap.agents.filter((agent) => agent !== sweep);
      const [other = sweep] = others;
      const could = overlap.evidence === 'possibility';
      const order =
        other === plan.dispatcher
          ? 'Move the dispatcher’s claim to `dispatcher.afterwards`'
          : `Run the sweep first: ${orderAdvice(plan, sweep, other)}`;
      return {
        message: `${code(sweep.id)} ${could ? 'could sweep' : 'sweeps'} ${shared(overlap)} while ${names(others)} ${others.length > 1 ? 'write' : 'writes'} there. The later write erases the earlier.`,
        help: could ? `${excludeAdvice(overlap)} ${order} otherwise.` : `${order}. Or give both tasks to one agent.`,
      };
    }),
};
