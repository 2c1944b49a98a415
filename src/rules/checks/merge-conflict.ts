import type { PlannedAgent } from '../../plan/plan.ts';
import type { Rule } from '../rule.ts';
import { overlapReports, shared } from '../support/overlap.ts';
import { both, names, orderAdvice } from '../support/wording.ts';

export const rule: Rule = {
  id: 'merge-conflict',
  severity: 'warning',
  summary: 'Concurrent agents in separate worktrees change one file.',
  check: (plan) =>
    overlapReports(plan, 'merge', (overlap) => {
      const [first, second] = overlap.agents as [PlannedAgent, PlannedAgent];
      const order =
        second === plan.dispatcher
          ? 'Move the dispatcher’s claim to `dispatcher.afterwards`'
          : `Order them (${orderAdvice(plan, first, second)})`;
      return {
        message: `${names(overlap.agents)} ${overlap.evidence === 'possibility' ? 'could ' : ''}${both(overlap.agents)} change ${shared(overlap)} in separate trees, so their work may not merge.`,
        help: `${order}, give the file to one agent, or expect to resolve a conflict.`,
      };
    }),
};
