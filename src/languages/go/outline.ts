import { LETTER, matchAt, type Span, statementsIn } from './tokens.ts';

/** A function, a method or one entry of a `type`, `var` or `const`. Its span starts after the keyword. */
export interface Declaration extends Span {
  keyword: string;
  /** A method is `Type.method`. */
  names: string[];
}

const NAME = `${LETTER}+`;
const KEYWORD = /(func|type|var|const)\b\s*/y;
const NAMES = new RegExp(String.raw`${NAME}(?:\s*,\s*${NAME})*`, 'y');
const METHOD = new RegExp(
  String.raw`\(\s*(?:${NAME}(?=[\s*(]))??[\s*(]*(${NAME})\s*(?:\[[^\][]*\])?[\s,)]*\)\s*(${NAME})`,
  'y',
);

function namesAt(code: string, at: number): string[] {
  const method = matchAt(METHOD, code, at);
  if (method) return [`${method[1]}.${method[2]}`];
  return matchAt(NAMES, code, at)?.[0].split(/\s*,\s*/) ?? [];
}

/** The package-level declarations of a file, in order. */
export function declarationsIn(code: string): Declaration[] {
  return statementsIn(code, { start: 0, end: code.length }).flatMap(({ start, end }) => {
    const [lead, keyword] = matchAt(KEYWORD, code, start) ?? [];
    if (!lead || !keyword) return [];
    const rest = start + lead.length;
    const isGroup = keyword !== 'func' && code[rest] === '(';
    const entries = isGroup
      ? statementsIn(code, { start: rest + 1, end: code[end - 1] === ')' ? end - 1 : end })
      : [{ start: rest, end }];
    return entries.map((entry) => ({ ...entry, keyword, names: namesAt(code, entry.start) }));
  });
}

/** Nothing can refer to `_` or `init`. */
export const isUsable = (name: string): boolean => name !== '_' && name !== 'init';

export const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);

/** `method` of `Type.method`; any other name as it is. */
export const lastPart = (name: string): string => name.slice(name.indexOf('.') + 1);
