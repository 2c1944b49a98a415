import { nameOf } from '../../base/paths.ts';
import type { Rule } from '../rule.ts';
import { files, idsOf, isolatedAgents } from '../support/wording.ts';

export const rule: Rule = {
  id: 'missing-worktree-include',
  severity: 'warning',
  summary: 'A worktree would lack an ignored `.env` file.',
  check(plan, { history }) {
    const isolated = isolatedAgents(plan);
    const madeBySetup = (path: string): boolean =>
      plan.manifest.setup.some(({ value }) => value.includes(nameOf(path)));
    const paths = isolated.length ? history.envFilesLeftBehind().filter((path) => !madeBySetup(path)) : [];
    return isolated.slice(0, paths.length ? 1 : 0).map(({ spec, at }) => ({
      message: `Git ignores ${files(paths)}, so the worktrees will lack ${paths.length > 1 ? 'them' : 'it'}, and tests there may fail or be skipped.`,
      help: `List ${paths.length > 1 ? 'them' : 'it'} in \`.worktreeinclude\` at the root, or make ${paths.length > 1 ? 'them' : 'it'} in \`setup\`.`,
      at: spec.isolation?.at ?? plan.manifest.isolation?.at ?? at,
      agents: idsOf(isolated),
      paths,
    }));
  },
};
