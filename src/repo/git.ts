import type { SpawnSyncReturns } from 'node:child_process';
import { errorCode, ToolError } from '../base/errors.ts';
import { withoutSecrets } from './git-config.ts';
import type { ChangedFile } from './repo.ts';

export interface GitOptions {
  input?: string | Buffer;
  /** Exit codes besides 0 that are an answer, not a failure. */
  accept?: number[];
  env?: NodeJS.ProcessEnv;
  /** Of the output. Latin-1 keeps every byte. */
  encoding?: 'latin1';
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

const OLDEST_GIT = [2, 34] as const;

function ifTooOld(): ToolError | undefined {
  const found = /(\d+)\.(\d+)\S*/.exec(processes().spawnSync('git', ['--version'], { encoding: 'utf8' }).stdout ?? '');
  const isOld = found && (Number(found[1]) - OLDEST_GIT[0] || Number(found[2]) - OLDEST_GIT[1]) < 0;
  return isOld ? new ToolError(`git ${found[0]} is too old. Install git ${OLDEST_GIT.join('.')} or later.`) : undefined;
}

/** For what would otherwise fail half way. */
export function requireRecentGit(): void {
  const error = ifTooOld();
  if (error) throw error;
}

function failure(args: string[], error: unknown, stderr: string): ToolError {
  if (errorCode(error) === 'ENOENT') return new ToolError('git was not found. Install it, or add it to PATH.');
  return (
    ifTooOld() ?? new ToolError(`git ${args[0]} failed: ${stderr.trim() || (error as Error | undefined)?.message}`)
  );
}

/** Runs git and leaves the exit status to the caller. */
export function tryGit(cwd: string, args: string[], options: GitOptions = {}): SpawnSyncReturns<string> {
  const settings = { cwd, env: gitEnv(options), input: options.input, maxBuffer: Infinity };
  const result = processes().spawnSync('git', args, { ...settings, encoding: options.encoding ?? 'utf8' });
  if (result.error && errorCode(result.error) !== 'EPIPE') throw failure(args, result.error, '');
  return result;
}

export function git(cwd: string, args: string[], options: GitOptions = {}): string {
  const { status, stdout, stderr } = tryGit(cwd, args, options);
  if (status !== 0 && !options.accept?.includes(status ?? -1)) throw failure(args, undefined, stderr || stdout);
  return stdout;
}

/** The raw output of git, or undefined if it fails. */
export function gitBytes(cwd: string, args: string[], input?: string): Buffer | undefined {
  const result = processes().spawnSync('git', args, { cwd, input, env: gitEnv({}), maxBuffer: Infinity });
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

/** Runs git in a process group of its own, so that it finishes even if ours is interrupted. Returns its complaint. */
export function gitToTheEnd(cwd: string, args: string[]): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const child = processes().spawn('git', args, {
      cwd,
      env: gitEnv({}),
      detached: true,
      windowsHide: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const said: Buffer[] = [];
    child.stderr.on('data', (chunk: Buffer) => said.push(chunk));
    child.on('error', (error) => reject(failure(args, error, '')));
    child.on('close', (status) => resolve(status === 0 ? undefined : Buffer.concat(said).toString().trim()));
  });
}

/** Splits the output of a command that was given `-z`. */
export const records = (output: string): string[] => output.split('\0').slice(0, -1);

/** The commit that a revision names, if any. */
export const commitOf = (cwd: string, revision: string): string | undefined =>
  tryGit(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]).stdout.trim() ||
  undefined;

/** Files that differ between two commits. */
export const changedBetween = (cwd: string, from: string, to: string): string[] =>
  from === to ? [] : records(git(cwd, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]));

export interface Status {
  /** Null before a first commit. */
  head: string | null;
  /** Undefined if HEAD is detached. */
  branch?: string;
  /** Tracked files that differ from HEAD, and untracked ones. */
  changed: string[];
  /** Those among them that git does not know, and those whose change is in the index. */
  untracked: string[];
  staged: string[];
  /** Those that differ from the index, the untracked too. */
  unstaged: string[];
  /** With `--ignored=matching`: ignored files, and directories with a final slash. */
  ignored: string[];
}

/** The number of fields before the path, in each kind of line of `git status --porcelain=v2`. */
const FIELDS: Record<string, number> = { '1': 8, u: 10, '?': 1, '!': 1 };

/** Where a working tree stands, whatever the user's status settings. */
export function parseStatus(output: string): Status {
  const status: Status = { head: null, changed: [], untracked: [], staged: [], unstaged: [], ignored: [] };
  for (const line of records(output)) {
    const fields = line.split(' ');
    const [kind = '', key, value = ''] = fields;
    const path = fields.slice(FIELDS[kind]).join(' ');
    if (kind === '?') status.untracked.push(path);
    if ((kind === '1' || kind === 'u') && key?.[0] !== '.') status.staged.push(path);
    if (kind === '?' || ((kind === '1' || kind === 'u') && key?.[1] !== '.')) status.unstaged.push(path);
    if (kind !== '#') status[kind === '!' ? 'ignored' : 'changed'].push(path);
    else if (key === 'branch.oid' && value !== '(initial)') status.head = value;
    else if (key === 'branch.head' && value !== '(detached)') status.branch = value;
  }
  return status;
}

export const STATUS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--untracked-files=all',
  '--no-renames',
];
export const statusOf = (cwd: string, ...options: string[]): Status => parseStatus(git(cwd, [...STATUS, ...options]));
export const statusAsync = (cwd: string, ...options: string[]): Promise<Status> =>
  gitAsync(cwd, [...STATUS, ...options]).then(parseStatus);

/** The stashes that were made since a time in milliseconds, and are still there. */
export const stashesSince = (cwd: string, since: number): { commit: string; branch?: string }[] =>
  [
    ...tryGit(cwd, ['log', '-g', '--format=%H %ct %gs', 'refs/stash', '--']).stdout.matchAll(
      /^(\w+) (\d+) (?:(?:WIP on|On) ([^:\n]+):)?/gm,
    ),
  ]
    .filter(([, , seconds]) => Number(seconds) >= Math.floor(since / 1000))
    .map(([, commit = '', , branch]) => ({ commit, branch }));

/** Returns how git has each of the files that differ from HEAD. */
export function stagingIn(status: Status): (path: string) => ChangedFile {
  const [untracked, staged, unstaged] = [status.untracked, status.staged, status.unstaged].map(
    (paths) => new Set(paths),
  );
  return (path) => ({
    path,
    tracked: !untracked?.has(path),
    staged: !!staged?.has(path),
    unstaged: !!unstaged?.has(path),
  });
}

export const aliasIn = (cwd: string, name: string): string | undefined =>
  /^[a-z][\w-]*$/i.test(name)
    ? tryGit(cwd, ['config', '--get', `alias.${name}`]).stdout.trim() || undefined
    : undefined;

export const changedFiles = (cwd: string): string[] => statusOf(cwd).changed;

export const isAncestor = (cwd: string, commit: string, of: string): boolean =>
  commit === of || tryGit(cwd, ['merge-base', '--is-ancestor', commit, of]).status === 0;

/** The branch that is checked out; null if HEAD is detached. */
export const currentBranch = (cwd: string): string | null =>
  tryGit(cwd, ['symbolic-ref', '--quiet', 'HEAD']).stdout.trim().replace('refs/heads/', '') || null;

/** The settings that every worktree of the clone shares, each as its key, a line end and its value. */
const sharedConfig = (cwd: string): string[] => records(git(cwd, ['config', '--local', '--list', '-z']));

/** Many blobs in one process, each named as `git cat-file` takes it; null for those that are missing. */
export function readBlobs(cwd: string, names: readonly string[]): (Buffer | null)[] {
  if (!names.length) return [];
  // A name with a line end in it cannot be asked for this way, and reads as missing.
  const input = names.map((name) => `${name.replaceAll('\n', '/../')}\n`).join('');
  const output = gitBytes(cwd, ['cat-file', '--batch'], input);
  if (!output) throw new ToolError(`git cannot read ${names[0]}.`);
  let at = 0;
  return names.map(() => {
    const end = output.indexOf('\n', at);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('latin1', at, end)) ?? [];
    at = end + 1 + (size ? Number(size) + 1 : 0);
    return type === 'blob' ? output.subarray(end + 1, at - 1) : null;
  });
}

export interface CommittedFile {
  commit: string | null | undefined;
  path: string;
}

/** A file of a commit as git would check it out; null if there is none. */
export const checkedOut = (cwd: string, { commit, path }: CommittedFile): Buffer | null =>
  (commit && gitBytes(cwd, ['cat-file', '--filters', `${commit}:${path}`])) || null;

/** Those of some paths that git converts in more than their line ends. */
export function filteredAmong(cwd: string, paths: readonly string[]): Set<string> {
  const input = paths.map((path) => `${path}\0`).join('');
  const answers = records(
    git(cwd, ['check-attr', '-z', '--stdin', 'filter', 'ident', 'working-tree-encoding'], { input }),
  );
  // Each answer is a path, an attribute and its value.
  return new Set(answers.filter((_, n) => n % 3 === 0 && !answers[n + 2]?.startsWith('uns')));
}

/** Many files as git would check them out, but for their line ends. */
export function readCommitted(cwd: string, files: readonly CommittedFile[]): (Buffer | null)[] {
  if (!files.length) return [];
  // With --batch, git gives a filtered blob the wrong size.
  const filtered = filteredAmong(
    cwd,
    files.map(({ path }) => path),
  );
  const blobs = readBlobs(
    cwd,
    files.map(({ commit, path }) => (commit ? `${commit}:${path}` : '-')),
  );
  return files.map((file, n) => (blobs[n] && filtered.has(file.path) && checkedOut(cwd, file)) || (blobs[n] ?? null));
}

/** Those of some paths that git ignores. */
export const ignoredAmong = (cwd: string, paths: readonly string[]): string[] =>
  paths.length
    ? records(
        git(cwd, ['check-ignore', '-z', '--stdin'], {
          input: paths.map((path) => `./${path}\0`).join(''),
          accept: [1, 128],
        }),
      ).map((path) => path.slice(2))
    : [];

/** The same, fit to be stored. */
export const sharedSettings = (root: string): string[] => sharedConfig(root).map(withoutSecrets);
