// What the tokens alone tell of a word.

import type { Declaration } from './outline.ts';
import type { GoFile } from './packages.ts';
import { followsDot, LETTER, matchAt, previous } from './tokens.ts';

export interface Word {
  text: string;
  at: number;
}

const IS_LETTER = new RegExp(LETTER);
/** No name that is being declared, and no key or label, is followed by this. */
const AFTER_USE = /[({)]|\.(?!\.)| \{/y;
/** Beyond these, one pass over the text is faster than a search for each word. */
const MAX_ALTERNATIVES = 500;
const MAX_SEARCHES = 64;

/** Finds whole words in the code of a file. The text comes first, since most files hold none of them. */
export function wordFinder(words: string[]): (file: GoFile) => Word[] {
  const wanted = new Set(words);
  const body = words.length > MAX_ALTERNATIVES ? `${LETTER}+` : words.map(RegExp.escape).join('|');
  const pattern = new RegExp(`(?:${body})(?!${LETTER})`, 'g');
  return (file) => {
    const found: Word[] = [];
    for (const { 0: text, index: at } of words.length ? file.text.matchAll(pattern) : [])
      if (wanted.has(text) && !IS_LETTER.test(file.text[at - 1] ?? '') && file.code()[at] === text[0])
        found.push({ text, at });
    return found;
  };
}

/** The lone name before the dot that a word follows: `a` in `a.word`, and none in `b.a.word` or `a().word`. */
export function qualifierOf(code: string, { at }: Word): string | undefined {
  const end = previous(code, previous(code, at)) + 1;
  let start = end;
  while (IS_LETTER.test(code[start - 1] ?? '')) start--;
  return start < end && !followsDot(code, start) ? code.slice(start, end) : undefined;
}

/**
 * Whether a name at an offset is surely no local. A local is declared before its uses, so that holds up to the first
 * place where the name is not plainly used. The parser decides the rest.
 */
export function plainUses(code: string, { start, end }: Declaration): (name: string, at: number) => boolean {
  const source = code.slice(start, end);
  const receiverEnd = source[0] === '(' ? source.indexOf(')') : undefined;
  const doubts = new Map<string, number>();
  function firstDoubt(name: string): number {
    if (doubts.size >= MAX_SEARCHES) return 0;
    for (let at = source.indexOf(name); at >= 0; at = source.indexOf(name, at + name.length)) {
      if (IS_LETTER.test(source.charAt(at - 1) + source.charAt(at + name.length)) || followsDot(source, at)) continue;
      const isMethodName = previous(source, at) === receiverEnd;
      if (isMethodName || !matchAt(AFTER_USE, source, at + name.length)) return at;
    }
    return Infinity;
  }
  // An interface's methods are declared with a bracket after their names.
  const hasMethods = /\binterface\s*\{(?!\})/.test(source);
  return (name, at) => !hasMethods && at - start < doubts.getOrInsertComputed(name, firstDoubt);
}
