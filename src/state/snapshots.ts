import {
  closeSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { errorCode, ToolError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';

/**
 * Raw bytes in a private store: a pack's name, an offset, a length and a checksum. Git objects would not do, as `gc` prunes them,
 * `push --mirror` publishes them and filters change them.
 */
export type Snapshot = [pack: string, offset: number, length: number, crc: number];

// Loaded on first use: most guard calls keep nothing.
const crcOf = (content: Buffer): number => process.getBuiltinModule('node:zlib').crc32(content);

/** A file's bytes; null if there is no such file. */
export type Content = Buffer | null;

const TOO_LARGE = 'lint-briefs kept no copy of this large file: ';
export const isPlaceholder = (content: Content): boolean =>
  content?.toString('latin1', 0, TOO_LARGE.length) === TOO_LARGE;
export const sameContent = (a: Content, b: Content): boolean => (a && b ? a.equals(b) : a === b);

/** Undefined unless a file or a symlink is there. */
export function fileStat(path: string): Stats | undefined {
  try {
    const stat = lstatSync(path, { throwIfNoEntry: false });
    return stat?.isFile() || stat?.isSymbolicLink() ? stat : undefined;
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR' || errorCode(error) === 'ENAMETOOLONG') return undefined;
    throw error;
  }
}

export function contentAt(path: string, stat = fileStat(path)): Content {
  if (!stat) return null;
  if (stat.size > LIMITS.snapshotBytes) return Buffer.from(`${TOO_LARGE}${stat.size} bytes at ${stat.mtimeMs}`);
  try {
    return stat.isSymbolicLink() ? readlinkSync(path, 'buffer') : readFileSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Writes snapshots into one new file, so that no two processes ever write to the same. */
export function packWriter(runDir: string): { add(content: Buffer): Snapshot; close(): void } {
  const name = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;
  let descriptor: number | undefined;
  let size = 0;
  return {
    add(content) {
      descriptor ??= openSync(`${runDir}/snapshots/${name}`, 'wx', 0o600);
      writeFileSync(descriptor, content);
      size += content.length;
      return [name, size - content.length, content.length, crcOf(content)];
    },
    close() {
      if (descriptor !== undefined) closeSync(descriptor);
    },
  };
}

/** For bytes that a verdict will rest on, or that will be written back. */
export function verifiedSnapshot(runDir: string, snapshot: Snapshot | null): Content {
  const content = readSnapshot(runDir, snapshot);
  if (content && crcOf(content) !== snapshot?.[3])
    throw new ToolError(`${runDir}/snapshots/${snapshot?.[0]} is damaged`);
  return content;
}

export function readSnapshot(runDir: string, snapshot: Snapshot | null): Content {
  if (!snapshot) return null;
  const [name, offset, length] = snapshot;
  const file = `${runDir}/snapshots/${name}`;
  const content = Buffer.allocUnsafe(length);
  const descriptor = openSync(file, 'r');
  try {
    if (readSync(descriptor, content, 0, length, offset) < length) throw new ToolError(`${file} is damaged`);
    return content;
  } finally {
    closeSync(descriptor);
  }
}
