import { lstatSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { memoize } from '../base/collections.ts';
import { child } from '../base/paths.ts';
import { requireCheckout, statOf } from './checkout.ts';
import { indexFiles } from './file-index.ts';
import { commitOf, type GitOptions, git, gitAsync, records, tryGit } from './git.ts';
import { gitHistory } from './history.ts';
import { liveView } from './live-view.ts';
import type { Repo } from './repo.ts';

interface Listing {
  files: string[];
  untracked: string[];
  links: string[];
  submodules: string[];
}

const SYMLINK = '120000';
const SUBMODULE = '160000';

/** A commit hook is told which index is being committed; `git commit -a` and `git commit <paths>` use their own. */
function stagedIndex(): GitOptions {
  const index = process.env.GIT_INDEX_FILE;
  return index ? { env: { GIT_INDEX_FILE: resolve(index) } } : {};
}

async function listTree(root: string, dir: string, staged: boolean, into: Listing): Promise<void> {
  const cwd = child(root, dir);
  const [tracked, untracked] = await Promise.all([
    gitAsync(cwd, ['ls-files', '-z', '-t', '--stage', ...(staged ? [] : ['--deleted'])], staged ? stagedIndex() : {}),
    staged ? '' : gitAsync(cwd, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const submodules: string[] = [];
  // Each entry is "<tag> <mode> <object> <stage>\t<path>". A deleted file comes again, tagged R; a conflicted one too.
  for (const entry of records(tracked)) {
    const path = child(dir, entry.slice(entry.indexOf('\t') + 1));
    const repeated = into.files.at(-1) === path;
    if (entry[0] === 'R') {
      if (repeated) into.files.pop();
    } else if (entry.startsWith(SUBMODULE, 2)) submodules.push(path);
    else if (!repeated) {
      into.files.push(path);
      if (entry.startsWith(SYMLINK, 2)) into.links.push(path);
    }
  }
  for (const name of records(untracked)) {
    // A trailing slash marks another repository's checkout.
    if (name.endsWith('/')) continue;
    into.files.push(child(dir, name));
    into.untracked.push(child(dir, name));
    if (lstatSync(`${cwd}/${name}`, { throwIfNoEntry: false })?.isSymbolicLink()) into.links.push(child(dir, name));
  }
  const checkedOut = submodules.filter((path) => statOf(`${root}/${path}/.git`));
  into.submodules.push(...checkedOut);
  await Promise.all(checkedOut.map((path) => listTree(root, path, false, into)));
}

async function searchIn(root: string, dir: string, text: string, staged: boolean): Promise<string[]> {
  const args = [
    'grep',
    '-lzIF',
    '--no-color',
    `--threads=${Math.max(1, availableParallelism() - 1)}`,
    '--no-recurse-submodules',
    ...(staged ? ['--cached'] : []),
  ];
  const options = { ...(staged ? stagedIndex() : {}), accept: [1] };
  const found = await gitAsync(child(root, dir), [...args, '-e', text], options);
  return records(found).map((path) => child(dir, path));
}

/** Opens the repository that holds `cwd`: its working tree, or with `staged` its index. */
export async function openRepo(cwd: string = process.cwd(), { staged = false } = {}): Promise<Repo> {
  const { root } = requireCheckout(cwd);
  const listing: Listing = { files: [], untracked: [], links: [], submodules: [] };
  await listTree(root, '', staged, listing);
  const view = liveView(root);
  const unstaged = new Set(staged ? records(git(root, ['ls-files', '-z', '--modified'], stagedIndex())) : []);
  return {
    ...view,
    ...indexFiles(listing.files),
    links: listing.links.sort(),
    submodules: listing.submodules.sort(),
    read: (path) => (unstaged.has(path) ? readStaged(root, path) : view.read(path)),
    search: memoize(async (text: string) => {
      const dirs = ['', ...listing.submodules];
      // git grep takes each line of a pattern as an alternative.
      const line = text
        .split(/\r?\n/)
        .reduce((longest, next) => (next.length > longest.length ? next : longest))
        .slice(0, 4096);
      const tracked = await Promise.all(dirs.map((dir) => searchIn(root, dir, line, staged && !dir)));
      // Its --untracked would walk the tree again, and skip tracked files that match an ignore rule.
      return [...tracked.flat(), ...listing.untracked.filter((path) => view.read(path)?.includes(line))];
    }),
    history: gitHistory(root),
  };
}

export function readStaged(root: string, path: string): string | undefined {
  const { status, stdout } = tryGit(root, ['cat-file', 'blob', `:0:${path}`], stagedIndex());
  return status === 0 ? stdout : undefined;
}

/** The files that the next commit adds or changes. */
export function stagedFiles(root: string): string[] {
  const args = commitOf(root, 'HEAD')
    ? ['diff-index', '--cached', '-z', '--name-only', '--diff-filter=d', 'HEAD', '--']
    : ['ls-files', '-z'];
  return records(git(root, args, stagedIndex()));
}
