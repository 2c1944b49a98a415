import type { PlannedAgent } from '../../plan/plan.ts';
import type { Rule } from '../rule.ts';
import { excludeAdvice, overlapReports, shared } from '../support/overlap.ts';
import { both, names, orderAdvice } from '../support/wording.ts';

export const rule: Rule = {
  id: 'write-overlap',
  severity: 'error',
  summary: 'Two concurrent writers share a tree and a file.',
  check: (plan) =>
    overlapReports(plan, 'write', (overlap) => {
      const { agents } = overlap;
      const first = agents[0] as PlannedAgent;
      const second = agents.find((agent) => plan.order.concurrent(first, agent)) ?? first;
      const could = overlap.evidence === 'possibility';
      const own = plan.manifest.origin === 'own';
      let help = `Order them (${orderAdvice(plan, first, second)}), merge them, or give ${overlap.paths.length > 1 ? 'each' : 'the'} file to one${own ? '; or use `isolation: worktree`' : ''}.`;
      if (second === plan.dispatcher)
        help = 'Move the dispatcher’s claim to `dispatcher.afterwards`, or take the file out of the agent’s claim.';
      else if (agents.length > 2 && own)
        help = 'Take it out of their claims and list it under `dispatcher.afterwards`, or order them with `after`.';
      return {
        message: `${names(agents)} run at the same time, and ${could ? `could ${both(agents)}` : both(agents)} write ${shared(overlap)}. The later write erases the earlier.`,
        help: could ? excludeAdvice(overlap) : help,
      };
    }),
};
