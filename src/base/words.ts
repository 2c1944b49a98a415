import { code } from './quote.ts';
export const count = (n: number, noun: string, plural = `${noun}s`): string => `${n} ${n === 1 ? noun : plural}`;

/** "a, b and c", or "a, b, c and 4 more". */
export function list(items: readonly string[], most = 3, conjunction = 'and'): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

/** The first line of a text, short enough to quote in a message. */
export function clip(text: string, width = 72): string {
  const whole = text.trim();
  const line = (whole.split('\n', 1)[0] as string).slice(0, width);
  return line === whole ? line : `${line.trimEnd()}…`;
}

/** A length of time, roughly. */
export function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 90_000) return count(Math.max(0, Math.round(ms / 1000)), 'second');
  if (minutes < 120) return count(minutes, 'minute');
  return minutes < 48 * 60 ? count(Math.round(minutes / 60), 'hour') : count(Math.round(minutes / 1440), 'day');
}

/** Names or paths, each as code. */
export const codeList = (items: readonly string[], most?: number, conjunction?: string): string =>
  list(items.map(code), most, conjunction);
