import { type DiskFile, obstaclesIn, readDiskFile, stampOf } from './disk.ts';
import { type Credit, isVersion, type Ledger, type Lookup, type Version } from './entries.ts';
import { packWriter, snapshotReader } from './snapshots.ts';
import { type Content, sameContent } from './states.ts';

/** A file that differs from its last version. */
export interface Sighting {
  path: string;
  /** Undefined if the file has no version yet, or none that was kept. */
  before: Content | undefined;
  after: Content;
  /** The call that explains `before`. */
  lastCall?: string;
}

/** A content that a file had, and whose doing that was. */
export type Step = Credit & Pick<Version, 'owners' | 'unchanged'> & { content: Content };

export interface Taken {
  versions: Version[];
  /** Of every file that was looked at. */
  stamps: Map<string, string | undefined>;
}

/** Snapshots those of some files that differ from their last version. The caller enters the result in the log. */
export function takeVersions(
  ledger: Ledger,
  log: Lookup,
  paths: Iterable<string>,
  stepsTo: (sighting: Sighting) => Step[],
  type: Version['type'] = 'version',
): Taken {
  const taken: Taken = { versions: [], stamps: new Map() };
  const [pack, at] = [packWriter(ledger.dir), Date.now()];

  const obstacleTo = obstaclesIn(ledger.root);

  function take(path: string): string | undefined {
    const known = log.about(path).filter(isVersion);
    const [last, file] = [known.at(-1), `${ledger.root}/${path}`];
    if (last?.stamp && last.stamp === stampOf(file)) return last.stamp;
    const { content: after, mode, unkept, stamp }: DiskFile = obstacleTo(path) ? { content: null } : readDiskFile(file);
    const before = last && !last.unkept ? snapshotReader(ledger.dir, known, false)(last.n) : undefined;
    const same = unkept
      ? unkept === last?.unkept && stamp === last.stamp
      : before !== undefined && sameContent(before, after);
    if (same && mode === last?.mode) return stamp;

    const steps = stepsTo({ path, before, lastCall: last?.by?.call, after: unkept ? Buffer.alloc(0) : after });
    for (const [n, { content, ...credit }] of steps.entries()) {
      const snapshot = content && !unkept ? pack.add(content, (n ? steps[n - 1]?.content : before) ?? null) : null;
      const place = { n: known.length + n, follows: n > 0 || undefined, at };
      const final = n === steps.length - 1;
      taken.versions.push({
        type,
        path,
        ...place,
        snapshot,
        mode,
        unkept,
        stamp: final ? stamp : undefined,
        ...credit,
      });
    }
    return stamp;
  }

  try {
    for (const path of paths) taken.stamps.set(path, take(path));
  } finally {
    pack.close();
  }
  return taken;
}
