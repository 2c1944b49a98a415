// Finds the files that hold a text.

import { child } from '../base/paths.ts';
import { gitAsync, records } from './git.ts';
import { type Listing, stagedIndex } from './listing.ts';
import type { Notes, RepoView } from './repo.ts';

async function searchIn(root: string, dir: string, text: string, staged: boolean): Promise<string[]> {
  const args = [
    'grep',
    '-lzIF',
    '--no-color',
    `--threads=${Math.max(1, process.getBuiltinModule('node:os').availableParallelism() - 1)}`,
    '--no-recurse-submodules',
    ...(staged ? ['--cached'] : []),
  ];
  const options = { ...(staged ? stagedIndex() : {}), accept: [1] };
  const found = await gitAsync(child(root, dir), [...args, '-e', text], options);
  return records(found).map((path) => child(dir, path));
}

export async function search(
  text: string,
  view: RepoView & { notes: Notes },
  listing: Listing,
  staged: boolean,
): Promise<string[]> {
  // git grep takes each line of a pattern as an alternative.
  const line = text
    .split(/\r?\n/)
    .reduce((longest, next) => (next.length > longest.length ? next : longest))
    .slice(0, 4096);
  const dirs = ['', ...listing.submodules];
  const untracked = new Set(listing.untracked);
  const tracked = await view.notes.ofTree(
    { search: line },
    () => Promise.all(dirs.map((dir) => searchIn(view.root, dir, line, staged && !dir))),
    (path) => untracked.has(path),
  );
  // Its --untracked would walk the tree again, and skip tracked files that match an ignore rule.
  return [...tracked.flat(), ...listing.untracked.filter((path) => view.read(path)?.includes(line))];
}
