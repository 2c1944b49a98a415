import type { Replacement } from '../base/replacement.ts';

export interface PatchedPath {
  path: string;
  /** The patch gives the whole content. */
  whole: boolean;
  replacements?: Replacement[];
}

const HEADER =
  /^(?:\*\*\* (Add File|Update File|Delete File|Move to): (.+)|(?:--- (?=.*\n\+\+\+ )|\+\+\+ )(?:[ab]\/)?([^\t\n]+)|rename (?:from|to) (.+))/gm;

/** What the hunks of one file in the `apply_patch` format replace. */
function replacementsIn(body: string): Replacement[] {
  const side = (hunk: string, marks: string): string =>
    hunk
      .split('\n')
      .filter((line) => line && marks.includes(line.charAt(0)))
      .map((line) => line.slice(1))
      .join('\n');
  return body
    .split(/^@@.*/m)
    .map((hunk) => ({ old: side(hunk, ' -'), new: side(hunk, ' +') }))
    .filter((replacement) => replacement.old !== replacement.new);
}

/** The files that a unified diff, or one in the `apply_patch` format, changes. */
export function patchedPaths(patch: string): PatchedPath[] {
  const isApplyPatch = patch.includes('*** Begin Patch');
  return [...patch.matchAll(HEADER)].flatMap(
    ({ 0: header, 1: verb, 2: named, 3: diffed, 4: renamed, index }, n, all) => {
      const path = (isApplyPatch ? named : (diffed ?? renamed))?.trim();
      const hunks = verb === 'Update File' ? replacementsIn(patch.slice(index + header.length, all[n + 1]?.index)) : [];
      // A hunk with no context could go anywhere.
      const replacements = hunks.length && hunks.every(({ old }) => old) ? hunks : undefined;
      return path && path !== '/dev/null' ? [{ path, whole: verb === 'Add File', replacements }] : [];
    },
  );
}
