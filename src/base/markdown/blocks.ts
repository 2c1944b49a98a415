// Feeds lines to remark's parser, so that the time stays linear.

import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { once } from '../collections.ts';
import { DEEP, type Line } from './line.ts';
import { firstLine, Marker } from './marker.ts';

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

/** A line as its author meant it, at the same length. CommonMark would hide a heading right below `<details>`. */
const asMeant = (text: string): string =>
  text
    .replace(/^[\s#>*+-]+/, (lead) => lead.replace(/[^\S\t]/g, ' '))
    .replace(/^(\s*)•/, '$1-')
    .replace(/^( {0,3}#{1,6})[A-Z]/, '$1 ')
    .replace(/^( *)(?:<\/?(?!pre\b|script\b|style\b|textarea\b)[A-Za-z][^<>]{0,200}>\s*)+$/, '')
    .replace(/^( *)<(?!!--|pre\b|script\b|style\b|textarea\b)/, '$1x');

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

export function markBlocks(lines: Line[]): void {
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
