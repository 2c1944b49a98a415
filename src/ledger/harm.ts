// What one step of a file's history did to the work in it, whoever took the step.

import { addTo, once } from '../base/collections.ts';
import type { Revision } from './blame.ts';
import { isLink } from './disk.ts';
import type { Removal } from './fates.ts';
import { related, shareIn, wordShare, wordsOf } from './likeness.ts';
import { fingerprintOf, isBinary, keysOf, linesOf } from './lines.ts';
import { lineageOf, type Sheet, UNWRITTEN } from './sheet.ts';
import type { Content, State } from './states.ts';
import type { Damage } from './verdict.ts';

/** A state, read. */
export interface Frame {
  n: number;
  state: State;
  content: Content;
  /** A binary file or a link is `solid`: one line stands for all of it. */
  lines: string[];
  solid: boolean;
  keys(): string[];
  keySet(): Set<string>;
  words(): Set<string>;
  /** The first state with the same content. */
  first: number;
}

/** A file at one point of its history. */
export interface Stage {
  frame: Frame;
  sheet: Sheet;
  /** The states whose work has no lines to show: they made or removed the file, or deleted from it. */
  shapers: number[];
}

export interface LineHarm extends Omit<Removal, 'fate' | 'repair'> {
  damage: Damage;
  /** Unset where the whole file has to go back. */
  repair?: Removal['repair'];
}

/** With fewer lines than this, a rewrite cannot be told from an edit. */
const FEWEST_LINES = 3;
export const isTiny = ({ lines }: Sheet): boolean => keysOf(lines.slice(0, 100)).length < FEWEST_LINES;

/** One at a time, as a long history of a large file would not fit in memory. What was not kept is passed over. */
export function* framesOf(states: State[]): Generator<Frame> {
  const firsts = new Map<string, number>();
  for (const [n, state] of states.entries()) {
    if (state.unkept) continue;
    const content = state.content();
    const key = content ? fingerprintOf(content) : '';
    const solid = isBinary(content) || isLink(state.mode);
    if (!firsts.has(key)) firsts.set(key, n);
    const lines = solid ? [key] : linesOf(content);
    const keys = once(() => keysOf(lines));
    const pools = { keys, keySet: once(() => new Set(keys())), words: once(() => new Set(wordsOf(lines.join('')))) };
    yield { n, state, content, lines, solid, ...pools, first: firsts.get(key) as number };
  }
}

/** So many lines, evenly spread, tell a share as well as all would. */
const SAMPLE = 200;
function sampleOf(lines: string[]): string[] {
  const stride = Math.ceil(lines.length / SAMPLE);
  return lines.filter((_, n) => n % stride === 0);
}

/** Whether a step leaves next to nothing, neither of the work in a file nor of what that was built on. */
export function sharesLittle({ frame, sheet }: Stage, next: Frame): boolean {
  if (next.first <= frame.n) return false;
  if (frame.solid || next.solid) return true;

  const [had, has] = [sampleOf(frame.keys()), next.keys()];
  const unwritten = keysOf(sampleOf(sheet.lines.filter((_, n) => sheet.blocks[n] === UNWRITTEN)));
  if (!had.length || shareIn(had, next.keySet()) >= 1 / 4 || shareIn(unwritten, next.keySet()) >= 1 / 2) return false;
  if (shareIn(wordsOf(had.join(' ')), next.words()) >= 2 / 3) return false;
  const replaced = sheet.blocks[0]?.replaced ?? [];
  return !has.length || !isTiny(sheet) || !(related(had, has) || wordShare(replaced, has) >= 1 / 2);
}

function toAllWork({ sheet, shapers }: Stage, damage: Damage): LineHarm[] {
  const linesBy = new Map(shapers.map((writer): [number, string[]] => [writer, []]));
  for (const [n, block] of sheet.blocks.entries())
    for (const writer of lineageOf(block)) addTo(linesBy, writer, sheet.lines[n] as string);
  return [...linesBy].map(([writer, lines]) => ({
    writers: [writer],
    lines,
    returned: [],
    vanished: damage === 'deleted',
    damage,
  }));
}

export function harmIn(stage: Stage, next: Frame, revision: Revision): LineHarm[] {
  const { frame } = stage;
  if (next.first === frame.first) return [];
  const rewinds = next.first < frame.n;
  if (!next.content) return toAllWork(stage, 'deleted');
  if (!frame.content) return rewinds ? toAllWork(stage, 'reverted') : [];
  if (revision.overwrites) return toAllWork(stage, 'overwritten');
  if (frame.solid || next.solid)
    return toAllWork(stage, 'reverted').filter(({ writers }) => (writers[0] ?? 0) > next.first);
  return revision.removals.map(({ fate, ...removal }) => ({
    ...removal,
    damage: rewinds ? 'reverted' : fate,
    // An earlier state has no other change in it to conflict with.
    repair: rewinds ? { ...removal.repair, conflicts: false } : removal.repair,
  }));
}
