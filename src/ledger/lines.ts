import { diffArrays } from 'diff';
import { crcOf } from './snapshots.ts';

/** The items of an old sequence from `from` up to `to`, and what stands in their place in the new one. */
export interface Hunk {
  from: number;
  to: number;
  added: string[];
}

/** Past this many edits among lines that both texts have, a diff would take minutes. */
const MOST_EDITS = 1000;

/** Bytes as lines, with their ends. Latin-1 keeps every byte, whatever the encoding. */
export function linesOf(content: Buffer | null): string[] {
  const text = content?.toString('latin1') ?? '';
  const lines: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
  }
  return lines;
}

export const bare = (line: string): string =>
  line.endsWith('\n') ? line.slice(0, line.endsWith('\r\n') ? -2 : -1) : line;

/** Blank lines and lone brackets stand everywhere, and so show nothing of who wrote them. */
export const hasWords = (line: string): boolean => /[\w\x80-\xff]/.test(line);

/** The lines that have words, whatever their indentation. */
export const keysOf = (lines: readonly string[]): string[] => lines.filter(hasWords).map((line) => line.trim());

/** As git does, take a NUL near the start to mean a binary file. */
export const isBinary = (content: Buffer | null): boolean => !!content?.subarray(0, 8000).includes(0);

/** A line that stands for a whole content. */
export const fingerprintOf = (content: Buffer): string => `\0${crcOf(content)}_${content.length}`;

export const comparableLines = (content: Buffer | null = null): string[] =>
  content && isBinary(content) ? [fingerprintOf(content)] : linesOf(content);

/** The indexes of the items that two sequences have in common, in pairs. */
export function pairsBetween(a: string[], b: string[]): [number, number][] {
  // An item that the other side lacks cannot match. Leaving those out first makes most diffs trivial.
  const shared = (own: string[], other: Set<string>): number[] => own.flatMap((item, n) => (other.has(item) ? n : []));
  const [left, right] = [shared(a, new Set(b)), shared(b, new Set(a))];
  const changes = diffArrays(left, right, { maxEditLength: MOST_EDITS, comparator: (x, y) => a[x] === b[y] }) ?? [];
  const pairs: [number, number][] = [];
  let [x, y] = [0, 0];
  for (const { added, removed, count } of changes) {
    for (let n = 0; !added && !removed && n < count; n += 1)
      pairs.push([left[x + n] as number, right[y + n] as number]);
    x += added ? 0 : count;
    y += removed ? 0 : count;
  }
  return pairs;
}

/** The differences between two sequences; unless `keyOf` is given, line ends aside. */
export function hunksBetween(before: readonly string[], after: readonly string[], keyOf = bare): Hunk[] {
  const same = (a = '', b = ''): boolean => a === b || keyOf(a) === keyOf(b);
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && same(before[start], after[start])) start += 1;
  while (end < most - start && same(before.at(-1 - end), after.at(-1 - end))) end += 1;
  const [a = [], b = []] = [before, after].map((items) => items.slice(start, items.length - end).map(keyOf));

  const hunks: Hunk[] = [];
  let [from, next] = [0, 0];
  for (const [x, y] of [...(a.length && b.length ? pairsBetween(a, b) : []), [a.length, b.length] as const]) {
    if (x > from || y > next)
      hunks.push({ from: start + from, to: start + x, added: after.slice(start + next, start + y) });
    [from, next] = [x + 1, y + 1];
  }
  return hunks;
}

/** Where as many items come as go, each as a hunk of its own. */
export const oneByOne = (hunks: readonly Hunk[]): Hunk[] =>
  hunks.flatMap((hunk) =>
    hunk.added.length === hunk.to - hunk.from
      ? hunk.added.map((item, n) => ({ from: hunk.from + n, to: hunk.from + n + 1, added: [item] }))
      : hunk,
  );

/** Whether two hunks against one sequence change the same items. Those that only touch do not. */
export const overlap = (a: Hunk, b: Hunk): boolean => a.from < b.to && b.from < a.to;
