export interface PatchedPath {
  path: string;
  /** The patch gives the whole content. */
  whole: boolean;
}

const HEADER =
  /^(?:\*\*\* (Add File|Update File|Delete File|Move to): (.+)|(?:--- (?=.*\n\+\+\+ )|\+\+\+ )(?:[ab]\/)?([^\t\n]+)|rename (?:from|to) (.+))/gm;

/** The files that a unified diff, or one in Codex's `apply_patch` format, changes. */
export function patchedPaths(patch: string): PatchedPath[] {
  const codex = patch.includes('*** Begin Patch');
  return [...patch.matchAll(HEADER)].flatMap(([, verb, named, diffed, renamed]) => {
    const path = (codex ? named : (diffed ?? renamed))?.trim();
    return path && path !== '/dev/null' ? [{ path, whole: verb === 'Add File' }] : [];
  });
}
