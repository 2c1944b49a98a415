/** A line of Markdown, and the little about it that depends on the lines before. */
export interface Line {
  /** Without the line end; HTML comments are blanked, so that offsets hold. */
  text: string;
  start: number;
  kind: 'text' | 'heading' | 'fence' | 'code';
  /** For a heading. */
  level: number;
  title: string;
  /** For fences and the code between them: the opening line. */
  opening?: Line;
}

export interface Outline {
  lines: Line[];
  /** A fence or comment that runs to the end of the text. */
  unclosed?: Line;
}

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})\s*(\S*)/;
const HEADING = /^ {0,3}(#{1,6})(?:\s+|(?=[A-Z]))(.*)$/;

export const fenceLanguage = (line: Line): string => FENCE.exec(line.text)?.[2]?.toLowerCase() ?? '';

const fenceMarker = (text: string): string | undefined => FENCE.exec(text)?.[1];

/** Whether a line of code looks like the start of a fence that would end the one it is in, had it no language. */
export const looksLikeOpening = (line: Line): boolean =>
  line.kind === 'code' && !!fenceMarker(line.text)?.startsWith(fenceMarker(line.opening?.text ?? '') ?? '\n');

/**
 * Splits Markdown at its fences and headings in one pass. A full parse slows faster than its input grows,
 * so readers find their sections here and parse only the parts that hold values.
 */
export function outline(text: string, from = 0): Outline {
  const lines: Line[] = [];
  let opening: Line | undefined;
  let comment: Line | undefined;
  let start = from;
  for (const raw of text.slice(from).split('\n')) {
    const line: Line = { text: raw.endsWith('\r') ? raw.slice(0, -1) : raw, start, kind: 'text', level: 0, title: '' };
    start += raw.length + 1;
    if (opening) {
      const marker = fenceMarker(line.text);
      const closes = marker?.startsWith(fenceMarker(opening.text) as string) && /^[\s>]*[`~]+\s*$/.test(line.text);
      line.kind = closes ? 'fence' : 'code';
      line.opening = opening;
      if (closes) opening = undefined;
    } else {
      if (comment || line.text.includes('<!--')) comment = blankComments(line, comment);
      if (FENCE.test(line.text)) {
        line.kind = 'fence';
        line.opening = opening = line;
      } else markHeading(line, lines);
    }
    lines.push(line);
  }
  return { lines, unclosed: opening ?? comment };
}

function markHeading(line: Line, earlier: Line[]): void {
  const atx = HEADING.exec(line.text);
  if (atx) {
    const title = (atx[2] as string).trim().replace(/ #{1,6}$/, '');
    Object.assign(line, { kind: 'heading', level: atx[1]?.length, title });
    return;
  }
  const above = earlier.at(-1);
  const alone = above?.kind === 'text' && /^[^\s*+|>-]/.test(above.text) && !earlier.at(-2)?.text.trim();
  if (alone && /^(?:={3,}|-{3,})\s*$/.test(line.text) && above.text.length < 80 && !/[.:]$/.test(above.text)) {
    Object.assign(above, { kind: 'heading', level: line.text[0] === '=' ? 1 : 2, title: above.text.trim() });
    line.text = '';
  }
}

/** Returns the line that opened a comment, if one is still open at the end of this line. */
function blankComments(line: Line, open: Line | undefined): Line | undefined {
  const blank = (hidden: string): string => ' '.repeat(hidden.length);
  if (open) {
    const end = line.text.indexOf('-->');
    line.text = end < 0 ? '' : blank(line.text.slice(0, end + 3)) + line.text.slice(end + 3);
    if (end < 0) return open;
  }
  if (line.text.includes('-->')) {
    line.text = line.text.replace(/`[^`]*`|<!--.{0,500}?-->/g, (found) => (found[0] === '`' ? found : blank(found)));
  }
  if (!/^\s*<!--/.test(line.text)) return undefined;
  const closed = line.text.includes('-->');
  line.text = '';
  return closed ? undefined : line;
}

export const lineEnd = (line: Line): number => line.start + line.text.length;

export const BULLET = /^(\s*)(?:[-*+•]|\d{1,9}[.)])\s+/;

/** The YAML between the `---` lines at the top of a document, and where the body starts. */
export function frontMatter(text: string): { start: number; end: number; body: number } | undefined {
  const opening = /^\s*---[ \t]*\r?\n/.exec(text);
  if (!opening) return undefined;
  const start = opening[0].length;
  const closing = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/m.exec(text.slice(start));
  return closing ? { start, end: start + closing.index, body: start + closing.index + closing[0].length } : undefined;
}
