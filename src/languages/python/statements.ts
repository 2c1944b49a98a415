// Cuts a file into statements, so that the parser need see only the few that matter, and an error spoils only its own.
// https://docs.python.org/3/reference/lexical_analysis.html#line-structure

/** A simple statement, a decorator, or the header of a block up to its colon. */
export interface Statement {
  start: number;
  text: string;
  /** The header of the nearest `def` or `class` around it. */
  scope: Statement | undefined;
  /** It lies under `if TYPE_CHECKING:`. */
  typeOnly: boolean;
}

interface Block extends Pick<Statement, 'scope' | 'typeOnly'> {
  indent: number;
  /** Its `else` is for type checkers. */
  runtimeOnly?: boolean;
}

const BLANKS = /[\s;]*/y;
const PLAIN = /[^'"#()[\]{}:;\\\r\n]*/y;
const REST_OF_LINE = /[^\r\n]*/y;
const BLOCK_WORD = /(?:if|elif|else|try|except|finally|while|for|with|def|class|async)\b|case [^=:]/y;
const SCOPE_WORD = /^(?:async|def|class)\b(?!\s+(?:for|with)\b)/;
/** No line in brackets starts like this, so a bracket that is still open was never closed. */
const FRESH_START = /[ \t]*(?:(?:import|def|class|async def) |from [\w.]+ import\b)/y;
const FOR_CHECKERS = /^(?:el)?if[\s(]+(?:\w+\.)?TYPE_CHECKING(?:[\s)]*:| and )/;
const FOR_RUNTIME = /^(?:el)?if[\s(]+not (?:\w+\.)?TYPE_CHECKING[\s)]*:/;
const STRING_STOPS = /['"\\\r\n]/g;

/** Where a sticky pattern ends, or 0. */
function past(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

const pastEscape = (text: string, at: number): number => at + (text.startsWith('\r\n', at + 1) ? 3 : 2);

/** A string that is never closed ends with its line. Quotes nested in an f-string come in pairs, so they do no harm. */
function pastString(text: string, start: number): number {
  const mark = text.charAt(start);
  const quote = text.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
  for (let at = past(STRING_STOPS, text, start + quote.length); at; at = past(STRING_STOPS, text, at)) {
    const stop = text[at - 1];
    if (stop === '\\') at = pastEscape(text, at - 1);
    else if (text.startsWith(quote, at - 1)) return at - 1 + quote.length;
    else if (quote === mark && (stop === '\n' || stop === '\r')) break;
  }
  return past(REST_OF_LINE, text, start);
}

function pastStatement(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; ) {
    at = past(PLAIN, text, at);
    if (at === text.length) break;
    const mark = text.charAt(at);
    if (mark === '"' || mark === "'") at = pastString(text, at);
    else if (mark === '\\') at = pastEscape(text, at);
    else if (!depth && '#;\r\n'.includes(mark)) return at;
    else if (mark === '#') at = past(REST_OF_LINE, text, at);
    else {
      at++;
      if ('([{'.includes(mark)) depth++;
      else if (')]}'.includes(mark)) depth = Math.max(0, depth - 1);
      else if (mark !== ':') {
        if (past(FRESH_START, text, at)) return at - 1;
      } else if (!depth && text[at] !== '=' && past(BLOCK_WORD, text, start)) return at;
    }
  }
  return text.length;
}

/** The statements that start no later than `until`. */
export function statementsOf(source: string, until = source.length): Statement[] {
  const statements: Statement[] = [];
  const blocks: Block[] = [];
  let indent = 0;
  for (let end = 0; ; ) {
    const start = past(BLANKS, source, end);
    if (start > until || start >= source.length) return statements;
    if (source[start] === '#') {
      end = past(REST_OF_LINE, source, start);
      continue;
    }
    let lineStart = start;
    while (lineStart > end && !'\r\n'.includes(source.charAt(lineStart - 1))) lineStart--;
    let closed: Block | undefined;
    if (lineStart > end) {
      indent = start - lineStart;
      while ((blocks.at(-1)?.indent ?? -1) >= indent) closed = blocks.pop();
    }
    end = pastStatement(source, start);
    const text = source.slice(start, end);
    const around = blocks.at(-1);
    const statement = { start, text, scope: around?.scope, typeOnly: around?.typeOnly ?? false };
    statements.push(statement);
    if (text.endsWith(':'))
      blocks.push({
        indent,
        scope: SCOPE_WORD.test(text) ? statement : statement.scope,
        typeOnly: statement.typeOnly || FOR_CHECKERS.test(text) || (!!closed?.runtimeOnly && text.startsWith('else')),
        runtimeOnly: FOR_RUNTIME.test(text),
      });
  }
}
