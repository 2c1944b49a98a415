import { memoize } from '../base/collections.ts';
import type { Finding } from '../base/finding.ts';
import { visible } from '../base/quote.ts';
import type { Location, Source } from '../base/source.ts';
import { count } from '../base/words.ts';
import { type Paint, PLAIN, type Style } from './style.ts';

const WIDEST_EXCERPT = 120;
const MOST_PLACES = 4;

export interface TextOptions {
  style?: Style;
  /** Turns a file's name into the one to print, such as its path from the working directory. */
  showFile?: (file: string) => string;
}

/** A line cut down to the part around a range, with the range's offset and width in what is left. */
function excerpt(
  line: string,
  { line: first, endLine, column, endColumn }: Location,
): [text: string, offset: number, width: number] {
  const shown = (text: string): string => visible(text.replaceAll('\t', ' '));
  const start = Math.min(column - 1, line.length);
  const from = line.length > WIDEST_EXCERPT && start > WIDEST_EXCERPT / 2 ? start - WIDEST_EXCERPT / 3 : 0;
  const to = from + WIDEST_EXCERPT;
  const before = (from ? '…' : '') + shown(line.slice(from, start));
  const marked = shown(line.slice(start, Math.min(to, endLine === first ? endColumn - 1 : line.length)));
  return [
    `${before}${shown(line.slice(start, to))}${line.length > to ? '…' : ''}`,
    [...before].length,
    Math.max(1, [...marked].length),
  ];
}

/** Findings as a person reads them: the message, the source it points at, the other parties, and the remedy. */
export function formatText(
  findings: readonly Finding[],
  sources: readonly Source[],
  { style = PLAIN, showFile = String }: TextOptions = {},
): string {
  const linesOf = memoize((file: string) => sources.find((source) => source.file === file)?.text.split('\n') ?? []);
  return findings
    .map(({ rule, severity, message, help, location, related }) => {
      const tint = severity === 'error' ? style.red : style.yellow;
      const others = related.slice(0, MOST_PLACES);
      const gutter = ' '.repeat(String(Math.max(location.line, ...others.map(({ line }) => line))).length);
      const position = ({ file, line, column }: Location): string => `${visible(showFile(file))}:${line}:${column}`;
      function snippet(place: Location, mark: string, paint: Paint, label = ''): string[] {
        const line = linesOf(place.file)[place.line - 1]?.trimEnd();
        if (!line?.trim()) return label ? [`${gutter} ${style.blue('|')} ${paint(visible(label))}`] : [];
        const [text, offset, width] = excerpt(line, place);
        return [
          `${style.blue(`${String(place.line).padStart(gutter.length)} |`)} ${text}`,
          `${gutter} ${style.blue('|')} ${' '.repeat(offset)}${paint(`${mark.repeat(width)} ${visible(label)}`.trimEnd())}`,
        ];
      }
      return [
        `${style.bold(position(location))}: ${tint(severity)} ${style.dim(`[${rule}]`)} ${visible(message)}`,
        ...snippet(location, '^', tint),
        ...others.flatMap((other) => [
          ...(other.file === location.file ? [] : [`${gutter} ${style.blue('┌')} ${position(other)}`]),
          ...snippet(other, '-', style.blue, other.message),
        ]),
        `${gutter} ${style.blue('=')} ${style.bold('help:')} ${visible(help)}`,
        '\n',
      ].join('\n');
    })
    .join('');
}

export function tally(findings: readonly Finding[], style: Style = PLAIN): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const parts = [
    errors && style.red(count(errors, 'error')),
    warnings && style.yellow(count(warnings, 'warning')),
  ].filter(Boolean);
  return parts.length ? `${parts.join(', ')}.` : style.green('No findings.');
}
