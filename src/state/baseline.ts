import { anyHolds } from '../claims/glob.ts';
import { memoize } from '../core/collections.ts';
import { below, child, isWithin } from '../core/paths.ts';
import { gitBytes } from '../repo/git.ts';
import { type Activity, latestVersions } from './activity.ts';
import type { Origin } from './frozen.ts';
import type { Member, Run } from './run.ts';
import { type Content, verifiedSnapshot } from './snapshots.ts';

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
  const turns =
    agent.turn.state === 'waiting'
      ? []
      : activity.flatMap((entry, at) => (entry.type === 'turn' && entry.agent === agent.id ? { ...entry, at } : []));
  const versionsUpTo = memoize((at: number | undefined) => latestVersions(activity.slice(0, at)));
  return (path) => {
    const version = versionsUpTo(turns.findLast(({ gained }) => !gained || anyHolds(gained, path))?.at).get(path);
    return version ? verifiedSnapshot(run.dir, version.snapshot) : committedContent(run.plan, path);
  };
}
