import type { SpawnSyncReturns } from 'node:child_process';
import { errorCode, ToolError } from '../core/errors.ts';

export interface GitOptions {
  input?: string;
  /** Exit codes besides 0 that are an answer, not a failure. */
  accept?: number[];
  env?: NodeJS.ProcessEnv;
}

/** The variables of `git rev-parse --local-env-vars` that locate a repository. A hook inherits them. */
const LOCATING =
  /^GIT_(?:DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|GRAFT_FILE|SHALLOW_FILE|\w+_PATHSPECS)$/;

/** The environment for any child process: it finds its repository from its own directory. */
export const childEnv = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATING.test(name)));

// Without optional locks, our reads cannot make a working agent's `git add` fail.
const gitEnv = (options: GitOptions): NodeJS.ProcessEnv => ({ ...childEnv(), GIT_OPTIONAL_LOCKS: '0', ...options.env });

// Loaded on first use: most guard calls start no process, and the module takes 3 ms.
const processes = (): typeof import('node:child_process') => process.getBuiltinModule('node:child_process');

function failure(args: string[], error: unknown, stderr: string): ToolError {
  if (errorCode(error) === 'ENOENT') return new ToolError('git was not found. Install it, or add it to PATH.');
  return new ToolError(`git ${args[0]} failed: ${stderr.trim() || (error as Error | undefined)?.message}`);
}

/** Runs git and leaves the exit status to the caller. */
export function tryGit(cwd: string, args: string[], options: GitOptions = {}): SpawnSyncReturns<string> {
  const settings = { cwd, env: gitEnv(options), input: options.input, maxBuffer: Infinity };
  const result = processes().spawnSync('git', args, { ...settings, encoding: 'utf8' });
  if (result.error && errorCode(result.error) !== 'EPIPE') throw failure(args, result.error, '');
  return result;
}

export function git(cwd: string, args: string[], options: GitOptions = {}): string {
  const { status, stdout, stderr } = tryGit(cwd, args, options);
  if (status !== 0 && !options.accept?.includes(status ?? -1)) throw failure(args, undefined, stderr || stdout);
  return stdout;
}

/** The raw output of git, or undefined if it fails. */
export function gitBytes(cwd: string, args: string[]): Buffer | undefined {
  const result = processes().spawnSync('git', args, { cwd, env: gitEnv({}), maxBuffer: Infinity });
  return result.status === 0 ? result.stdout : undefined;
}

export function gitAsync(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const settings = { cwd, env: gitEnv(options), maxBuffer: Infinity };
    processes().execFile('git', args, settings, (error, stdout, stderr) => {
      if (!error || options.accept?.includes(Number(error.code))) resolve(stdout);
      else reject(failure(args, error, stderr));
    });
  });
}

/** Splits the output of a command that was given `-z`. */
export const records = (output: string): string[] => output.split('\0').slice(0, -1);

/** The commit that a revision names, if any. */
export const commitOf = (cwd: string, revision: string): string | undefined =>
  tryGit(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]).stdout.trim() ||
  undefined;

/** Files that differ from HEAD, untracked ones too, whatever the user's status settings. */
export const changedFiles = (cwd: string): string[] =>
  records(git(cwd, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames'])).map((entry) =>
    entry.slice(3),
  );
