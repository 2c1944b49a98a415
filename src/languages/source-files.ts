import { memoize } from '../base/collections.ts';
import { LIMITS, megabytes } from '../base/limits.ts';
import { placeIn } from '../base/source.ts';
import type { Repo } from '../repo/repo.ts';
import type { UnreadFile } from './language.ts';

/** Reads sources, and keeps account of those that could not be read. */
export interface SourceFiles {
  /** Empty if the file is missing or cannot be read. `textOf` remembers it. */
  read(file: string): string;
  textOf(file: string): string;
  fault(file: string, reason: string, offset?: number): void;
  unread(): UnreadFile[];
}

export function sourceFiles(repo: Repo): SourceFiles {
  const unread = new Map<string, UnreadFile>();
  function fault(file: string, reason: string, offset = 0): void {
    unread.set(file, { file, reason, at: placeIn({ file, text: repo.read(file) ?? '' }, offset) });
  }
  function read(file: string): string {
    const text = repo.read(file);
    if (text === undefined && repo.kind(file) === 'file')
      fault(file, `it is over ${megabytes(LIMITS.sourceBytes)}, or cannot be opened`);
    return text ?? '';
  }
  return { read, textOf: memoize(read), fault, unread: () => [...unread.values()] };
}
