import { once } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import type { DiskFile } from '../../ledger/disk.ts';
import { type Entry, isVersion } from '../../ledger/entries.ts';
import { committedContent, readOrigin } from '../../ledger/origin.ts';
import { snapshotReader } from '../../ledger/snapshots.ts';
import type { Member } from '../../plan/frozen.ts';
import type { Run } from './run.ts';

/** Returns a look-up of files as they were when an agent's turn began, or, for one that is waiting, as last seen. */
export function baselineOf({ ledger }: Run, agent: Member, entries: Entry[]): (path: string) => DiskFile {
  const origin = once(() => readOrigin(ledger));
  const start = agent.turn.worktree?.start;
  if (start) return (path) => ({ content: committedContent(ledger, origin(), path, start) });
  const placed = entries.map((entry, position) => ({ entry, position }));
  const turns =
    agent.turn.state === 'waiting'
      ? []
      : placed.filter(({ entry }) => entry.type === 'turn' && entry.agent === agent.id);
  const byPath = Map.groupBy(placed, ({ entry }) => isVersion(entry) && entry.path);
  return (path) => {
    const turn = turns.findLast(
      ({ entry }) => entry.type === 'turn' && (!entry.gained || anyHolds(entry.gained, path)),
    );
    const versions = (byPath.get(path) ?? []).flatMap(({ entry, position }) =>
      isVersion(entry) && position < (turn?.position ?? Infinity) ? entry : [],
    );
    const last = versions.at(-1);
    return last
      ? { content: snapshotReader(ledger.dir, versions)(last.n), mode: last.mode, unkept: last.unkept }
      : { content: committedContent(ledger, origin(), path) };
  };
}
