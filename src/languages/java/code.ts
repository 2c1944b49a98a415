// Java's comments and literals do not nest, so one pattern finds them exactly. What is left is cheap to search.

/** Wider than Java's letters, which is harmless in code. It leaves out the byte order mark. */
export const LETTER = String.raw`[\w$\u00aa-\ufefe\uff00-\uffff]`;
export const NAME = `${LETTER}+`;
export const DOTTED_NAME = String.raw`${NAME}(?:\s*\.\s*(?!(?:import|public|class)\s)${NAME})*`;

/** A comment, a text block, a string or a character. One that is left open ends where the compiler gives up on it. */
const NOT_CODE =
  /\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|"""(?:[^"\\]+|\\[\s\S]|"(?!""))*(?:""")?|"(?:[^"\\\r\n]+|\\.)*"?|'(?:[^'\\\r\n]+|\\.)*'?/g;

/** The text with spaces for its comments, and a padded `0` for each literal, so that offsets hold. */
export const codeOf = (text: string): string =>
  text.replace(NOT_CODE, (found) => (found[0] === '/' ? '' : '0').padEnd(found.length));

/** A copy to remember. V8 keeps a whole file in memory for as long as a long slice of it lives. */
export const detached = (slice: string): string => ` ${slice}`.slice(1);

export const partsOf = (dottedName: string): string[] => dottedName.replace(/\s+/g, '').split('.');

/** Tries a sticky pattern at one offset. */
export function matchAt(pattern: RegExp, code: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(code);
}

export interface Word {
  name: string;
  start: number;
}

const WORDS = new RegExp(NAME, 'g');
const AFTER_LETTER = new RegExp(`(?<=${LETTER})`, 'y');

export function* wordsIn(code: string, isWanted: (name: string) => boolean, pattern = WORDS): Generator<Word> {
  // Tested here, since a lookbehind would keep the pattern from skipping ahead.
  for (const { 0: name, index: start } of code.matchAll(pattern))
    if (isWanted(name) && !matchAt(AFTER_LETTER, code, start)) yield { name, start };
}

export interface WordSearch {
  isIn(text: string): boolean;
  findIn(code: string): Generator<Word>;
}

/** Beyond this, one pattern of all the names is slower than looking each word up. */
const MOST_ALTERNATIVES = 400;

export function wordSearch(names: ReadonlySet<string>): WordSearch {
  const isFew = names.size <= MOST_ALTERNATIVES;
  const starts = new Set(Array.from(names, (name) => RegExp.escape(isFew ? name : name.charAt(0))));
  const pattern = new RegExp(`(?:${[...starts].sort().join('|') || '(?!)'})${LETTER}*`, 'g');
  const findIn = (code: string): Generator<Word> => wordsIn(code, (name) => names.has(name), pattern);
  return { findIn, isIn: (text) => !findIn(text).next().done };
}
