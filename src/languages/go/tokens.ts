// Go's tokens need no context, so comments, strings and the ends of statements are found without the slow parser.

export interface Span {
  start: number;
  end: number;
}

/** Outside comments and strings, whatever is not ASCII is part of a name, except for a byte order mark. */
export const LETTER = String.raw`[\w\x80-\ufefe\uff00-\uffff]`;
export const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
export const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\`[^\`]*\``;
const NOT_CODE = new RegExp(String.raw`${COMMENT}|${STRING}|'(?:[^'\\\n]{1,2}|\\.\w{0,8})'`, 'g');
const ENDS_STATEMENT = new RegExp(String.raw`${LETTER}|[)\]}"]`);
const DECLARATION = /(?:func|type|var|const) /y;

/** The text at the same offsets, with comments blanked, and every string and rune as `""` and blanks. */
export const codeOf = (text: string): string =>
  text.replace(NOT_CODE, (found) =>
    (found[0] === '/' ? (found.includes('\n') ? '\n' : '') : '""'.slice(0, found.length)).padEnd(found.length),
  );

/** The offset of the last character before `at` that is no space. */
export function previous(code: string, at: number, limit = -1): number {
  let before = at - 1;
  while (before > limit && code.charCodeAt(before) <= 32) before--;
  return before;
}

/** Whether Go ends a statement with the character at an offset, if the line ends there. */
export const endsStatement = (code: string, last: number): boolean =>
  ENDS_STATEMENT.test(code.charAt(last)) || code.endsWith('++', last + 1) || code.endsWith('--', last + 1);

export const followsDot = (code: string, at: number): boolean => {
  const before = previous(code, at);
  return code[before] === '.' && code[before - 1] !== '.';
};

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/**
 * The statements of a span that lie in no brackets. Where a half-written file leaves a bracket open, its layout
 * decides: a declaration starts at the margin.
 */
export function statementsIn(code: string, span: Span, byLayout = false): Span[] {
  const statements: Span[] = [];
  let [start, depth, last] = [-1, 0, 0];
  for (let at = span.start; at < span.end; at++) {
    const char = code.charCodeAt(at);
    if (char > 32 && char !== 59 /* ; */) {
      if (start < 0) start = at;
      last = at;
      if (char === 40 || char === 91 || char === 123 /* ([{ */) depth++;
      else if (depth && (char === 41 || char === 93 || char === 125) /* )]} */) depth--;
    } else if (start >= 0 && (char === 10 ? !depth || byLayout : char === 59 && !depth)) {
      const isComplete = !depth && (char === 59 || endsStatement(code, last));
      if (!isComplete && !matchAt(DECLARATION, code, at + 1)) continue;
      statements.push({ start, end: last + 1 });
      [start, depth] = [-1, 0];
    }
  }
  if (depth && !byLayout) return [...statements, ...statementsIn(code, { start, end: span.end }, true)];
  return start < 0 ? statements : [...statements, { start, end: last + 1 }];
}
