import type { Progress } from '../repo/run-command.ts';

/** What came of a verb: whether it did what was asked, and what to tell the person who asked. */
export interface RunResult {
  ok: boolean;
  lines: string[];
}

export interface RunOptions {
  /** Any directory in the repository or in one of its worktrees. Default: the working directory. */
  cwd?: string;
  progress?: Progress;
}

export const silent: Progress = () => {};
export const succeeded = (...lines: string[]): RunResult => ({ ok: true, lines });
export const refused = (...lines: string[]): RunResult => ({ ok: false, lines });
