// Follows the lines of one file from one state to the next.

import { addTo, joined, unique } from '../base/collections.ts';
import { contextOf, type Removal, removalOf, undoneCuts } from './fates.ts';
import { bare, type Hunk, hasWords, hunksBetween, keysOf } from './lines.ts';
import { type Block, freshIn, type Graveyard, lineageOf, range, type Sheet, type Sorted } from './sheet.ts';

export interface Revision {
  sheet: Sheet;
  removals: Removal[];
  /** The keys of all lines that came and went, and of those that are new work. */
  added: string[];
  removed: string[];
  written: string[];
  /** Next to nothing is left of the old text, so its blocks have no fates of their own. */
  overwrites: boolean;
  buried: Graveyard;
}

/** A line that is edited again and again keeps its first writer and this many of the latest. */
const RECENT_FOREBEARS = 2;

function sortLines(
  { lines, blocks }: Sheet,
  hunks: Hunk[],
  graveyard: Graveyard,
): { sorted: Sorted[]; moved: Set<number> } {
  const leaving = new Map<string, number[]>();
  for (const { from, to } of hunks)
    for (let n = from; n < to; n += 1) if (hasWords(lines[n] as string)) addTo(leaving, bare(lines[n] as string), n);
  const moved = new Set<number>();
  let shift = 0;
  const sorted = hunks.map((hunk): Sorted => {
    const one: Sorted = { ...hunk, at: hunk.from + shift, kinds: [], origins: [] };
    shift += hunk.added.length - (hunk.to - hunk.from);
    for (const line of hunk.added) {
      const [source, grave] = [leaving.get(bare(line))?.pop(), graveyard.get(bare(line))];
      if (source !== undefined) moved.add(source);
      one.kinds.push(source !== undefined ? 'moved' : grave ? 'revived' : 'fresh');
      one.origins.push(source !== undefined ? blocks[source] : grave?.block);
    }
    return one;
  });
  return { sorted, moved };
}

/** The step from a sheet to the lines of the next state. `writers` is that state, or none if it is nobody's work. */
export function revise(
  sheet: Sheet,
  lines: string[],
  state: number,
  writers: number[],
  graveyard: Graveyard,
  sharesLittle: () => boolean,
): Revision {
  const { sorted, moved } = sortLines(sheet, hunksBetween(sheet.lines, lines), graveyard);
  const gone = sorted.map(({ from, to }) => range(from, to).filter((n) => !moved.has(n)));
  const touched = sorted.reduce((count, { from, to }) => count + to - from, 0);
  const overwrites =
    touched * 4 >= sheet.lines.length && !sorted.some(({ kinds }) => kinds.includes('revived')) && sharesLittle();
  const context = contextOf(sheet, graveyard, sorted, gone);
  const buried: Graveyard = new Map();
  const parts: Block[][] = [];

  const removals = sorted.flatMap((hunk, h) => {
    const own = gone[h] as number[];
    const worked = [...Map.groupBy(overwrites ? [] : own, (n) => sheet.blocks[n] as Block)].filter(
      ([block]) => block.writers.length,
    );
    const taken = worked.map(([block, indexes]) => removalOf(block, indexes, hunk, context));
    const edited = worked.flatMap(([block], n) =>
      /^(?:reverted|supplanted)$/.test(taken[n]?.fate ?? '') ? [] : lineageOf(block),
    );
    const carried = taken
      .filter(({ fate, lines: old }) => (fate === 'kept' || fate === 'tuned') && old.some(hasWords))
      .flatMap((one) => one.writers);
    const old = own.map((n) => sheet.lines[n] as string);
    const replaced = hunk.kinds.includes('revived') ? [] : old.filter(hasWords);
    const forebears = unique(edited).filter(
      (one, n, all) => !carried.includes(one) && (!n || n >= all.length - RECENT_FOREBEARS),
    );
    const block: Block = { state, writers: unique([...carried, ...writers]), forebears, replaced };
    // Brackets and blank lines go with the lines around them.
    const filler = freshIn(hunk).length ? block : (hunk.origins.find(Boolean) ?? block);
    parts.push(
      sheet.blocks.slice(sorted[h - 1]?.to ?? 0, hunk.from),
      hunk.origins.map((origin) => origin ?? filler),
    );

    const cut = hunk.added.some(hasWords)
      ? undefined
      : { keys: keysOf(old), above: sheet.lines[hunk.from - 1]?.trim(), below: sheet.lines[hunk.to]?.trim() };
    for (const [n, line] of old.entries())
      if (hasWords(line)) buried.set(bare(line), { block: sheet.blocks[own[n] as number] as Block, state, cut });
    return [...taken, ...undoneCuts(hunk, context)];
  });

  return {
    sheet: { lines, blocks: joined([...parts, sheet.blocks.slice(sorted.at(-1)?.to ?? 0)]) },
    removals,
    added: sorted.flatMap(({ added }) => keysOf(added)),
    removed: [...buried.keys()].map((line) => line.trim()),
    written: keysOf(sorted.flatMap(freshIn)),
    overwrites,
    buried,
  };
}
