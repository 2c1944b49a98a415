// The files of a working tree or an index, as git lists them.

import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { child } from '../base/paths.ts';
import { statOf } from './checkout.ts';
import { type GitOptions, gitAsync, records } from './git.ts';

export interface Listing {
  /** Each with the start of its blob's id, or with nothing if it may hold something else. */
  files: Map<string, string>;
  untracked: string[];
  links: string[];
  submodules: string[];
  /** What git was asked for, and all that it printed. */
  printed: string[];
}

const SYMLINK = '120000';
const SUBMODULE = '160000';
const BLOB_DIGITS = 12;

/** A commit hook is told which index is being committed; `git commit -a` and `git commit <paths>` use their own. */
export function stagedIndex(): GitOptions {
  const index = process.env.GIT_INDEX_FILE;
  return index ? { env: { GIT_INDEX_FILE: resolve(index) } } : {};
}

/**
 * Each entry is "<tag> <mode> <object> <stage>\t<path>". Only the tag H vouches for the content. A file comes again
 * tagged R if it is deleted, C if it has changed, and once for each side of a conflict.
 */
function addTracked(output: string, dir: string, { files, links }: Listing): string[] {
  const submodules = new Set<string>();
  let last = '';
  for (let at = 0, end = output.indexOf('\0'); end > 0; at = end + 1, end = output.indexOf('\0', at)) {
    const path = child(dir, output.slice(output.indexOf('\t', at) + 1, end));
    const tag = output[at];
    if (output.startsWith(SUBMODULE, at + 2)) submodules.add(path);
    else if (path !== last) {
      const isLink = output.startsWith(SYMLINK, at + 2);
      files.set(path, tag === 'H' && !isLink ? output.slice(at + 9, at + 9 + BLOB_DIGITS) : '');
      if (isLink) links.push(path);
    } else if (tag === 'R' || tag === 'r') files.delete(path);
    else if (files.has(path)) files.set(path, '');
    last = path;
  }
  return [...submodules];
}

async function listInto(listing: Listing, root: string, dir: string, staged: boolean): Promise<void> {
  const cwd = child(root, dir);
  // The slower of the two starts first.
  const others = staged ? '' : gitAsync(cwd, ['ls-files', '-z', '--others', '--exclude-standard']);
  const args = ['ls-files', '-z', '-v', '--stage', ...(staged ? [] : ['--deleted', '--modified'])];
  const [untracked, submodules] = await Promise.all([
    others,
    gitAsync(cwd, args, staged ? stagedIndex() : {}).then((output) => {
      listing.printed.push(output);
      return addTracked(output, dir, listing);
    }),
  ]);
  listing.printed.push(untracked);
  // A trailing slash marks another repository's checkout.
  for (const name of records(untracked).filter((one) => !one.endsWith('/'))) {
    listing.files.set(child(dir, name), '');
    listing.untracked.push(child(dir, name));
    if (lstatSync(`${cwd}/${name}`, { throwIfNoEntry: false })?.isSymbolicLink()) listing.links.push(child(dir, name));
  }
  const checkedOut = submodules.filter((path) => statOf(`${root}/${path}/.git`));
  listing.submodules.push(...checkedOut);
  await Promise.all(checkedOut.map((path) => listInto(listing, root, path, false)));
}

export async function listTree(root: string, staged: boolean): Promise<Listing> {
  const listing: Listing = { files: new Map(), untracked: [], links: [], submodules: [], printed: [] };
  listing.printed.push(staged ? 'index' : 'working tree');
  await listInto(listing, root, '', staged);
  return listing;
}
