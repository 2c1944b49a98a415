// Whether new lines carry old ones on. Nothing here knows who wrote either.

import { distance } from 'fastest-levenshtein';
import { bare, hunksBetween, keysOf, oneByOne, overlap } from './lines.ts';

export const wordsOf = (text: string): string[] => text.match(/[\w\x80-\xff]+/g) ?? [];
const tokensOf = (line: string): string[] => bare(line).match(/[\w\x80-\xff]+|\s+|./gs) ?? [];

/** Past so many pairs of lines, they are compared as two wholes. */
const MOST_PAIRS = 10_000;

/** The share of some items that others include. */
export function shareIn(items: readonly string[], pool: ReadonlySet<string>): number {
  return items.length ? items.filter((item) => pool.has(item)).length / items.length : 0;
}

export const wordShare = (old: readonly string[], fresh: readonly string[]): number =>
  shareIn(wordsOf(old.join(' ')), new Set(wordsOf(fresh.join(' '))));

const isRespelt = (a: string, b: string): boolean =>
  a === b ||
  (a.length > 3 && !/\d/.test(a + b) && distance(a.toLowerCase(), b.toLowerCase()) <= (a.length > 5 ? 2 : 1));

/** A line is the same line while all but this share of its words are there. */
const REWORDED_SHARE = 1 / 4;

/**
 * How new lines carry old ones on. They are `kept` if every word is still there, as after a formatter or an addition;
 * `tuned` if only numbers are not; and `reworded` if the odd word is not. `excused` words need not be.
 */
export function carriage(
  old: readonly string[],
  fresh: readonly string[],
  excused: Set<string>,
): 'kept' | 'tuned' | 'reworded' | undefined {
  const freshWords = fresh.map(wordsOf);
  const rewrapped = ` ${freshWords.flat().join(' ')} `;
  const isLarge = old.length * fresh.length > MOST_PAIRS;
  const pools = (isLarge ? [freshWords.flat()] : freshWords).map((words) => new Set(words));
  const isIn = (pool: Set<string>, word: string): boolean =>
    pool.has(word) || excused.has(word) || (!isLarge && [...pool].some((other) => isRespelt(word, other)));
  const found = new Set(
    old.map(wordsOf).map((words) => {
      if (!isLarge && rewrapped.includes(` ${words.join(' ')} `)) return 'kept';
      const gaps = pools.map((pool) => words.filter((word) => !isIn(pool, word)));
      if (gaps.some((gap) => !gap.length)) return 'kept';
      if (gaps.some((gap) => gap.length < words.length && gap.every((word) => /^\d+$/.test(word)))) return 'tuned';
      return gaps.some((gap) => gap.length <= words.length * REWORDED_SHARE) ? 'reworded' : undefined;
    }),
  );
  return found.has(undefined) ? undefined : found.has('reworded') ? 'reworded' : found.has('tuned') ? 'tuned' : 'kept';
}

/** Whether one block could be an edit of the other. */
export function related(old: readonly string[], fresh: readonly string[]): boolean {
  const [a = '', b = ''] = [old, fresh].map((lines) => keysOf(lines).join(' ').slice(0, 2000).toLowerCase());
  const [mine = [], other = []] = [a, b].map((text) => wordsOf(text).filter((word) => word.length > 1));
  const shared = Math.max(shareIn(mine, new Set(other)), shareIn(other, new Set(mine)));
  return shared * 3 >= 1 || distance(a, b) * 2 <= Math.max(a.length, b.length);
}

/** Whether `later` is a change to `original` in which the words that `edited` changed are as they were. */
export function undoesWords(original: string, edited: string, later: string): boolean {
  const [ours = [], theirs = []] = [edited, later].map((line) =>
    oneByOne(hunksBetween(tokensOf(original), tokensOf(line))),
  );
  // An insertion has no words of its own, so whatever grows next to it may be that insertion, edited.
  const grows = (at: number): boolean =>
    theirs.some(({ from, to, added }) => from <= at && at <= to && added.length > to - from);
  return ours.every(
    (word) => !theirs.some((other) => overlap(word, other)) && !(word.from === word.to && grows(word.from)),
  );
}
