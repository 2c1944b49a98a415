import { partitionPoint } from './collections.ts';

/** A document as the parsers see it. */
export interface Source {
  file: string;
  text: string;
}

/** A range of a source, in UTF-16 offsets. */
export interface Place {
  source: Source;
  start: number;
  end: number;
}

/** A value, and where its author wrote it. */
export interface Text<Value = string> {
  value: Value;
  at: Place;
}

/** One-based, as editors count. */
export interface Location {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** Drops a byte order mark and turns lone CRs into LFs, so that offsets differ from the original's by the mark alone. */
export const createSource = (file: string, text: string): Source => ({
  file,
  text: text.replace(/^\ufeff/, '').replace(/\r(?!\n)/g, '\n'),
});

export const placeIn = (source: Source, start = 0, end = start): Place => ({ source, start, end });

export const textAt = ({ source, start, end }: Place): string => source.text.slice(start, end);

/** Where `needle` stands inside `place`; all of `place` if escapes or folding changed its spelling. */
export function narrow(place: Place, needle: string): Place {
  const offset = textAt(place).indexOf(needle);
  return offset < 0 ? place : placeIn(place.source, place.start + offset, place.start + offset + needle.length);
}

const lineStartsBySource = new WeakMap<Source, number[]>();

function position(source: Source, offset: number): [line: number, column: number] {
  let starts = lineStartsBySource.get(source);
  if (!starts) {
    starts = [0];
    for (let at = source.text.indexOf('\n'); at >= 0; at = source.text.indexOf('\n', at + 1)) starts.push(at + 1);
    lineStartsBySource.set(source, starts);
  }
  const line = partitionPoint(starts, (start) => start <= offset) || 1;
  return [line, offset - (starts[line - 1] as number) + 1];
}

/** Where something was written: in a document that is at hand, or in one that was read earlier. */
export type Spot = Place | Location;

export const atLine = (file: string, line = 1): Location => ({ file, line, column: 1, endLine: line, endColumn: 1 });

export function locate(spot: Spot): Location {
  if (!('source' in spot)) return spot;
  const { source, start, end } = spot;
  const [line, column] = position(source, start);
  const [endLine, endColumn] = position(source, end);
  return { file: source.file, line, column, endLine, endColumn };
}
