// Markdown as lines, each with the block that remark's parser puts it in. Readers slice their values from the source,
// so inline syntax is not parsed: emphasis would eat the stars of `src/*.ts, lib/*.ts`, and links those of `[id](x)`.

import { markBlocks } from './blocks.ts';
import { DEEP, type Line, plainLine } from './line.ts';
import { COMMENT } from './marker.ts';

export interface Markdown {
  lines: Line[];
  /** A fence or comment that runs to the end of the text. */
  unclosed?: Line;
  /** A line that nests past the limit. It was read as text. */
  tooDeep?: Line;
}

/** Without a line that starts like this, or a table, a text is plain paragraphs. */
const MAY_HAVE_BLOCKS = /^(?![A-Za-z"'(\r\n]|`(?!``)|$)|\|/m;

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
