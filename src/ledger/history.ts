import { addTo } from '../base/collections.ts';
import { below, child } from '../base/paths.ts';
import { readCommitted } from '../repo/git.ts';
import { type Entry, isVersion, type Ledger, readEntries, type Version } from './entries.ts';
import { authorsAtStart, checkoutHolding, type Origin, readOrigin } from './origin.ts';
import { snapshotReader } from './snapshots.ts';
import { type Content, type FileHistory, type State, sameText, stateOf } from './states.ts';
import { OUTSIDE, type Roster, rosterOf, type Writer } from './writers.ts';

/** All that a ledger holds, read once. */
export interface Chronicle {
  ledger: Ledger;
  origin: Origin;
  entries: Entry[];
  roster: Roster;
  /** Of every file that has changed. */
  histories: FileHistory[];
}

function committedAtStart({ root }: Ledger, origin: Origin, paths: string[]): Map<string, Content> {
  const contents = new Map<string, Content>();
  for (const [dir, group] of Map.groupBy(paths, (path) => checkoutHolding(origin, path))) {
    const files = group.map((path) => ({ commit: origin.heads[dir], path: below(dir, path) }));
    for (const [n, content] of readCommitted(child(root, dir), files).entries())
      contents.set(group[n] as string, content);
  }
  return contents;
}

/** `withFound` adds the files that were found uncommitted, and have not changed since. */
export function readChronicle(ledger: Ledger, { withFound = false } = {}): Chronicle {
  const [origin, entries] = [readOrigin(ledger), readEntries(ledger)];
  const roster = rosterOf(entries);
  const positions = new Map<string, number[]>();
  const reads = new Map<string, FileHistory['reads']>();
  for (const [position, entry] of entries.entries()) {
    if (isVersion(entry)) addTo(positions, entry.path, position);
    if (entry.type === 'read') addTo(reads, entry.path, { by: entry.by, position });
  }
  const versionAt = (position: number | undefined): Version => entries[position as number] as Version;
  const changed = [...positions].filter(([, all]) => withFound || versionAt(all.at(-1)).type === 'version');
  const uncommitted = new Set(origin.uncommitted);
  const inGit = committedAtStart(
    ledger,
    origin,
    changed
      .filter(([path, all]) => uncommitted.has(path) || versionAt(all[0]).type === 'version')
      .map(([path]) => path),
  );

  function earlierWriter(path: string): Writer {
    const candidates = uncommitted.has(path) ? authorsAtStart(origin, path) : [];
    return candidates.length
      ? { ...OUTSIDE, agent: candidates.length > 1 ? undefined : candidates[0], candidates }
      : OUTSIDE;
  }
  const histories = changed.flatMap(([path, all]): FileHistory | [] => {
    const versions = all.map(versionAt);
    const contentOf = snapshotReader(ledger.dir, versions);
    const states = versions.map((version, n): State => {
      const { type, mode, unkept, owners, at, unwatched } = version;
      const position = type === 'found' ? -1 : (all[n] as number);
      const writer = type === 'found' ? earlierWriter(path) : roster.writerOf(version, position);
      return { content: () => contentOf(n), mode, unkept, owners, at, unwatched, position, writer };
    });
    const [first, stored] = [states[0] as State, inGit.get(path)];
    const differs = stored !== undefined && (!!first.unkept || !sameText(stored, first.content()));
    const committed = differs ? stateOf(stored) : undefined;
    const history = { path, states, reads: reads.get(path) ?? [] };
    if (first.position < 0) return { ...history, committed };
    if (committed) return { ...history, states: [committed, ...states] };
    states[0] = { ...first, writer: OUTSIDE, position: -1 };
    return states.length > 1 ? history : [];
  });
  return { ledger, origin, entries, roster, histories };
}
