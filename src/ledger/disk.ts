import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { memoize } from '../base/collections.ts';
import { describeCause, errorCode } from '../base/errors.ts';
import { LIMITS, megabytes } from '../base/limits.ts';
import { ancestors } from '../base/paths.ts';
import { writeAtomically } from '../repo/write.ts';
import type { Content } from './states.ts';

/** A file as it is on the disk. */
export interface DiskFile {
  content: Content;
  /** Its type and permissions, as `stat` gives them. */
  mode?: number;
  /** Why its content cannot be kept. It is then null. */
  unkept?: string;
  stamp?: string;
}

export const TOO_LARGE = `it is over ${megabytes(LIMITS.snapshotBytes)}`;
const ABSENT = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'];

export const isLink = (mode = 0): boolean => (mode & 0o170000) === 0o120000;
export const isExecutable = (mode = 0): boolean => !isLink(mode) && !!(mode & 0o100);

/** A file can change again within one tick of its clock, so a fresh stamp proves nothing. */
function stampFrom(stat: Stats | undefined): string | undefined {
  if (!stat) return 'none';
  const tick = stat.ctimeMs % 1000 ? 15 : 2000;
  return Date.now() - stat.ctimeMs < tick ? undefined : `${stat.size} ${stat.ctimeMs} ${stat.ino}`;
}

/** While a file or directory keeps its stamp, it need not be read again. */
export function stampOf(path: string): string | undefined {
  try {
    return stampFrom(lstatSync(path, { throwIfNoEntry: false }));
  } catch (error) {
    return ABSENT.includes(errorCode(error) ?? '') ? 'none' : undefined;
  }
}

/** Returns the file or link that stands where one of a path's folders should. To git, there is then no such file. */
export function obstaclesIn(root: string): (path: string) => string | undefined {
  const isObstacle = memoize((dir: string): boolean => {
    try {
      return !lstatSync(`${root}/${dir}`).isDirectory();
    } catch {
      return false;
    }
  });
  return (path) => ancestors(path).find((dir) => dir && isObstacle(dir));
}

/** Never throws: one bad file must not stop the recording of the others. */
export function readDiskFile(path: string): DiskFile {
  let known: Pick<DiskFile, 'mode' | 'stamp'> = {};
  try {
    const stat = lstatSync(path, { throwIfNoEntry: false });
    // Git's name for it did not survive decoding.
    if (!stat && path.includes('\ufffd')) return { content: null, unkept: 'its name is not UTF-8', stamp: 'none' };
    if (stat?.isDirectory() && lstatSync(`${path}/.git`, { throwIfNoEntry: false })?.isDirectory())
      return { content: null, unkept: 'it is a repository of its own', stamp: stampFrom(stat) };
    if (!stat?.isFile() && !stat?.isSymbolicLink()) return { content: null, stamp: stampFrom(stat) };
    known = { mode: stat.mode, stamp: stampFrom(stat) };
    if (stat.size > LIMITS.snapshotBytes) return { ...known, content: null, unkept: TOO_LARGE };
    return { ...known, content: stat.isFile() ? readFileSync(path) : readlinkSync(path, 'buffer') };
  } catch (error) {
    return ABSENT.includes(errorCode(error) ?? '')
      ? { content: null }
      : { ...known, content: null, unkept: describeCause(error) };
  }
}

/** Whether anything but folders, and the files that are `going`, lies in a folder or is in its place. */
export const holdsFiles = (path: string, going: ReadonlySet<string> = new Set()): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(path).some((name) => holdsFiles(`${path}/${name}`, going))
    : !going.has(path);

function removeEmptyFolders(dir: string): void {
  for (const entry of readdirSync(dir, { withFileTypes: true }))
    if (entry.isDirectory()) removeEmptyFolders(`${dir}/${entry.name}`);
  rmdirSync(dir);
}

/** Makes a path hold exactly this. A symlink or an empty folder that is there is replaced, and not written through. */
export function writeDiskFile(path: string, { content, mode }: DiskFile): void {
  const present = lstatSync(path, { throwIfNoEntry: false });
  if (present?.isDirectory()) {
    if (content) removeEmptyFolders(path);
  } else if (!content || isLink(mode) || isLink(present?.mode)) rmSync(path, { force: true });
  if (!content) return;
  mkdirSync(dirname(path), { recursive: true });
  if (isLink(mode)) symlinkSync(content, path);
  else writeAtomically(path, content, mode && mode & 0o7777);
}
