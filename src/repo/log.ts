import { appendFileSync, constants, readFileSync } from 'node:fs';
import { ToolError } from '../base/errors.ts';
import { PRIVATE_FILE } from './write.ts';

// A log is a JSON text sequence (RFC 7464): each record lies between this mark and a line end. A record that a kill or
// a full disk cut short has no line end, and cannot run into the next one.
const MARK = '\u001e';

/** One write to a file opened for appending, which the system keeps whole among any number of writers. Returns its size. */
export function append(file: string, records: readonly object[], { create = false } = {}): number {
  // A log that has gone missing must not come back empty, as if nothing had happened.
  const flag = constants.O_WRONLY | constants.O_APPEND | (create ? constants.O_CREAT : 0);
  const text = records.map((record) => `${MARK}${JSON.stringify(record)}\n`).join('');
  if (text) appendFileSync(file, text, { flag: flag as unknown as string, mode: PRIVATE_FILE });
  return Buffer.byteLength(text);
}

const damaged = (file: string, record?: number): ToolError =>
  new ToolError(`${file} is damaged${record === undefined ? '' : ` at record ${record}`}`);

function parse<Entry>(text: string, file: string, position?: number): Entry[] {
  const end = text.lastIndexOf('\n');
  if (end < 0) return [];
  try {
    const record = JSON.parse(text.slice(0, end));
    if (typeof record.type === 'string') return [record];
  } catch {
    // Reported below, with the file's name.
  }
  throw damaged(file, position);
}

/** A log as it is now. A log starts with a record when it is made, so an empty one has been emptied. */
export function searchLog<Entry>(file: string): {
  size: number;
  all(): Entry[];
  /** The records with one value of a field. It parses no others. */
  where(field: string, value: string): Entry[];
} {
  const bytes = readFileSync(file);
  if (bytes[0] !== MARK.charCodeAt(0)) throw damaged(file, 1);
  return {
    size: bytes.length,
    all: () =>
      bytes
        .toString('utf8', 1)
        .split(MARK)
        .flatMap((text, n) => parse<Entry>(text, file, n + 1)),
    where(field, value) {
      const needle = Buffer.from(`"${field}":${JSON.stringify(value)}`);
      const found: Entry[] = [];
      for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, at + 1)) {
        const next = bytes.indexOf(MARK, at);
        const text = bytes.toString('utf8', bytes.lastIndexOf(MARK, at) + 1, next < 0 ? undefined : next);
        found.push(...parse<Entry>(text, file));
      }
      return found;
    },
  };
}

/** Every whole record. */
export const readLog = <Entry>(file: string): Entry[] => searchLog<Entry>(file).all();
