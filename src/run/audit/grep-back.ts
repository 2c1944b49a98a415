import { lstatSync, readFileSync } from 'node:fs';
import { once, sortedUnique } from '../../base/collections.ts';
import { expand, isFileGlob } from '../../base/globs/glob.ts';
import { hasOldText } from '../../base/old-text.ts';
import { isBinary } from '../../ledger/lines.ts';
import { without } from '../../ownership/holdings.ts';
import type { Member } from '../../plan/frozen.ts';
import type { GrepBack } from '../../plan/turns.ts';
import { git, readBlobs, records } from '../../repo/git.ts';
import type { Repo } from '../../repo/repo.ts';

/** The files that a sparse checkout leaves out of the working tree. */
const sparseFiles = (root: string): Set<string> =>
  new Set(records(git(root, ['ls-files', '-z', '-t'])).flatMap((entry) => (entry[0] === 'S' ? entry.slice(2) : [])));

/** Null if there is no plain file; undefined if it cannot be read. */
function bytesAt(file: string): Buffer | null | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : null;
  } catch {
    return undefined;
  }
}

/** For each of an agent's sweeps, the claimed files that still have the old text, and how many have the new. */
export function grepBack({ sweeps, turn }: Member, repo: Repo): GrepBack[] {
  const sparse = once(() => sparseFiles(repo.root));
  return sweeps.map(({ find, replace, claims }) => {
    const result: Required<GrepBack> = { find, left: [], hidden: [], unread: [], replaced: 0 };
    function search(path: string, content: Buffer | null | undefined): boolean {
      const text = content && !isBinary(content) ? content.toString() : '';
      if (replace && text.includes(replace)) result.replaced += 1;
      return hasOldText(text, find, replace) && result.left.push(path) > 0;
    }
    const absent: string[] = [];
    for (const path of sortedUnique(
      without(claims, turn.givenUp).flatMap((set) => (isFileGlob(set.glob) ? set.glob.base : expand(set, repo))),
    )) {
      const content = bytesAt(`${repo.root}/${path}`);
      if (content === undefined) result.unread.push(path);
      else if (content) search(path, content);
      else if (sparse().has(path)) absent.push(path);
    }
    const staged = readBlobs(
      repo.root,
      absent.map((path) => `:0:${path}`),
    );
    result.hidden = absent.filter((path, n) => search(path, staged[n]));
    return result;
  });
}
