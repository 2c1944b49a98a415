import { COMMENT, LETTER, type Span, STRING } from './tokens.ts';

export interface Import extends Span {
  path: string;
  /** A name, `.` or `_`. */
  alias?: string;
}

/** What stands before a file's first declaration. */
export interface Header {
  /** Empty if the file has no package clause yet. */
  packageName: string;
  /** The expression of its `//go:build` line. */
  buildLine?: string;
  imports: Import[];
}

const TOKEN = new RegExp(String.raw`${COMMENT}|${STRING}|${LETTER}+|\.`, 'g');
const KEYWORDS = new Set(['func', 'type', 'var', 'const']);

/** A slice would keep the whole text of its file alive, for as long as the path is remembered. */
const copyOf = (slice: string): string => ` ${slice}`.slice(1);

export function headerOf(text: string): Header {
  const header: Header = { packageName: '', imports: [] };
  let last = '';
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match && !KEYWORDS.has(match[0]); match = TOKEN.exec(text)) {
    const token = match[0];
    if (token[0] === '/') {
      if (!last && token.startsWith('//go:build ')) header.buildLine = token.slice('//go:build '.length);
    } else if (token[0] === '"' || token[0] === '`') {
      const alias = last === 'import' ? undefined : last;
      header.imports.push({ path: copyOf(token.slice(1, -1)), alias, start: match.index, end: TOKEN.lastIndex });
      last = 'import';
    } else {
      if (last === 'package') header.packageName = token;
      last = token;
    }
  }
  return header;
}
