import { anyHolds } from '../../base/globs/glob.ts';
import { isWithin } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { count } from '../../base/words.ts';
import type { PlannedAgent } from '../../plan/plan.ts';
import type { Report, Rule } from '../rule.ts';
import { files, idsOf, isolatedAgents, names } from '../support/wording.ts';

function inSubmodule({ id, writes }: PlannedAgent, submodules: readonly string[]): Report[] {
  return submodules.flatMap((dir) =>
    writes
      .filter(({ glob }) => isWithin(dir, glob.base))
      .slice(0, 1)
      .map(({ at }) => ({
        message: `${code(id)} changes the submodule ${code(dir)} from a worktree. That has its own clone of it, whose commits the other trees lack.`,
        help: 'Give this agent `isolation: shared`.',
        at,
        agents: [id],
        paths: [dir],
      })),
  );
}

export const rule: Rule = {
  id: 'stale-base',
  severity: 'warning',
  summary: 'A worktree would lack local commits, or uncommitted files that its agent claims.',
  check(plan, { history, submodules }) {
    const isolated = isolatedAgents(plan);
    const { base } = plan.manifest;
    if (!isolated.length) return [];
    const reports = isolated.flatMap((agent) => inSubmodule(agent, submodules));
    const behind = base ? history.commitsMissingFrom(base.value) : 0;
    if (base && behind !== 0) {
      reports.push({
        severity: behind ? 'warning' : 'error',
        message: behind
          ? `Worktrees start from ${code(base.value)}, which lacks ${count(behind, 'commit')} of HEAD.`
          : `Worktrees start from ${code(base.value)}, which names no commit.`,
        help: 'Remove `base`, so that they start from HEAD, or bring it up to date.',
        at: base.at,
        agents: idsOf(isolated),
      });
    }
    const uncommitted = history.uncommitted().filter((path) => !plan.planFiles.has(path));
    const affected = isolated.flatMap((agent) => {
      const claim = [...agent.writes, ...agent.reads].find((one) => uncommitted.some((path) => anyHolds([one], path)));
      return claim ? [{ agent, claim }] : [];
    });
    const claims = affected.flatMap(({ agent }) => [...agent.writes, ...agent.reads]);
    const paths = uncommitted.filter((path) => anyHolds(claims, path));
    for (const { claim } of affected.slice(0, 1)) {
      const agents = affected.map(({ agent }) => agent);
      reports.push({
        message: `${files(paths)} ${paths.length > 1 ? 'have' : 'has'} uncommitted changes, which ${names(agents)} will not see in a worktree.`,
        help: 'Commit them before you dispatch.',
        at: claim.at,
        agents: idsOf(agents),
        paths,
      });
    }
    return reports;
  },
};
