// What a worktree holds that no commit does. A file is of our own making only while its content is what `setup` or a
// gate left. File times prove nothing: a directory that is moved in keeps the times of its files.

import { createHash } from 'node:crypto';
import { closeSync, lstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { ancestors } from '../../base/paths.ts';
import { requireCheckout, statOf } from '../../repo/checkout.ts';
import { git, records, type Status, statusAsync, statusOf } from '../../repo/git.ts';
import { PRIVATE_FILE, writeAtomically } from '../../repo/write.ts';

/** It lies in the worktree's own git directory, and goes with it. */
interface Inventory {
  digests: [path: string, digest: string][];
  /** The files that were copied from the main checkout. */
  copies: string[];
}

const inventoryFile = (dir: string): string => `${requireCheckout(dir).gitDir}/lint-briefs-made.json`;

function readInventory(dir: string): Inventory {
  try {
    return JSON.parse(readFileSync(inventoryFile(dir), 'utf8'));
  } catch {
    // Then everything counts as someone's work.
    return { digests: [], copies: [] };
  }
}

const chunk = Buffer.allocUnsafe(1 << 18);

/** Undefined if the file cannot be read. */
function digestOf(file: string): string | undefined {
  try {
    const stat = lstatSync(file, { throwIfNoEntry: false });
    if (!stat?.isFile()) return stat?.isSymbolicLink() ? `link ${readlinkSync(file)}` : stat ? undefined : 'none';
    const [hash, descriptor] = [createHash('sha1'), openSync(file, 'r')];
    try {
      for (let size = readSync(descriptor, chunk); size; size = readSync(descriptor, chunk))
        hash.update(chunk.subarray(0, size));
    } finally {
      closeSync(descriptor);
    }
    return hash.digest('base64');
  } catch {
    return undefined;
  }
}

/** The files of an entry of `git status`, which may be a directory. */
function filesOf(dir: string, entry: string): string[] {
  const path = entry.replace(/\/$/, '');
  try {
    if (!lstatSync(`${dir}/${path}`).isDirectory()) return [path];
    return readdirSync(`${dir}/${path}`, { withFileTypes: true }).flatMap((child) =>
      child.isDirectory() ? filesOf(dir, `${path}/${child.name}`) : `${path}/${child.name}`,
    );
  } catch {
    return [path];
  }
}

const changedEntries = (dir: string): string[] => statusOf(dir, '--ignore-submodules=none').changed;

/** Ignored files, repositories in tracked folders, and files marked assume-unchanged or skip-worktree that have changed. */
function hiddenEntries(dir: string, ignored: string[]): string[] {
  const tracked = records(git(dir, ['ls-files', '-z', '-v', '--stage']));
  const folders = new Set(tracked.flatMap((entry) => ancestors(entry.slice(entry.indexOf('\t') + 1))));
  const nested = [...folders].flatMap((folder) => (folder && statOf(`${dir}/${folder}/.git`) ? `${folder}/.git/` : []));
  const flagged = tracked.flatMap((entry) => {
    const [, blob, path = ''] = /^[a-zS] 100\d+ (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    return blob && statOf(`${dir}/${path}`) ? { blob, path } : [];
  });
  const differs = ({ blob, path }: { blob: string; path: string }): boolean =>
    git(dir, ['hash-object', '--', path]).trim() !== blob;
  return [...ignored, ...nested, ...flagged.filter(differs).map(({ path }) => path)];
}

/** Returns whether a file is not what we left there. */
function foreignTo(dir: string): (path: string) => boolean {
  const inventory = new Map(readInventory(dir).digests);
  return (path) => !inventory.has(path) || inventory.get(path) !== digestOf(`${dir}/${path}`);
}

function foreignAmong(dir: string, entries: string[]): string[] {
  const isForeign = entries.length ? foreignTo(dir) : () => false;
  // A submodule that is at another commit has nothing in it to show that.
  return entries.filter(
    (entry) => (!entry.endsWith('/') && statOf(`${dir}/${entry}/.git`)) || filesOf(dir, entry).some(isForeign),
  );
}

/** Tracked files that differ from HEAD, and untracked ones, less those of our own making. */
export const uncommittedIn = (dir: string): string[] => foreignAmong(dir, changedEntries(dir));

/**
 * Where a worktree stands, less what is of our own making. `ignored` is all that `git status` hides, with a directory
 * for what is in it. A copy from the main checkout, `root`, is ours only while that has the file too.
 */
export async function holdingsOf(dir: string, root: string): Promise<Status> {
  const status = await statusAsync(dir, '--ignored=matching', '--ignore-submodules=none');
  const ignored = foreignAmong(dir, hiddenEntries(dir, status.ignored));
  const lastCopies = readInventory(dir).copies.filter((path) => statOf(`${dir}/${path}`) && !statOf(`${root}/${path}`));
  return { ...status, changed: foreignAmong(dir, status.changed), ignored: [...ignored, ...lastCopies] };
}

function everyFile(dir: string): string[] {
  const { changed, ignored } = statusOf(dir, '--ignored=matching');
  return [...changed, ...hiddenEntries(dir, ignored)].flatMap((entry) => filesOf(dir, entry));
}

/** Takes all that is uncommitted in a worktree for our own making, but for some files. */
export function adopt(dir: string, { except = new Set<string>(), copies = readInventory(dir).copies } = {}): void {
  const digests = everyFile(dir).flatMap((path) => {
    const digest = except.has(path) ? undefined : digestOf(`${dir}/${path}`);
    return digest ? [[path, digest]] : [];
  });
  writeAtomically(inventoryFile(dir), JSON.stringify({ digests, copies }), PRIVATE_FILE);
}

/** Does some work of ours in a worktree that a person may have been in. What they left there stays theirs. */
export function asOurs<T>(dir: string, work: () => T): T {
  const theirs = new Set(everyFile(dir).filter(foreignTo(dir)));
  const result = work();
  adopt(dir, { except: theirs });
  return result;
}
