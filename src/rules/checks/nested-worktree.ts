import { dirOf } from '../../base/paths.ts';
import type { Rule } from '../rule.ts';
import { files, isolatedAgents } from '../support/wording.ts';

export const rule: Rule = {
  id: 'nested-worktree',
  severity: 'warning',
  summary: 'A worktree lies inside the repository, where test runs collect it twice.',
  check(plan, { history }) {
    const paths = plan.manifest.traits.ourKeys ? history.nestedWorktrees() : [];
    const [isolated] = isolatedAgents(plan);
    return paths.slice(0, 1).map((path) => ({
      message: `${files(paths)} ${paths.length > 1 ? 'are worktrees' : 'is a worktree'} inside the repository, so a test run or sweep from the root takes in a second copy of every file.`,
      help: `Move ${paths.length > 1 ? 'them' : 'it'} out with \`git worktree move\`, or exclude ${files([dirOf(path) || path])} in every tool. \`lint-briefs run start\` makes its worktrees outside.`,
      at: isolated?.spec.isolation?.at ?? plan.manifest.isolation?.at ?? plan.manifest.at,
      paths,
    }));
  },
};
