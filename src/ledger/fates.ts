// What became of the lines that one step took away.

import { once, partitionPoint } from '../base/collections.ts';
import { carriage, related, undoesWords, wordsOf } from './likeness.ts';
import { bare, type Hunk, hasWords, keysOf } from './lines.ts';
import { type Block, freshIn, type Graveyard, lineageOf, range, type Sheet, type Sorted, UNWRITTEN } from './sheet.ts';

/**
 * What became of a block. It is `reverted` to what was there before; `overrun` by another change to the line as it
 * was before; `supplanted` by unrelated lines, or by a `lookalike`; `edited` in part; `reworded`; `tuned` in its numbers; or
 * `kept` in another layout.
 */
export type Fate = 'reverted' | 'overrun' | 'supplanted' | 'lookalike' | 'edited' | 'reworded' | 'tuned' | 'kept';

export interface Removal {
  writers: number[];
  fate: Fate;
  /** The lines that went. */
  lines: string[];
  /** Lines that had been deleted, and are back. */
  returned: string[];
  /** Nothing stands in their place, so they may have moved to another file. */
  vanished: boolean;
  /** What would put them back into the new text. With `conflicts`, a person has to choose. */
  repair: Hunk & { conflicts?: boolean };
}

interface Context {
  sheet: Sheet;
  graveyard: Graveyard;
  /** Where each block's lines stand in the old text. */
  places(block: Block): number[];
  /** How many of a block's lines with words are in the new text. */
  survivors(block: Block): number;
  /** Every line that came, whatever its indentation. */
  arrived(): Set<string>;
  /** Words that the step took out of lines which are nobody's work too, as a renaming does. */
  renamed(): Set<string>;
  /** The new text's index for one of the old. */
  shifted(index: number): number;
}

/** What became of the lines that one hunk took from one block. */
export function removalOf(block: Block, gone: number[], hunk: Sorted, context: Context): Removal {
  const { sheet, graveyard, places, survivors, arrived, renamed, shifted } = context;
  const lines = gone.map((n) => sheet.lines[n] as string);
  const fresh = freshIn(hunk);
  const graves = hunk.added.map((line, n) => (hunk.kinds[n] === 'revived' ? graveyard.get(bare(line)) : undefined));
  const back = range(0, graves.length).filter((n) => !graves[n]?.lost && (graves[n]?.state ?? Infinity) <= block.state);
  /** Puts old lines in the place of some of the hunk's, of which those stay that had been lost themselves. */
  const putting = (old: string[], from: number, to: number): Hunk => ({
    from: hunk.at + from,
    to: hunk.at + to,
    added: [...old, ...range(from, to).flatMap((n) => (graves[n]?.lost ? (hunk.added[n] as string) : []))],
  });
  const whole = putting(sheet.lines.slice(hunk.from, hunk.to), 0, hunk.added.length);
  const removal = (
    fate: Fate,
    repair: Removal['repair'] = whole,
    writers = fate === 'reverted' ? lineageOf(block) : block.writers,
  ): Removal => {
    return { writers, fate, lines, returned: [], vanished: !fresh.length && !back.length, repair };
  };

  if (back.length && (block.replaced.length || !fresh.length)) {
    const still = new Set(back.flatMap((n) => lineageOf(hunk.origins[n] ?? UNWRITTEN)));
    const narrow = putting(lines, back[0] as number, (back.at(-1) as number) + 1);
    return removal(
      'reverted',
      fresh.length ? narrow : whole,
      lineageOf(block).filter((state) => !still.has(state)),
    );
  }
  const keys = keysOf(lines);
  if (keys.every((key) => arrived().has(key))) return removal('kept');
  // Two insertions at one place may have lines in common, and each needs its own.
  const at = shifted(places(block)[0] as number);
  const beside = { from: at, to: at, added: places(block).map((n) => sheet.lines[n] as string) };
  if (!block.replaced.length && !survivors(block) && graves.some((grave) => grave?.lost))
    return removal('reverted', beside);
  const hasLeft = places(block).every((n) => n >= hunk.from && n < hunk.to);
  // Some of its lines turn up elsewhere. Either it was moved and edited, or they are common ones.
  if (!fresh.length && hasLeft && survivors(block))
    return removal(carriage(lines.filter(hasWords), [...arrived()], renamed()) ?? 'lookalike');
  // A diff may place a removal a few lines off, where the text repeats.
  if (!fresh.length)
    return removal(
      !survivors(block) || (hunk.to - hunk.from >= places(block).length && gone.length * 2 > places(block).length)
        ? 'reverted'
        : 'edited',
    );

  const [original] = block.replaced;
  const single = [block.replaced, lines, fresh].every(({ length }) => length === 1);
  if (single && undoesWords(original as string, lines[0] as string, fresh[0] as string))
    return removal('overrun', { ...whole, conflicts: true });
  const excused = new Set([...renamed(), ...block.replaced.flatMap(wordsOf)]);
  const carried = carriage(lines.filter(hasWords), hunk.added, excused);
  if (original !== undefined) return removal(carried ?? 'edited', { ...whole, conflicts: true });
  if (carried) return removal(carried, beside);
  return removal(
    survivors(block) > keys.length ? 'edited' : related(lines, fresh) ? 'lookalike' : 'supplanted',
    beside,
  );
}

/** The deletions that a hunk undoes, by bringing all their lines back to the same place. */
export function undoneCuts(hunk: Sorted, { sheet, graveyard }: Context): Removal[] {
  const graves = hunk.added.map((line, n) => (hunk.kinds[n] === 'revived' ? graveyard.get(bare(line)) : undefined));
  const [above, below] = [sheet.lines[hunk.from - 1]?.trim(), sheet.lines[hunk.to]?.trim()];
  const present = once(() => new Set(keysOf(hunk.added)));
  return [...Map.groupBy(range(0, graves.length), (n) => graves[n]?.cut)].flatMap(([cut, indexes]) => {
    const [first = 0, last = 0] = [indexes[0], indexes.at(-1)];
    if (!cut || (cut.above !== above && cut.below !== below) || !cut.keys.every((key) => present().has(key))) return [];
    const [from, to] = freshIn(hunk).length || hunk.to > hunk.from ? [first, last + 1] : [0, hunk.added.length];
    const repair = { from: hunk.at + from, to: hunk.at + to, added: [] };
    return {
      writers: [graves[first]?.state as number],
      fate: 'reverted',
      lines: [],
      returned: cut.keys,
      vanished: false,
      repair,
    };
  });
}

export function contextOf(sheet: Sheet, graveyard: Graveyard, sorted: Sorted[], gone: number[][]): Context {
  const places = once(() => Map.groupBy(sheet.blocks.keys(), (n) => sheet.blocks[n]));
  const allGone = once(() => new Set(gone.flat()));
  const counts = new Map<Block, number>();
  return {
    sheet,
    graveyard,
    places: (block) => places().get(block) ?? [],
    survivors(block) {
      const count =
        counts.get(block) ??
        (places().get(block) ?? []).filter((n) => !allGone().has(n) && hasWords(sheet.lines[n] as string)).length;
      counts.set(block, count);
      return count;
    },
    arrived: once(() => new Set(sorted.flatMap(({ added }) => keysOf(added)))),
    renamed: once(() => {
      const came = new Set(sorted.flatMap(({ added }) => added.flatMap(wordsOf)));
      const edited = gone.filter((own, h) => own.length === sorted[h]?.added.length).flat();
      const went = edited.flatMap((n) => (sheet.blocks[n] === UNWRITTEN ? wordsOf(sheet.lines[n] as string) : []));
      return new Set(went.filter((word) => !came.has(word)));
    }),
    shifted(index) {
      const hunk = sorted[partitionPoint(sorted, ({ from }) => from <= index) - 1];
      if (!hunk) return index;
      return (
        hunk.at +
        (index < hunk.to ? Math.min(index - hunk.from, hunk.added.length) : hunk.added.length + index - hunk.to)
      );
    },
  };
}
