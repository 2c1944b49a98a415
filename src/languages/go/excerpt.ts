import type { Declaration } from './outline.ts';

export interface Excerpt {
  text: string;
  /** Where each of the wanted offsets has come to lie. */
  offsets: number[];
}

interface Group {
  closer: string;
  /** The offset of its contents in the code, and in the excerpt. */
  start: number;
  length: number;
  pieces: number;
  isNeeded: boolean;
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
/** Brackets, with what precedes them where that tells what they hold. */
const BRACKET = /\b(?:struct|interface)\s*\{|\.\w+\(|[()[\]{}]/g;
/** The grammar takes only a type after `new`, and Go 1.26 any expression. So the parser gets an ordinary call. */
const NEW = /\bnew(?=\((?!\*?(?:\[|<-|(?:map|chan|func|struct|interface)\b)))/g;
export const NEW_AS_CALL = 'ñew';

/**
 * A declaration, cut down to what can bear on the names at some offsets, which are sorted. Blocks, literals and
 * arguments that hold none of them are emptied, since nothing declared there is seen outside. Open brackets are closed.
 */
export function excerptOf(code: string, { keyword, start, end }: Declaration, wanted: number[]): Excerpt {
  const source = code.slice(start, end);
  const pieces = [`${keyword} `];
  const offsets: number[] = [];
  const open: Group[] = [];
  let [copied, length] = [0, keyword.length + 1];

  function add(piece: string): void {
    pieces.push(piece);
    length += piece.length;
  }
  function copyTo(until: number): void {
    for (let next = wanted[offsets.length]; next !== undefined && next < start + until; next = wanted[offsets.length])
      offsets.push(length + next - start - copied);
    add(source.slice(copied, until));
    copied = until;
  }
  function close(): void {
    const group = open.pop() as Group;
    if (!group.isNeeded && (wanted[offsets.length - 1] ?? -1) < start + group.start)
      [pieces.length, length] = [group.pieces, group.length];
    add(group.closer);
  }

  for (const { 0: token, index } of source.matchAll(BRACKET)) {
    const closer = CLOSERS[token.at(-1) as string];
    copyTo(closer ? index + token.length : index);
    if (closer) {
      const isNeeded = token !== '{' && token[0] !== '.';
      open.push({ closer, start: copied, length, pieces: pieces.length, isNeeded });
    } else {
      copied++;
      if (token === '}') while (open.length && open.at(-1)?.closer !== token) close();
      if (open.at(-1)?.closer === token) close();
    }
  }
  copyTo(source.length);
  while (open.length) close();
  return { text: `${pieces.join('').replace(NEW, NEW_AS_CALL)}\n`, offsets };
}
