// Markdown as lines, each with the block that remark's parser puts it in. Readers slice their values from the source,
// so inline syntax is not parsed: emphasis would eat the stars of `src/*.ts, lib/*.ts`, and links those of `[id](x)`.
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { once } from './collections.ts';
import { LIMITS } from './limits.ts';

export interface Cell {
  text: string;
  /** From the start of its line. */
  start: number;
}

export interface Line {
  /** Without the line end. HTML comments, struck-out text and a heading's underline are blanked, so that offsets hold. */
  text: string;
  start: number;
  /** A `fence` opens or closes `code`; indented code has none. */
  kind: 'text' | 'heading' | 'fence' | 'code';
  /** For a heading. */
  level: number;
  title: string;
  /** For fences and the code between them: the opening line, which has the `language`. */
  opening?: Line;
  language?: string;
  /** How many list items hold it. If it begins one, `item` is where the content starts, after the marker. */
  depth: number;
  item?: number;
  quoted?: boolean;
  /** It goes on with the paragraph of the line before. */
  continues?: boolean;
  /** For a row of a table: its cells, and the first row. */
  cells?: Cell[];
  header?: Line;
}

export interface Markdown {
  lines: Line[];
  /** A fence or comment that runs to the end of the text. */
  unclosed?: Line;
  /** A line that nests past the limit. It was read as text. */
  tooDeep?: Line;
}

export const plainLine = (text: string, start: number): Line => ({
  text,
  start,
  kind: 'text',
  level: 0,
  title: '',
  depth: 0,
});

export const lineEnd = (line: Line): number => line.start + line.text.length;

/** A list's marker, wherever it stands: plans hold lists in fenced prompts too. */
export const BULLET = /^(\s*)(?:[-*+•]|\d{1,9}[.)])\s+/;

/** The code spans of a paragraph. The second group is the content. */
export const codeSpans = (text: string): RegExpExecArray[] => [
  ...text.matchAll(/(?<!`)(`{1,8})(?!`)([\s\S]{1,8192}?)(?<!`)\1(?!`)/g),
];

const INLINE = [
  'attention',
  'autolink',
  'characterEscape',
  'characterReference',
  'codeText',
  'definition',
  'hardBreakEscape',
  'htmlText',
  'labelEnd',
  'labelStartImage',
  'labelStartLink',
];
const options = once(() => ({
  extensions: [gfmTable(), { disable: { null: INLINE } }],
  mdastExtensions: [gfmTableFromMarkdown()],
}));

/** The parser slows faster than its input grows, so it is given this much at a time. */
const WINDOW = 4096;
/** What a line is may depend on the next, as for a table's header. */
const LOOKAHEAD = 2;
const LONGEST_REPLAYED = 2048;

const DEEP = new RegExp(
  `^(?:[ \\t]{0,8}(?:[-*+][ \\t]|>|\\d{1,9}[.)][ \\t])){${LIMITS.nesting + 1}}|^\\s{${LIMITS.nesting * 4}}\\S`,
);
/** Without a line that starts like this, or a table, a text is plain paragraphs. */
const MAY_HAVE_BLOCKS = /^(?![A-Za-z"'(\r\n]|`(?!``)|$)|\|/m;

/** A line as its author meant it, at the same length. CommonMark would hide a heading right below `<details>`. */
const asMeant = (text: string): string =>
  text
    .replace(/^[\s#>*+-]+/, (lead) => lead.replace(/[^\S\t]/g, ' '))
    .replace(/^(\s*)•/, '$1-')
    .replace(/^( {0,3}#{1,6})[A-Z]/, '$1 ')
    .replace(/^( *)(?:<\/?(?!pre\b|script\b|style\b|textarea\b)[A-Za-z][^<>]{0,200}>\s*)+$/, '')
    .replace(/^( *)<(?!!--|pre\b|script\b|style\b|textarea\b)/, '$1x');

/** Turns the tree of one window into facts about its lines. */
class Marker {
  /** For each line, the nodes that hold it, the outermost first. */
  readonly paths: Nodes[][] = [];

  /** Lines before `from` were marked by the last window, and are replayed only to open the same blocks again. */
  constructor(
    private readonly lines: (Line | undefined)[],
    private readonly from: number,
  ) {}

  visit(node: Nodes, above: Nodes[]): void {
    const path = node.type === 'root' ? above : [...above, node];
    const [first, last] = [firstLine(node), (node.position?.end.line ?? 1) - 1];
    const depth = path.filter(({ type }) => type === 'listItem').length;
    const quoted = path.some(({ type }) => type === 'blockquote') || undefined;
    for (let n = Math.max(first, this.from); node.type !== 'root' && n <= last; n += 1) {
      const line = this.lines[n];
      this.paths[n] = path;
      if (line)
        Object.assign(
          line,
          { depth, quoted },
          this.factsOf(node, n - first, last - first, line, this.lines[first] as Line),
        );
    }
    if (node.type === 'table') this.markRows(node.children, this.lines[first] as Line);
    if (node.type === 'root' || node.type === 'list' || node.type === 'listItem' || node.type === 'blockquote')
      for (const child of node.children) this.visit(child, path);
  }

  /** What a node makes of its line `n`, of those up to `last`. */
  private factsOf(node: Nodes, n: number, last: number, line: Line, opening: Line): Partial<Line> {
    if (node.type === 'listItem')
      return n
        ? {}
        : {
            item:
              columnOf(
                node.children[0]?.position?.start.line === node.position?.start.line ? node.children[0] : undefined,
              ) ?? line.text.length,
          };
    if (node.type === 'paragraph') return { continues: n > 0 || undefined };
    if (node.type === 'html')
      return opening.text.startsWith('<!--', columnOf(node) ?? 0) || /^\s*<!--/.test(node.value)
        ? { language: COMMENT, opening }
        : { kind: 'code' };
    if (node.type === 'heading') {
      if (n && n === last) return { text: '' };
      // Above a line of dashes, a sentence is followed by a rule.
      if (last > 1 || (last && /[.:]\s*$/.test(line.text))) return { continues: n > 0 || undefined };
      const title = line.text
        .slice(columnOf(node))
        .replace(/^#+|<\/?a\b[^<>]{0,200}>|\{#[\w-]+\}/g, '')
        .trim()
        .replace(/\s#+$/, '')
        .trimEnd();
      return opening.quoted || line.quoted ? {} : { kind: 'heading', level: node.depth, title };
    }
    if (node.type !== 'code') return {};
    const marker = /^(?:`{3,}|~{3,})/.exec(opening.text.slice(columnOf(node)))?.[0];
    if (!marker) return { kind: 'code' };
    // The parser leaves both fences out of the value.
    const closes = n === last && n > 0 && last > lineCount(node.value) && line.text.includes(marker);
    return { kind: !n || closes ? 'fence' : 'code', opening, language: node.lang?.toLowerCase() ?? '' };
  }

  private markRows(rows: Nodes[], header: Line): void {
    for (const row of rows) {
      const line = firstLine(row) >= this.from ? this.lines[firstLine(row)] : undefined;
      if (!line?.text.includes('|') || row.type !== 'tableRow') continue;
      line.header = header;
      line.cells = row.children.map(({ children }) => {
        const start = columnOf(children[0]) ?? 0;
        return { start, text: line.text.slice(start, (children.at(-1)?.position?.end.column ?? 1) - 1) };
      });
    }
  }
}

const COMMENT = '<!--';
const firstLine = (node: Nodes): number => (node.position?.start.line ?? 1) - 1;
const columnOf = (node: Nodes | undefined): number | undefined => node?.position && node.position.start.column - 1;
const lineCount = (text: string): number => (text ? text.split('\n').length : 0);

interface Row {
  line?: Line;
  input: string;
}

/** The rows that open the blocks which hold a row, so that a parse can go on from there. */
function reopening(path: Nodes[], rows: Row[], at: number): Row[] {
  const opened: Row[] = [];
  for (const [n, node] of path.entries()) {
    const [first, inner] = [firstLine(node), path[n + 1]];
    const row = rows[first] as Row;
    if (first >= at || node.type === 'list' || (inner && firstLine(inner) === first)) continue;
    const input = row.input.slice(0, LONGEST_REPLAYED);
    if (node.type === 'listItem')
      opened.push(
        { ...row, input: `${input.slice(0, row.line?.item)}x` },
        {
          input: path.slice(0, n).some(({ type }) => type === 'blockquote') ? (/^[\s>]*>/.exec(input)?.[0] ?? '') : '',
        },
      );
    else if (node.type === 'table') opened.push(...rows.slice(first, Math.min(first + 2, at)));
    else if (node.type !== 'blockquote') opened.push({ ...row, input });
  }
  return opened;
}

/** Only these can change, from the middle of a line, which block it is in. */
const TELLS_LATER = /[|<]|```|~~~|-->/;
/** A line that starts so can neither open a block nor close one. */
const INERT = /^ *[A-Za-z"'{}()[\]/@$.]/;

/** The parser costs by the character and by the line, so it is spared what cannot matter. */
const abridged = (text: string): string =>
  TELLS_LATER.test(text) ? text : (/^[^A-Za-z]*[A-Za-z]{1,2}/.exec(text)?.[0] ?? text);

function markBlocks(lines: Line[]): void {
  const indents = lines.map(({ text }) => (INERT.test(text) && !TELLS_LATER.test(text) ? text.search(/\S/) : NaN));
  // Within a run of such lines, each is in the block of the first. The last may be a heading or a header.
  let floor = NaN;
  const isParsed = indents.map((indent, n) => {
    const follows = indent >= floor && (!Number.isNaN(indents[n + 1] ?? 0) || !lines[n + 1]?.text);
    if (!follows) floor = indent;
    return !follows;
  });
  parseBlocks(lines.filter((_, n) => isParsed[n]));
  for (const [n, line] of lines.entries()) {
    if (isParsed[n]) continue;
    const { kind, opening, language, depth, quoted } = lines[n - 1] as Line;
    Object.assign(line, {
      kind,
      opening,
      language,
      depth,
      quoted,
      continues: (kind === 'text' && !opening) || undefined,
    });
  }
}

function parseBlocks(lines: Line[]): void {
  let replayed: Row[] = [];
  for (let next = 0; next < lines.length; ) {
    const rows = [...replayed];
    for (let size = 0, n = next; n < lines.length && (size < WINDOW || n <= next + LOOKAHEAD); n += 1) {
      const line = lines[n] as Line;
      const input = DEEP.test(line.text) ? 'x' : abridged(asMeant(line.text));
      rows.push({ line, input });
      size += input.length + 1;
    }
    const isLast = next + rows.length - replayed.length === lines.length;
    const cut = isLast ? rows.length : rows.length - LOOKAHEAD;
    const marker = new Marker(
      rows.slice(0, cut).map(({ line }) => line),
      replayed.length,
    );
    marker.visit(fromMarkdown(rows.map(({ input }) => input).join('\n'), options()), []);
    next += cut - replayed.length;
    replayed = reopening(marker.paths[cut] ?? [], rows, cut);
  }
}

const blank = (hidden: string): string => ' '.repeat(hidden.length);

/** Returns the line that opened a comment, if one runs to the end. */
function blankComments(lines: Line[]): Line | undefined {
  let open: Line | undefined;
  for (const line of lines) {
    if (line.language === COMMENT) {
      const end = line.text.indexOf('-->');
      open = end < 0 ? line.opening : undefined;
      const rest = end < 0 ? '' : blank(line.text.slice(0, end + 3)) + line.text.slice(end + 3);
      Object.assign(line, { text: rest.trim() && rest, language: undefined, opening: undefined });
    } else open = line.text ? undefined : open;
    if (line.kind !== 'code' && /-->|~~/.test(line.text) && line.kind !== 'fence') {
      const uncommented = (text: string): string =>
        text.replace(/`[^`]*`|<!--.{0,500}?-->|~~[^~\s][^~]{0,500}~~/g, (found) =>
          found[0] === '`' ? found : blank(found),
        );
      Object.assign(line, { text: uncommented(line.text), title: uncommented(line.title).trim() });
      for (const cell of line.cells ?? []) cell.text = line.text.slice(cell.start, cell.start + cell.text.length);
    }
  }
  return open;
}

/** Reads the text from an offset on. */
export function readMarkdown(text: string, from = 0): Markdown {
  let start = from;
  const body = text.slice(from);
  const lines = body.split('\n').map((raw): Line => {
    start += raw.length + 1;
    return plainLine(raw.endsWith('\r') ? raw.slice(0, -1) : raw, start - raw.length - 1);
  });
  if (MAY_HAVE_BLOCKS.test(body)) markBlocks(lines);
  else for (const [n, line] of lines.entries()) line.continues = !!(line.text && lines[n - 1]?.text) || undefined;
  const comment = blankComments(lines);
  const last = lines.findLast(({ text: own }) => own.trim());
  const runsOn = last?.opening && !last.depth && !last.quoted && (last.kind === 'code' || last.opening === last);
  return {
    lines,
    unclosed: comment ?? (runsOn ? last.opening : undefined),
    tooDeep: lines.find((line) => line.kind === 'text' && DEEP.test(line.text)),
  };
}
