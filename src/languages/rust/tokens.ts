// Rust's token trees: https://doc.rust-lang.org/reference/tokens.html
// Macros hold paths and whole modules, and to the grammar their arguments are only tokens. So names are read from
// tokens everywhere, which is also several times faster than parsing.

/** A file without its comments and spacing. A literal or a lifetime is the word `"`, and `r#name` is `name`, unless that is a keyword. */
export interface Tokens {
  text: string;
  words: string[];
  offsets: number[];
  /** For each opening bracket, the index of the token that ends its group; 0 for any other token. */
  ends: Int32Array;
  /** The offset of a string or a comment that never ends, and so hides the rest. */
  unclosed?: number;
}

/** Half of all tokens, and cheaper to take without the pattern. */
const SINGLES = new Set('()[]{},;&!#<>');
const TOKEN = /[bc]?r#*"|[bc]?"|\/[/*]|b?'(?:\\.[^'\n]{0,9}|[^'\n])'|(?:r#|['$])?\p{ID_Continue}+|::|[-=]>|\.\.|./suy;
const KEYWORDS = new Set(
  `_ as async await break const continue dyn else enum extern false fn for if impl in let loop match mod move mut pub
  ref return static struct trait true type unsafe use where while`.split(/\s+/),
);
const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));
const STARTS_ITEM = /(?<=^|\n)(?:#\[|(?:pub|use|mod|fn|async|impl|struct|enum|trait)\b)/y;

/** Whether a word can be a segment of a path. */
export function isName(word = ''): boolean {
  const first = word.charAt(0);
  if (first >= 'a' && first <= 'z') return !KEYWORDS.has(word);
  return (first >= 'A' && first <= 'Z') || first > '\x7f' || (first === '_' && word !== '_');
}

/** Block comments nest. */
function commentEnd(text: string, from: number): number | undefined {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1; marks.test(text); ) {
    depth += text[marks.lastIndex - 1] === '*' ? 1 : -1;
    if (!depth) return marks.lastIndex;
  }
  return undefined;
}

function stringEnd(text: string, from: number, opening: string): number | undefined {
  const raw = opening.indexOf('r');
  const closing = raw < 0 ? '"' : `"${opening.slice(raw + 1, -1)}`;
  for (let at = text.indexOf(closing, from); at >= 0; at = text.indexOf(closing, at + 1)) {
    let escapes = 0;
    while (raw < 0 && text[at - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return at + closing.length;
  }
  return undefined;
}

/** Returns whether they all had a partner. Where `closesAll`, groups that are still open end before the token. */
function pairBrackets({ words, ends }: Tokens, closesAll?: (index: number) => boolean): boolean {
  const open: number[] = [];
  const closeAll = (end: number): void => {
    for (const start of open.splice(0)) ends[start] = end;
  };
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    if (open.length && closesAll?.(index)) closeAll(index - 1);
    if (word === '(' || word === '[' || word === '{') open.push(index);
    else if ((word === ')' || word === ']' || word === '}') && word === CLOSERS.get(words[open.at(-1) ?? -1] ?? ''))
      ends[open.pop() as number] = index;
  }
  const paired = !open.length;
  closeAll(words.length);
  return paired;
}

export function tokenize(text: string): Tokens {
  const tokens: Tokens = { text, words: [], offsets: [], ends: new Int32Array() };
  for (let at = 0; at < text.length; ) {
    const start = at++;
    if (text.charCodeAt(start) <= 32) continue;
    let word = text[start] as string;
    if (!SINGLES.has(word)) {
      TOKEN.lastIndex = start;
      at = TOKEN.test(text) ? TOKEN.lastIndex : at;
      word = text.slice(start, at);
    }
    if (word === '\ufeff') continue;
    if (word === '//') {
      at = text.indexOf('\n', at) + 1 || text.length;
      continue;
    }
    if (word === '/*' || word.endsWith('"')) {
      const end = word === '/*' ? commentEnd(text, at) : stringEnd(text, at, word);
      if (end === undefined) tokens.unclosed = start;
      at = end ?? text.length;
      if (word === '/*') continue;
      word = '"';
    } else if (word[0] === "'" || word[1] === "'") word = '"';
    else if (word[1] === '#' && !KEYWORDS.has(word.slice(2))) word = word.slice(2);
    tokens.words.push(word);
    tokens.offsets.push(start);
  }
  tokens.ends = new Int32Array(tokens.words.length);
  // In a half-written file, an item at the start of a line shows where the one before it should have ended.
  if (!pairBrackets(tokens))
    pairBrackets(tokens, (index) => {
      STARTS_ITEM.lastIndex = tokens.offsets[index] as number;
      return STARTS_ITEM.test(text);
    });
  return tokens;
}

/** The index of the token after this one, and after its group if it opens one. */
export const after = ({ ends }: Tokens, index: number): number => (ends[index] || index) + 1;

/** What the string literal at an index holds, if it is a plain one. */
export const stringAt = ({ text, offsets }: Tokens, index: number): string | undefined =>
  /^(?:r#*)?"([^"]*)"/.exec(text.slice(offsets[index], offsets[index + 1]))?.[1];
