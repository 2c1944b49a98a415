// What every hook looks at. Asking git about the whole tree takes too long for that, so a hook checks the stamps of a
// few entries: all of a small tree, and of a large one the files that changed last, then those that are claimed.

import { readdirSync } from 'node:fs';
import { unique } from '../base/collections.ts';
import { ancestors, child } from '../base/paths.ts';
import { readJsonFile, writeJsonFile } from '../repo/json-file.ts';
import { stampOf } from './disk.ts';
import type { Ledger } from './entries.ts';

const MOST_FILES = 128;
const MOST_DIRS = 32;
const MOST_NAMES = 256;

/** Only a cache. A stamp goes in once its file is on record, so losing an update just costs a second look. */
export interface Watch {
  /** The most recently changed first. A null stamp matches nothing. */
  files: [path: string, stamp: string | null][];
  dirs: [path: string, stamp: string | null, names: string[]][];
  /** The agents that have a `hooked` entry. */
  hooked: string[];
}

export const readWatch = ({ dir }: Ledger): Watch =>
  readJsonFile(`${dir}/watch.json`) ?? { files: [], dirs: [], hooked: [] };

export const writeWatch = ({ dir }: Ledger, watch: Watch): void => writeJsonFile(`${dir}/watch.json`, watch);

function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return [];
  }
}

/** Watches the first of some files, which are as the ledger has them, and their directories. */
export function newWatch({ root }: Ledger, paths: readonly string[]): Watch {
  const files = unique(paths.slice(0, MOST_FILES * 2)).slice(0, MOST_FILES);
  const dirs = unique(['', ...files.flatMap(ancestors)]).slice(0, MOST_DIRS);
  return {
    files: files.map((path) => [path, stampOf(child(root, path)) ?? null]),
    dirs: dirs
      .map((dir): Watch['dirs'][number] => [dir, stampOf(child(root, dir)) ?? null, namesIn(child(root, dir))])
      .filter(([, , names]) => names.length <= MOST_NAMES),
    hooked: [],
  };
}

export const touchedFiles = ({ root }: Ledger, { files }: Watch): string[] =>
  files.filter(([path, stamp]) => stampOf(`${root}/${path}`) !== stamp).map(([path]) => path);

/** The directories as they are now, and the paths that are new in them. */
export function glanceAtDirs({ root }: Ledger, watch: Watch): { dirs: Watch['dirs']; appeared: string[] } {
  const appeared: string[] = [];
  const dirs = watch.dirs.map((known): Watch['dirs'][number] => {
    const [dir, stamp, names] = known;
    const now = stampOf(child(root, dir)) ?? null;
    if (now && now === stamp) return known;
    const [had, has] = [new Set(names), namesIn(child(root, dir))];
    for (const name of has) if (!had.has(name)) appeared.push(child(dir, name));
    return [dir, now, has];
  });
  return { dirs: dirs.filter(([, , names]) => names.length <= MOST_NAMES), appeared };
}

/** The list with the stamps of files that have just been looked at, and with those that changed at its head. */
export function withStamps(
  { files }: Watch,
  stamps: Map<string, string | undefined>,
  changed: readonly string[],
): Watch['files'] {
  const known = new Map(files);
  return unique([...changed.slice(0, MOST_FILES), ...known.keys()])
    .slice(0, MOST_FILES)
    .map((path) => [path, (stamps.has(path) ? stamps.get(path) : known.get(path)) ?? null]);
}
