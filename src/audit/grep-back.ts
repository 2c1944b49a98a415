import { expand, isFileGlob } from '../claims/glob.ts';
import { sortedUnique } from '../core/collections.ts';
import { hasOldText } from '../core/leftovers.ts';
import type { Repo } from '../repo/repo.ts';
import type { FrozenAgent } from '../state/frozen.ts';
import { contentAt } from '../state/snapshots.ts';
import type { Handover } from '../state/turns.ts';

/** For each of an agent's sweeps, the claimed files that still have the old text, and how many have the new. */
export function grepBack({ sweeps }: FrozenAgent, repo: Repo): Handover['grepBack'] {
  return sweeps.map(({ find, replace, claims }) => {
    const result = { find, left: [] as string[], replaced: 0 };
    for (const path of sortedUnique(
      claims.flatMap((set) => (isFileGlob(set.glob) ? set.glob.base : expand(set, repo))),
    )) {
      const content = contentAt(`${repo.root}/${path}`);
      // As git does, take a NUL near the start to mean a binary file.
      const text = content && !content.subarray(0, 8000).includes(0) ? content.toString() : '';
      if (hasOldText(text, find, replace)) result.left.push(path);
      if (replace && text.includes(replace)) result.replaced += 1;
    }
    return result;
  });
}
