// Whose work is in the working tree and in no commit.

import { addTo, once, unique, uniqueBy } from '../base/collections.ts';
import { below, child } from '../base/paths.ts';
import { readCommitted, stagingIn, statusOf } from '../repo/git.ts';
import type { ChangedFile } from '../repo/repo.ts';
import { type Credit, isVersion, type Ledger, lookUp, type Version } from './entries.ts';
import { bare, comparableLines, hasWords } from './lines.ts';
import { authorsAtStart, checkoutHolding, type Origin, readOrigin } from './origin.ts';
import { snapshotReader } from './snapshots.ts';
import { type Content, sameText } from './states.ts';
import { isMending } from './writers.ts';

export interface UnsavedFile extends ChangedFile {
  /** For each change that is still there, those who may have made it. Empty if that was nobody that we know. */
  changes: string[][];
}

/** Versions further back than this count as unsaved, without a look at their content. */
const MOST_VERSIONS = 100;

/** Those who may have made a version, by their calls. */
export const callersOf = ({ by, during = [] }: Credit): string[] =>
  unique((by ? [by] : during).map(({ agent }) => agent));

type Counts = Map<string, number>;
interface Tally {
  lines: Counts;
  words: Counts;
}

function tallyOf(content: Content): Tally {
  const count = (items: string[]): Counts => {
    const counts: Counts = new Map();
    for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
    return counts;
  };
  const lines = comparableLines(content).map(bare);
  return { lines: count(lines), words: count(lines.join(' ').match(/[\w\x80-\xff]+/g) ?? []) };
}

/** The items whose number a step changes, each with the sign of that change. */
function stepsBetween(before: Counts, after: Counts): [item: string, sign: number][] {
  return unique([...before.keys(), ...after.keys()])
    .map((item): [string, number] => [item, Math.sign((after.get(item) ?? 0) - (before.get(item) ?? 0))])
    .filter(([, sign]) => sign);
}

/** Whether what one step did still sets the file apart from HEAD. Its words show that after a formatter has been at it. */
function survives(before: Tally, after: Tally, head: Tally, now: Tally): boolean {
  const standing = (unit: keyof Tally, steps: [string, number][]): number =>
    steps.filter(([item, sign]) => Math.sign((now[unit].get(item) ?? 0) - (head[unit].get(item) ?? 0)) === sign).length;
  const lines = stepsBetween(before.lines, after.lines);
  const isCommitted = lines.every(
    ([line, sign]) => ((head.lines.get(line) ?? 0) - (after.lines.get(line) ?? 0)) * sign >= 0,
  );
  if (isCommitted) return false;
  const telling = lines.some(([line]) => hasWords(line)) ? lines.filter(([line]) => hasWords(line)) : lines;
  const words = stepsBetween(before.words, after.words);
  return standing('lines', telling) > 0 || (words.length > 0 && standing('words', words) * 2 >= words.length);
}

function changesIn(ledger: Ledger, origin: Origin, versions: Version[], committed: Content): string[][] {
  const makersOf = (version: Version): string[] =>
    version.type === 'found' || version.unchanged ? authorsAtStart(origin, version.path) : callersOf(version);
  const last = versions.at(-1);
  if (!last) return [[]];
  // A sandbox puts empty files into the tree while a command runs.
  if (!committed && !last.by && !last.unkept && !snapshotReader(ledger.dir, versions, false)(last.n)?.length)
    return [[]];
  if (last.unkept) return versions.map(makersOf);
  const contentOf = snapshotReader(ledger.dir, versions, false);
  const [head, now] = [tallyOf(committed), tallyOf(contentOf(last.n))];
  const first = Math.max(0, versions.length - MOST_VERSIONS);
  const changes = versions.slice(0, first);
  let before = first ? tallyOf(contentOf(first - 1)) : head;
  // Work that has gone may come back from a stash or a recovery, which makes it nobody else's.
  const undone: Version[] = [];
  for (const version of versions.slice(first)) {
    const content = contentOf(version.n);
    const after = tallyOf(content);
    const how = version.by?.how;
    if (version !== last && sameText(content, committed)) undone.push(...changes.splice(0));
    else if (survives(before, after, head, now)) {
      if (how !== 'edit' && how !== 'write') changes.push(...undone.splice(0));
      if (!isMending(how)) changes.push(version);
    }
    before = after;
  }
  // A new mode, an empty file and lines in another order leave nothing to count.
  const named = changes.flatMap((version) =>
    version.type === 'found' ? makersOf(version).map((author) => [author]) : [],
  );
  const others = (changes.length ? changes : [last]).filter((version) => version.type !== 'found' || !named.length);
  return uniqueBy([...named, ...others.map(makersOf)], String);
}

/** Returns the files among some that differ from HEAD, each with whose work that is. The ledger must be up to date for them. */
export function unsavedIn(
  ledger: Ledger,
): (wanted: (path: string) => boolean, named?: readonly string[]) => UnsavedFile[] {
  const origin = once(() => readOrigin(ledger));
  return (wanted, named) => {
    const log = lookUp(ledger);
    return Object.keys(origin().heads).flatMap((dir) => {
      const own = named
        ?.filter((path) => checkoutHolding(origin(), path) === dir)
        .map((path) => `:(literal)${below(dir, path)}`);
      if (own?.length === 0) return [];
      const cwd = child(ledger.root, dir);
      const status = statusOf(cwd, '--ignore-submodules', '--', ...(own ?? []));
      const [{ head, changed }, stagingOf] = [status, stagingIn(status)];
      const paths = unique(changed).filter((path) => !path.endsWith('/') && wanted(child(dir, path)));
      const committed = readCommitted(
        cwd,
        paths.map((path) => ({ commit: head, path })),
      );
      return paths.map((path, n) => ({
        ...stagingOf(path),
        path: child(dir, path),
        changes: changesIn(ledger, origin(), log.about(child(dir, path)).filter(isVersion), committed[n] ?? null),
      }));
    });
  };
}

/** The agents that have changed something, as far as their calls show, each with the files. */
export function writtenBy(ledger: Ledger): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const [path, authors] of Object.entries(readOrigin(ledger).authors ?? {}))
    for (const author of authors) addTo(files, author, path);
  for (const version of ledger.log.refresh().where('type', 'version') as Version[]) {
    const [author, rival] = callersOf(version);
    if (author && !rival && !version.unchanged) addTo(files, author, version.path);
  }
  return files;
}
