import { below, child, isWithin } from '../core/paths.ts';
import { gitBytes } from '../repo/git.ts';
import { type Activity, latestVersions } from './activity.ts';
import type { Origin } from './frozen.ts';
import type { Member, Run } from './run.ts';
import { type Content, readSnapshot } from './snapshots.ts';

/** The repository or submodule that a path lies in. */
export const checkoutHolding = ({ heads }: Origin, path: string): string =>
  Object.keys(heads).reduce((deepest, dir) => (isWithin(dir, path) && dir.length > deepest.length ? dir : deepest), '');

/** A file at a commit, as git would check it out. Without `commit`, at the one that the run started from. */
export function committedContent(plan: Origin, path: string, commit?: string): Content {
  const dir = checkoutHolding(plan, path);
  const revision = commit ?? plan.heads[dir];
  return (
    (revision && gitBytes(child(plan.root, dir), ['cat-file', '--filters', `${revision}:${below(dir, path)}`])) || null
  );
}

/** Returns a look-up of files as they were when an agent's turn began, or, for one that is waiting, as last seen. */
export function baselineOf(run: Run, agent: Member, activity: Activity[]): (path: string) => Content {
  const start = agent.turn.worktree?.start;
  if (start) return (path) => committedContent(run.plan, path, start);
  const began =
    agent.turn.state === 'waiting'
      ? -1
      : activity.findLastIndex((entry) => entry.type === 'turn' && entry.agent === agent.id);
  const versions = latestVersions(began < 0 ? activity : activity.slice(0, began));
  return (path) => {
    const version = versions.get(path);
    return version ? readSnapshot(run.dir, version.snapshot) : committedContent(run.plan, path);
  };
}
