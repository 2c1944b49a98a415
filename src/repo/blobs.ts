// Files as git holds them: in a commit, in the index, and on their way in.

import { once } from '../base/collections.ts';
import { ToolError } from '../base/errors.ts';
import { filteredAmong, git, readCommitted, records, tryGit } from './git.ts';

/** A file's content as it is checked out, but for its line ends. `mode` is git's, such as `100644`. */
export interface Blob {
  content: Buffer;
  mode: string;
}

export const LINK_MODE = '120000';

/** A file of a tree or an index. */
export interface Stored {
  mode: string;
  object: string;
}

/** How git would take a file in, where that differs from its bytes and mode on the disk. */
export interface Intake {
  /** It is stored with LF, whatever it has here. */
  normalises: boolean;
  /** `core.fileMode` and `core.symlinks`. */
  trustsMode: boolean;
  trustsLinks: boolean;
}

/** A command line has a limit. With more paths than this, all are listed. */
const MOST_PATHSPECS = 200;

function recordsAbout(root: string, command: string[], paths: readonly string[]): string[] {
  const args = ['--literal-pathspecs', ...command, '--', ...(paths.length > MOST_PATHSPECS ? [] : paths)];
  return paths.length ? records(git(root, args)) : [];
}

function listing(root: string, command: string[], paths: readonly string[], line: RegExp): Map<string, Stored> {
  const wanted = new Set(paths);
  return new Map(
    recordsAbout(root, command, paths).flatMap((record) => {
      const [, mode = '', object = '', path = ''] = line.exec(record) ?? [];
      return wanted.has(path) && mode !== '160000' ? [[path, { mode, object }] as const] : [];
    }),
  );
}

export const inCommit = (root: string, commit: string | null, paths: readonly string[]): Map<string, Stored> =>
  commit ? listing(root, ['ls-tree', '-r', '-z', commit], paths, /^(\d+) \w+ (\w+)\t(.+)$/s) : new Map();

export const inIndex = (root: string, paths: readonly string[]): Map<string, Stored> =>
  listing(root, ['ls-files', '-s', '-z'], paths, /^(\d+) (\w+) \d\t(.+)$/s);

/** Among some files, those in conflict, and those whose changes git is told to overlook: `skip-worktree`, `assume-unchanged`. */
export function marksInIndex(
  root: string,
  paths: readonly string[],
): { unmerged: Set<string>; overlooked: Set<string> } {
  const lines = recordsAbout(root, ['ls-files', '-v', '-z'], paths);
  const tagged = (tag: RegExp): Set<string> => new Set(lines.flatMap((line) => (tag.test(line) ? line.slice(2) : [])));
  return { unmerged: tagged(/^M/), overlooked: tagged(/^[Ssh]/) };
}

/** Some files of a commit, or of the index if that is `INDEX`. */
export function storedFiles(root: string, commit: string | null, paths: readonly string[]): Map<string, Blob> {
  const found = [...(commit === INDEX ? inIndex(root, paths) : inCommit(root, commit, paths))];
  const contents = readCommitted(
    root,
    found.map(([path]) => ({ commit, path })),
  );
  return new Map(
    found.map(([path, { mode }], n) => {
      const content = contents[n];
      if (!content) throw new ToolError(`git cannot read ${JSON.stringify(path)}.`);
      return [path, { mode, content }];
    }),
  );
}

/** Stands for a commit where a file is named as `<commit>:<path>`. */
export const INDEX = ':0';

/** As gitattributes(5) has it under "End-of-line conversion". */
export function intakesIn(root: string, paths: readonly string[]): (path: string, stored: Blob | null) => Intake {
  const settings = once(() =>
    git(root, ['config', '--type=bool-or-str', '--get-regexp', '^core\\.(autocrlf|filemode|symlinks)$'], {
      accept: [1],
    }),
  );
  const setting = (name: string): string | undefined =>
    [...settings().matchAll(new RegExp(`^core\\.${name} (.*)$`, 'gm'))].at(-1)?.[1];
  const attributes = once(() => {
    const input = paths.map((path) => `${path}\0`).join('');
    const answers = records(git(root, ['check-attr', '-z', '--stdin', 'text', 'eol'], { input }));
    return new Map(paths.map((path, n) => [path, [answers[n * 6 + 2], answers[n * 6 + 5]]]));
  });
  const normalises = (path: string, stored: Blob | null): boolean => {
    const [text, eol] = attributes().get(path) ?? [];
    if (text === 'unset' || stored?.content.includes('\r\n')) return false;
    return text !== 'unspecified' || eol !== 'unspecified' || /^(?:true|input)$/.test(setting('autocrlf') ?? '');
  };
  return (path, stored) => ({
    get normalises(): boolean {
      return normalises(path, stored);
    },
    trustsMode: setting('filemode') !== 'false',
    trustsLinks: setting('symlinks') !== 'false',
  });
}

/** Writes a file to the object store, through the filters of its path. */
export function store(root: string, path: string, { mode, content }: Blob): Stored {
  // A CRLF that is left is meant. Unlike `git add`, this command would convert a file that was committed with them.
  const isRaw = mode === LINK_MODE || (content.includes('\r\n') && !filteredAmong(root, [path]).size);
  const filters = isRaw ? '--no-filters' : `--path=${path}`;
  return { mode, object: git(root, ['hash-object', '-w', '--stdin', filters], { input: content }).trim() };
}

/** Sets some files of a checkout's index; undefined removes one. Returns git's complaint, if any. */
export function setInIndex(root: string, files: Map<string, Stored | undefined>): string | undefined {
  const hashLength = git(root, ['rev-parse', '--show-object-format']).startsWith('sha256') ? 64 : 40;
  const lines = [...files]
    // A file that goes may make room for a folder.
    .sort(([, a], [, b]) => Number(!!a) - Number(!!b))
    .map(([path, file]) => `${file?.mode ?? 0} ${file?.object ?? '0'.repeat(hashLength)}\t${path}\0`);
  const { status, stderr } = tryGit(root, ['update-index', '-z', '--index-info'], { input: lines.join('') });
  return status ? stderr.trim() : undefined;
}
