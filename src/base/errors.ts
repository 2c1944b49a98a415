import type { Place } from './source.ts';

/** The tool could not do its job. The message is all that the user sees; the exit code is 2. */
export class ToolError extends Error {
  override name = 'ToolError';
}

/** A fault in a document that the user wrote. */
export interface Problem<At = Place> {
  message: string;
  help: string;
  at: At;
}

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

const REASONS: Record<string, string> = {
  ENOENT: 'no such file or directory',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than the system allows',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  EISDIR: 'it is a directory',
  ENOTDIR: 'a file stands where a directory is needed',
  EEXIST: 'a file of that name is in the way',
};

/** Why a file operation failed, without the file's name. */
export const describeCause = (error: unknown): string => REASONS[errorCode(error) ?? ''] ?? describeError(error);

/** One line for a person, with no stack trace. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const reason = REASONS[errorCode(error) ?? ''];
  const { path } = error as NodeJS.ErrnoException;
  if (!reason) return error.message;
  return path ? `${path}: ${reason}` : reason;
}
