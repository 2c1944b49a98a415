import { diffArrays } from 'diff';
import { partitionPoint } from '../core/collections.ts';

/** The items of an old sequence from `from` up to `to`, and what stands in their place in the new one. */
export interface Hunk {
  from: number;
  to: number;
  added: string[];
}

/** Past this many edits two texts have little in common, and a diff would take minutes. */
const MOST_EDITS = 3000;

/** Bytes as lines, with their ends. Latin-1 keeps every byte, whatever the encoding. */
export const linesOf = (content: Buffer | null): string[] =>
  content?.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
export const bare = (line: string): string => line.replace(/\r?\n$/, '');
export const tokensOf = (line: string): string[] => bare(line).match(/[\w\x80-\xff]+|\s+|./gs) ?? [];

/** The differences between two sequences. Where as many items come as go, each is a hunk of its own. */
export function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  const [a, b] = [before.map(bare), after.map(bare)];
  let start = 0;
  let end = 0;
  while (start < a.length && a[start] === b[start]) start += 1;
  while (end < Math.min(a.length, b.length) - start && a[a.length - 1 - end] === b[b.length - 1 - end]) end += 1;
  const changes = diffArrays(a.slice(start, a.length - end), b.slice(start, b.length - end), {
    maxEditLength: MOST_EDITS,
  });

  const hunks: Hunk[] = changes ? [] : [{ from: start, to: a.length - end, added: after.slice(start, b.length - end) }];
  let [old, now] = [start, start];
  for (const { added, removed, count } of changes ?? []) {
    if ((added || removed) && hunks.at(-1)?.to !== old) hunks.push({ from: old, to: old, added: [] });
    const hunk = hunks.at(-1) as Hunk;
    if (added) hunk.added = hunk.added.concat(after.slice(now, now + count));
    if (removed) hunk.to += count;
    old += added ? 0 : count;
    now += removed ? 0 : count;
  }
  return hunks
    .flatMap((hunk) =>
      hunk.added.length === hunk.to - hunk.from
        ? hunk.added.map((item, n) => ({ from: hunk.from + n, to: hunk.from + n + 1, added: [item] }))
        : hunk,
    )
    .filter(({ from, to, added }) => added.length !== 1 || to - from !== 1 || a[from] !== bare(added[0] as string));
}

export function applyHunks(before: readonly string[], hunks: readonly Hunk[]): string[] {
  const parts = hunks.flatMap(({ from, added }, n) => [before.slice(hunks[n - 1]?.to ?? 0, from), added]);
  return [...parts, before.slice(hunks.at(-1)?.to ?? 0)].flat();
}

/** The hunks of `drift` that change the place of `hunk`. Both are against the same old sequence. */
export function crossing({ from, to }: Hunk, drift: readonly Hunk[]): Hunk[] {
  const low = partitionPoint(drift, (other) => other.to < from);
  const high = partitionPoint(drift, (other) => other.from <= to);
  // An insertion has no lines of its own, so whatever grows next to it may be that insertion, edited.
  return drift
    .slice(low, high)
    .filter(
      (other) => (other.from < to && other.to > from) || (from === to && other.added.length > other.to - other.from),
    );
}
