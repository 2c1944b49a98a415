import { LIMITS } from '../limits.ts';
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

export const DEEP = new RegExp(
  `^(?:[ \\t]{0,8}(?:[-*+][ \\t]|>|\\d{1,9}[.)][ \\t])){${LIMITS.nesting + 1}}|^\\s{${LIMITS.nesting * 4}}\\S`,
);
