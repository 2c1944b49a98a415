import type { Stats } from 'node:fs';
import { anyHolds, isFileGlob } from '../claims/glob.ts';
import { unique } from '../core/collections.ts';
import { child } from '../core/paths.ts';
import { changedSince } from '../repo/git.ts';
import { type Activity, type Credit, latestVersions, logActivity, readActivity, type Version } from './activity.ts';
import type { Origin } from './frozen.ts';
import { atWork, claimsOf, type Run } from './run.ts';
import { contentAt, fileStat, packWriter, readSnapshot, sameContent } from './snapshots.ts';

/** A file that is about to be recorded. */
export interface Sighting {
  path: string;
  /** When it last changed, if it exists. */
  changedAt?: number;
  /** It is as it was last recorded, and that was by someone who could not tell whose doing it was. */
  unsettled: boolean;
}

/** Undefined records nothing. */
export type Crediting = (sighting: Sighting) => Credit | undefined;

/** A file can change again within one tick of its clock, so a fresh stamp proves nothing. */
function stampOf(stat: Stats | undefined): string | undefined {
  if (!stat) return 'none';
  const tick = stat.ctimeMs % 1000 ? 15 : 2000;
  return Date.now() - stat.ctimeMs < tick ? undefined : `${stat.size} ${stat.ctimeMs} ${stat.ino}`;
}

/** Snapshots those of some files in the shared tree that differ from their last version. */
export function observe(
  run: { dir: string; plan: Pick<Origin, 'root'> },
  paths: Iterable<string>,
  latest: (path: string) => Version | undefined,
  credit: Crediting,
): Version[] {
  const pack = packWriter(run.dir);
  const versions: Version[] = [];
  try {
    for (const path of paths) {
      const file = child(run.plan.root, path);
      const [stat, last] = [fileStat(file), latest(path)];
      const stamp = stampOf(stat);
      const content = stamp && stamp === last?.stamp ? undefined : contentAt(file, stat);
      const same = !!last && (content === undefined || sameContent(content, readSnapshot(run.dir, last.snapshot)));
      const unsettled = same && !!last.during && !last.by;
      const credited = !same || unsettled ? credit({ path, changedAt: stat?.ctimeMs, unsettled }) : undefined;
      if (!credited || (same && !credited.by)) continue;
      const snapshot = same ? last.snapshot : content ? pack.add(content) : null;
      const executable = (stat?.isFile() && !!(stat.mode & 0o100)) || undefined;
      versions.push({ type: 'version', path, snapshot, stamp, executable, ...credited });
    }
  } finally {
    pack.close();
  }
  // The bytes are on the disk before any record points at them.
  logActivity(run, versions);
  return versions;
}

/** Files that differ from the commits that the run started from, in the repository and its submodules. */
const changedInTree = ({ root, heads }: Pick<Origin, 'root' | 'heads'>): string[] =>
  Object.entries(heads)
    .flatMap(([dir, head]) => changedSince(child(root, dir), head).map((path) => child(dir, path)))
    .filter((path) => !(path in heads) && !path.endsWith('/'));

/** Credits a change that no call explains to whoever alone is at work on the file. */
export function byOwnership(run: Run): (sighting: { path: string }) => Credit {
  const working = atWork(run)
    .filter(({ worktree }) => !worktree)
    .map((agent) => ({ id: agent.id, claims: claimsOf(agent) }));
  return ({ path }) => {
    const [owner, rival] = working.filter(({ claims }) => anyHolds(claims, path));
    return owner ? { likely: rival ? undefined : owner.id } : { unowned: true };
  };
}

/** Records every change in the shared tree, and returns all that is then on record. */
export function observeTree(run: Run, credit?: Crediting, activity: Activity[] = readActivity(run)): Activity[] {
  const latest = latestVersions(activity);
  // Git sees neither ignored files, which count when a claim names them, nor a change that has been undone.
  const named = run.agents
    .flatMap(claimsOf)
    .filter(({ glob }) => isFileGlob(glob))
    .map(({ glob }) => glob.base);
  const touched = [...latest.values()].filter(({ start }) => !start).map(({ path }) => path);
  const paths = unique([
    ...changedInTree(run.plan),
    ...run.plan.uncommitted,
    ...touched,
    ...named.filter((path) => latest.has(path)),
  ]);

  return [...activity, ...observe(run, paths, (path) => latest.get(path), credit ?? byOwnership(run))];
}
