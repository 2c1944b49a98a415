// A text in which each line knows who wrote it.
import { type Hunk, hasWords } from './lines.ts';

/** Lines that were written together, in one place. */
export interface Block {
  state: number;
  /** That state, and those whose lines it carries on. None for lines that are nobody's work. */
  writers: number[];
  /** Those whose lines it is an edit of. Their work goes with it if it is wiped out. */
  forebears: number[];
  /** The lines that it took the place of. */
  replaced: string[];
}

export const UNWRITTEN: Block = { state: 0, writers: [], forebears: [], replaced: [] };

export const lineageOf = ({ writers, forebears }: Block): number[] => [...forebears, ...writers];

/** A text, and the block of each of its lines. */
export interface Sheet {
  lines: string[];
  blocks: Block[];
}

/** The last that was seen of a line. If nothing took its place, `cut` is the deletion that it was part of. */
export type Graveyard = Map<string, { block: Block; state: number; cut?: Cut; lost?: boolean }>;

interface Cut {
  keys: string[];
  above?: string;
  below?: string;
}

/** A hunk, with what is known of each line that it adds. */
export interface Sorted extends Hunk {
  /** Where it starts in the new text. */
  at: number;
  kinds: ('moved' | 'revived' | 'fresh')[];
  origins: (Block | undefined)[];
}

export const freshIn = ({ added, kinds }: Sorted): string[] =>
  added.filter((line, n) => kinds[n] === 'fresh' && hasWords(line));
export const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, n) => from + n);
