import { appendFileSync, closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { addTo } from '../base/collections.ts';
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

/** So much of what was read before is read again, to see that it is still the same log. */
const OVERLAP = 256;
/** Past so many searches, parsing the whole log is the cheaper. */
const MOST_SEARCHES = 24;

/** Records that have been found, and how far the log has been searched for them. */
interface Scan<Entry> {
  upTo: number;
  found: Entry[];
}

/** A reader of one log. It reads each byte once, and parses a record only when it is asked for. */
export class Log<Entry extends object> {
  /** Of the file when it was last read, with any record that was still being written. */
  size = 0;
  private bytes = Buffer.alloc(0);
  /** Up to the end of the last whole record. */
  private length = 0;
  private identity = '';
  private changedAt = 0;
  private parsed: Scan<Entry> = { upTo: 0, found: [] };
  private readonly searches = new Map<string, Scan<Entry>>();
  private readonly indexes = new Map<string, { count: number; groups: Map<unknown, Entry[]> }>();

  constructor(readonly file: string) {}

  /** Takes in what has been appended. A log starts with a record when it is made, so an empty one has been emptied. */
  refresh(): this {
    const descriptor = openSync(this.file, 'r');
    try {
      const { size, ino, birthtimeMs, mtimeMs } = fstatSync(descriptor);
      const identity = `${ino} ${birthtimeMs}`;
      // A log that changes without growing has been written over.
      const rewritten = size === this.size && mtimeMs !== this.changedAt;
      this.changedAt = mtimeMs;
      if (identity !== this.identity || rewritten || !this.readTail(descriptor, size)) {
        this.forget(identity);
        this.readTail(descriptor, size);
      }
    } finally {
      closeSync(descriptor);
    }
    if (!this.size || this.bytes[0] !== MARK.charCodeAt(0)) throw damaged(this.file, 1);
    return this;
  }

  private forget(identity: string): void {
    Object.assign(this, { identity, length: 0, size: 0, parsed: { upTo: 0, found: [] } });
    this.searches.clear();
    this.indexes.clear();
  }

  /** False if the file does not go on from what is known. */
  private readTail(descriptor: number, size: number): boolean {
    if (size < this.length) return false;
    if (size > this.bytes.length) {
      const larger = Buffer.allocUnsafe(size + this.length);
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    const from = Math.max(0, this.length - OVERLAP);
    const known = Buffer.from(this.bytes.subarray(from, this.length));
    this.size = from + readSync(descriptor, this.bytes, from, size - from, from);
    if (!known.equals(this.bytes.subarray(from, Math.min(this.length, this.size)))) return false;
    this.length = this.bytes.subarray(0, this.size).lastIndexOf(10) + 1;
    return true;
  }

  /** Every whole record. */
  all(): readonly Entry[] {
    const { upTo, found } = this.parsed;
    const texts = this.bytes.toString('utf8', upTo, this.length).split(MARK).slice(1);
    for (const entry of texts.flatMap((text, n) => parse<Entry>(text, this.file, found.length + n + 1)))
      found.push(entry);
    this.parsed.upTo = this.length;
    return found;
  }

  /** The whole records from one offset on, and the offset after them. */
  since(offset: number): { entries: Entry[]; end: number } {
    const texts = this.bytes.toString('utf8', Math.min(offset, this.length), this.length).split(MARK).slice(1);
    return { entries: texts.flatMap((text) => parse<Entry>(text, this.file)), end: this.length };
  }

  /** The records with one value of a field. */
  where(field: string, value: string): readonly Entry[] {
    if (this.searches.size >= MOST_SEARCHES) return this.indexBy(field).get(value) ?? [];
    const needle = `"${field}":${JSON.stringify(value)}`;
    const scan = this.searches.get(needle) ?? { upTo: 0, found: [] };
    const [tail, fresh] = [this.bytes.subarray(scan.upTo, this.length), [] as Entry[]];
    for (let at = tail.indexOf(needle); at >= 0; at = tail.indexOf(needle, at + 1)) {
      const next = tail.indexOf(MARK, at);
      fresh.push(
        ...parse<Entry>(tail.toString('utf8', tail.lastIndexOf(MARK, at) + 1, next < 0 ? undefined : next), this.file),
      );
    }
    for (const entry of fresh) scan.found.push(entry);
    this.searches.set(needle, { upTo: this.length, found: scan.found });
    return scan.found;
  }

  private indexBy(field: string): Map<unknown, Entry[]> {
    const { count, groups } = this.indexes.get(field) ?? { count: 0, groups: new Map() };
    const all = this.all();
    for (const entry of all.slice(count)) addTo(groups, (entry as Record<string, unknown>)[field], entry);
    this.indexes.set(field, { count: all.length, groups });
    return groups;
  }
}

export const readLog = <Entry extends object>(file: string): readonly Entry[] => new Log<Entry>(file).refresh().all();
