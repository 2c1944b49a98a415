// Raw bytes in a private store. Git objects would not do: `gc` prunes them, `push --mirror` publishes them and filters
// change them.

import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { ToolError } from '../base/errors.ts';
import { PRIVATE_FILE } from '../repo/write.ts';
import type { Content } from './states.ts';

export type Extent = [pack: string, offset: number, length: number, crc: number];

export interface Snapshot {
  bytes: Extent;
  /** So many bytes before and after these are those of the previous version. A growing file thus costs its size once. */
  shared?: [head: number, tail: number];
}

// Loaded on first use: most guard calls keep nothing.
export const crcOf = (content: Buffer): number => process.getBuiltinModule('node:zlib').crc32(content);

/** Below a block of the disk, sharing saves nothing. */
const BLOCK = 4096;

/** How many bytes, up to `most`, pass a test of ranges counted from one end. */
function agreeing(most: number, same: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 1 << 16; step; step >>= 4)
    while (length + step <= most && same(length, length + step)) length += step;
  return length;
}

function sharedEnds(a: Buffer, b: Buffer): [head: number, tail: number] {
  const most = Math.min(a.length, b.length);
  const head = agreeing(most, (from, to) => !a.compare(b, from, to, from, to));
  const fromEnd = (from: number, to: number): boolean =>
    !a.compare(b, b.length - to, b.length - from, a.length - to, a.length - from);
  return [head, agreeing(most - head, fromEnd)];
}

/** Writes snapshots into one new file, so that no two processes ever write to the same. */
export function packWriter(dir: string): { add(content: Buffer, previous: Content): Snapshot; close(): void } {
  const name = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;
  let descriptor: number | undefined;
  let size = 0;
  return {
    add(content, previous) {
      const [head, tail] = previous && content.length > BLOCK ? sharedEnds(previous, content) : [0, 0];
      const shares = head + tail > BLOCK;
      const bytes = shares ? content.subarray(head, content.length - tail) : content;
      descriptor ??= openSync(`${dir}/snapshots/${name}`, 'wx', PRIVATE_FILE);
      writeFileSync(descriptor, bytes);
      size += bytes.length;
      return {
        bytes: [name, size - bytes.length, bytes.length, crcOf(bytes)],
        shared: shares ? [head, tail] : undefined,
      };
    },
    close() {
      if (descriptor !== undefined) closeSync(descriptor);
    },
  };
}

function readExtent(dir: string, [name, offset, length, crc]: Extent, verify: boolean): Buffer {
  const file = `${dir}/snapshots/${name}`;
  const bytes = Buffer.allocUnsafe(length);
  const descriptor = openSync(file, 'r');
  try {
    if (readSync(descriptor, bytes, 0, length, offset) < length || (verify && crcOf(bytes) !== crc))
      throw new ToolError(`${file} is damaged`);
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

const sizeOf = (pieces: Buffer[]): number => pieces.reduce((sum, { length }) => sum + length, 0);

/** The bytes from `from` to `to` of some pieces in a row, with none copied. */
function slice(pieces: Buffer[], from: number, to: number): Buffer[] {
  let end = 0;
  return pieces.flatMap((piece) => {
    const start = end;
    end += piece.length;
    if (end <= from || start >= to) return [];
    return start >= from && end <= to ? piece : piece.subarray(Math.max(0, from - start), to - start);
  });
}

/**
 * Returns the content of each version of one file. Reading them in order costs one step each. `verify` is for bytes
 * that a verdict will rest on, or that will be written back.
 */
export function snapshotReader(
  dir: string,
  versions: readonly { snapshot: Snapshot | null }[],
  verify = true,
): (n: number) => Content {
  let last: { n: number; content: Buffer } | undefined;
  return (n) => {
    if (!versions[n]?.snapshot) return null;
    let first = n;
    while (first !== last?.n && versions[first]?.snapshot?.shared) first -= 1;
    let pieces = first === last?.n ? [last.content] : [];
    for (const { snapshot } of versions.slice(first + pieces.length, n + 1)) {
      if (!snapshot) throw new ToolError(`${dir}/snapshots is damaged`);
      const [[head, tail], size] = [snapshot.shared ?? [0, 0], sizeOf(pieces)];
      pieces = [
        ...slice(pieces, 0, head),
        readExtent(dir, snapshot.bytes, verify),
        ...slice(pieces, size - tail, size),
      ];
    }
    last = { n, content: pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces) };
    return last.content;
  };
}
