// The parser is slow, so it gets only the part of a declaration that bears on the words in question.

import type { Declaration } from './outline.ts';
import { endsStatement, LETTER, matchAt, previous, type Span } from './tokens.ts';

export interface Excerpt {
  text: string;
  /** Where each of the wanted offsets has come to lie. */
  offsets: number[];
}

/** A span that can be left out, unless later code needs one of the names that it declares. */
interface Cut extends Span {
  declares?: string[];
  /** What takes its place. */
  text?: string;
}

interface Group {
  opener: string;
  start: number;
  /** The start of its current statement. */
  statement: number;
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
/** Ends of statements and brackets, with what precedes a bracket where that tells what it holds. */
const TOKEN = /\b(?:struct|interface)\s*\{|\.\w+\(|[()[\]{};\n]/g;
const NAME = new RegExp(`${LETTER}+`, 'g');
const NAMES = String.raw`${LETTER}+(?:\s*,\s*${LETTER}+)*`;
const DECLARES = new RegExp(String.raw`\s*(?:(?:var|const|type)\s+(${NAMES})|(${NAMES})\s*:=)`, 'y');
/** The start of a clause, or of a group of declarations. */
const STAYS = /\s*(?:case|default|var|const|type)\b/y;
/** Elsewhere, a semicolon may be followed by a declaration that later lines see. */
const HAS_HEADER = /\s*(?:if|for|switch)\b/y;
const ELEMENT = /\s*(?:[{"&]|\w+: )/y;
/** The grammar takes only a type after `new`, and Go 1.26 any expression. So the parser gets an ordinary call. */
const NEW = /\bnew(?=\((?!\*?(?:\[|<-|(?:map|chan|func|struct|interface)\b)))/g;
export const NEW_AS_CALL = 'ñew';

/** The blocks, arguments, statements and elements that hold no wanted offset, in the order of their ends. */
function cutsIn(source: string, wanted: number[]): Cut[] {
  const cuts: Cut[] = [];
  const open: Group[] = [];
  let [passed, lineStart, semicolon] = [0, 0, -1];
  const isWantedSince = (start: number): boolean => (wanted[passed - 1] ?? -1) >= start;

  function endLine(group: Group, end: number): void {
    const start = group.statement;
    const last = previous(source, end, lineStart);
    const isClause = source[last] === ':';
    if (!(source[last] === ',' ? matchAt(ELEMENT, source, start) : isClause || endsStatement(source, last))) return;
    group.statement = end + 1;
    if (isWantedSince(start) || (semicolon >= start && !matchAt(HAS_HEADER, source, start))) return;
    const [, keyworded, short] = matchAt(DECLARES, source, start) ?? [];
    const declares = (keyworded ?? short)?.split(/\s*,\s*/);
    if (declares || !(isClause || matchAt(STAYS, source, start))) cuts.push({ start, end: end + 1, declares });
  }
  const closerOf = ({ opener }: Group): string => CLOSERS[opener.at(-1) as string] as string;
  const supplyCloser = (at: number): number => cuts.push({ start: at, end: at, text: closerOf(open.pop() as Group) });

  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    const after = index + token.length;
    while ((wanted[passed] ?? Infinity) < after) passed++;
    if (token === '}') while (open.length && closerOf(open.at(-1) as Group) !== token) supplyCloser(index);
    const group = open.at(-1);
    if (token === ';') semicolon = index;
    else if (token === '\n') {
      if (group?.opener === '{') endLine(group, index);
      lineStart = index;
    } else if (CLOSERS[token.at(-1) as string]) open.push({ opener: token, start: after, statement: after });
    else if (group && closerOf(group) === token) {
      open.pop();
      const mayEmpty = group.opener === '{' || group.opener[0] === '.';
      if (mayEmpty && !isWantedSince(group.start)) cuts.push({ start: group.start, end: index });
    } else cuts.push({ start: index, end: after });
  }
  while (open.length) supplyCloser(source.length);
  return cuts;
}

/** `wanted` are sorted offsets in the code. The brackets of a half-written declaration are balanced on the way. */
export function excerptOf(code: string, { keyword, start, end }: Declaration, wanted: number[]): Excerpt {
  const source = `${keyword} ${code.slice(start, end)}`;
  const marks = wanted.map((at) => at - start + keyword.length + 1);
  const pieces: string[] = [];
  const fromEnd: number[] = [];
  const needed = new Set<string>();
  let [rest, length] = [source.length, 0];

  function add(piece: string): void {
    pieces.push(piece);
    length += piece.length;
  }
  function keepFrom(from: number): void {
    const piece = source.slice(from, rest);
    while ((marks.at(-1) ?? -1) >= from) fromEnd.push(length + rest - (marks.pop() as number));
    for (const name of piece.match(NAME) ?? []) needed.add(name);
    add(piece);
    rest = from;
  }
  // Backwards, so that a use is met before its declaration, and a cut before those inside it.
  for (const cut of cutsIn(source, marks).reverse()) {
    if (cut.end > rest) continue;
    keepFrom(cut.end);
    if (cut.declares?.some((name) => needed.has(name))) continue;
    add(cut.text ?? '');
    rest = cut.start;
  }
  keepFrom(0);
  const text = `${pieces.reverse().join('').replace(NEW, NEW_AS_CALL)}\n`;
  return { text, offsets: fromEnd.reverse().map((distance) => length - distance) };
}
