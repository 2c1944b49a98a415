import { code } from '../../base/quote.ts';
import type { Claimant } from '../../ownership/owner.ts';
import type { Rule } from '../rule.ts';
import { overlapReports, shared } from '../support/overlap.ts';
import { both, inOrder, names, orderAdvice } from '../support/wording.ts';

export const rule: Rule = {
  id: 'merge-conflict',
  severity: 'warning',
  summary: 'Concurrent agents in separate worktrees change one file.',
  conflicts: (scene) =>
    overlapReports(scene, 'merge', (overlap) => {
      const [first, second] = overlap.agents as [Claimant, Claimant];
      const order =
        second === scene.ownership.dispatcher
          ? 'Move the dispatcher’s claim to `dispatcher.afterwards`'
          : `Order them (${orderAdvice(scene, ...inOrder(scene, first, second))})`;
      const finished = overlap.agents.find(({ state }) => state === 'done');
      return {
        message: `${names(overlap.agents)} ${overlap.evidence === 'possibility' ? 'could ' : ''}${both(overlap.agents)} change ${shared(overlap)} in separate trees, so their work may not merge.`,
        help: `${finished ? `Have the work of ${code(finished.id)} committed and merged first` : order}, give the file to one agent, or expect to resolve a conflict.`,
      };
    }),
};
