import { distance } from 'fastest-levenshtein';
import { crossing, type Hunk, hunksBetween, tokensOf } from './hunks.ts';

/**
 * How a later text lacks a change: its lines are `back` as they were; they are `overrun` by another change to the
 * same place, which may or may not have been made in view of them; or added lines are `supplanted` by unrelated ones.
 */
export type Reversal = 'back' | 'overrun' | 'supplanted';

export const isTelling = (line: string): boolean => /[\w\x80-\xff]/.test(line);

/** Returns how often a line occurs, whatever its indentation. */
export function tally(lines: readonly string[]): (line: string) => number {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line.trim(), (counts.get(line.trim()) ?? 0) + 1);
  return (line) => counts.get(line.trim()) ?? 0;
}

/** Whether one block could be an edit of the other. */
function related(ours: string[], theirs: string[]): boolean {
  const [a = '', b = ''] = [ours, theirs].map((lines) => lines.join('').replace(/\s+/g, ' ').slice(0, 2000));
  const [mine = [], other = []] = [a, b].map((text): string[] => text.toLowerCase().match(/[\w\x80-\xff]{2,}/g) ?? []);
  return (
    mine.filter((word) => other.includes(word)).length * 3 >= Math.min(mine.length, other.length) ||
    distance(a, b) * 2 <= Math.max(a.length, b.length)
  );
}

/** Returns, for each hunk of the change from `before` to `after`, how `later` lacks it, if it does. */
export function reversalIn(before: string[], after: string[], later: string[]): (hunk: Hunk) => Reversal | undefined {
  const drift = hunksBetween(before, later);
  const [inBefore, inAfter, inLater] = [tally(before), tally(after), tally(later)];
  // A diff may place the same lines elsewhere, and so may a later edit.
  const survives = (line: string): boolean => inAfter(line) > inBefore(line) && inLater(line) >= inAfter(line);

  function ofInsertion(hunk: Hunk, telling: string[]): Reversal | undefined {
    const others = crossing(hunk, drift);
    const own = telling.length ? telling : hunk.added;
    if (!others.length) return own.some(survives) ? undefined : 'back';
    if (!telling.length || telling.some((line) => inLater(line) > inBefore(line))) return undefined;
    return others.some(({ from, to }) => to > from) ||
      related(
        hunk.added,
        others.flatMap(({ added }) => added),
      )
      ? 'overrun'
      : 'supplanted';
  }

  return (hunk) => {
    const removed = before.slice(hunk.from, hunk.to);
    const telling = hunk.added.filter(isTelling);
    if (!removed.length) return ofInsertion(hunk, telling);
    if (!hunk.added.length && !removed.some((line) => inLater(line) > inAfter(line))) return undefined;
    const [other, more] = crossing(hunk, drift);
    if (!other) return telling.length && telling.every(survives) ? undefined : 'back';
    // Both changed this one line. Are the victim's words in it back to what they were?
    if (more || [hunk, other].some(({ from, to, added }) => to - from !== 1 || added.length !== 1)) return undefined;
    const words = tokensOf(removed[0] as string);
    const [ours = [], theirs = []] = [hunk, other].map(({ added }) =>
      hunksBetween(words, tokensOf(added[0] as string)),
    );
    return ours.every((word) => !crossing(word, theirs).length) ? 'overrun' : undefined;
  };
}
