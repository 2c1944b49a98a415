// Standard input and output without Node's streams, which take milliseconds to start.

import { readSync, writeSync } from 'node:fs';
import { errorCode } from '../base/errors.ts';

/** A pipe that its other end made non-blocking is not ready yet. */
function waitOrThrow(error: unknown): void {
  if (errorCode(error) !== 'EAGAIN') throw error;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

/** Reads a descriptor to its end, or to just past `most` bytes. */
export function readUpTo(descriptor: number, most: number): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0, size = -1; size !== 0 && total <= most; ) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    try {
      size = readSync(descriptor, chunk);
      chunks.push(chunk.subarray(0, size));
      total += size;
    } catch (error) {
      if (errorCode(error) === 'EOF') break;
      waitOrThrow(error);
    }
  }
  return Buffer.concat(chunks);
}

/** A reader that has gone is no error, and nor is anything that goes wrong with standard error. */
export function write(descriptor: 1 | 2, content: string | Uint8Array): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if (errorCode(error) === 'EPIPE' || (descriptor === 2 && errorCode(error) !== 'EAGAIN')) return;
      waitOrThrow(error);
    }
  }
}
