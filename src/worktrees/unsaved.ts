import { lstatSync, readdirSync } from 'node:fs';
import { gitAsync, records } from '../repo/git.ts';

export interface Holdings {
  head: string;
  /** Undefined if HEAD is detached. */
  branch?: string;
  /** Tracked files that differ from HEAD, and untracked ones. */
  uncommitted: string[];
  /** Those among them that are gone. */
  deleted: string[];
  /** Ignored files, and directories that hold such files. */
  ignored: string[];
}

export function changedAfter(path: string, time: number): boolean {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return !!stat && stat.ctimeMs > time;
  return readdirSync(path).some((name) => changedAfter(`${path}/${name}`, time));
}

/** The number of fields before the path, in each kind of line of `git status --porcelain=v2`. */
const FIELDS: Record<string, number> = { '1': 8, u: 10, '?': 1, '!': 1 };

/** What a worktree holds that no commit does. Files untouched since `since` are of our own making, and left out. */
export async function holdingsOf(dir: string, since: number): Promise<Holdings> {
  const args = [
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--untracked-files=all',
    '--ignored=matching',
    '--no-renames',
    '--ignore-submodules=none',
  ];
  const [status, flags] = await Promise.all([gitAsync(dir, args), gitAsync(dir, ['ls-files', '-z', '-v'])]);
  const holdings: Holdings = { head: '', uncommitted: [], deleted: [], ignored: [] };
  for (const line of records(status)) {
    const fields = line.split(' ');
    const [kind = '', key = '', value = ''] = fields;
    if (key === 'branch.oid') holdings.head = value;
    if (key === 'branch.head' && value !== '(detached)') holdings.branch = value;
    if (kind === '#') continue;
    const path = fields.slice(FIELDS[kind]).join(' ');
    const gone = kind === '1' && key.includes('D');
    if (gone) holdings.deleted.push(path);
    if (gone || changedAfter(`${dir}/${path}`, since)) holdings[kind === '!' ? 'ignored' : 'uncommitted'].push(path);
  }
  // Status does not look at files marked assume-unchanged or skip-worktree.
  const hidden = records(flags)
    .filter((entry) => /^[a-zS]/.test(entry))
    .map((entry) => entry.slice(2));
  holdings.ignored.push(...hidden.filter((path) => changedAfter(`${dir}/${path}`, since)));
  return holdings;
}

/** A time after everything that was written so far, and before whatever is written next. */
export function settledTime(): number {
  return Date.now() + 1;
}
