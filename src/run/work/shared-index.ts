// Keeps the checkout's own index in step with a commit that is made elsewhere. A stale one would undo that commit.

import { setTimeout as pause } from 'node:timers/promises';
import { replay } from '../../ledger/merge.ts';
import { changesBy, type FileWork } from '../../ledger/work/work.ts';
import { type Blob, INDEX, inCommit, inIndex, type Stored, setInIndex, store, storedFiles } from '../../repo/blobs.ts';

export type Files = Map<string, Stored | undefined>;

const LOCK_TRIES = 30;

/** Waits a few seconds for another's git command. Returns git's complaint, if any. */
export async function stage(root: string, files: Files): Promise<string | undefined> {
  for (let tries = 1; ; tries += 1) {
    const complaint = files.size ? setInIndex(root, files) : undefined;
    if (!complaint?.includes('index.lock') || tries === LOCK_TRIES) return complaint;
    await pause(100);
  }
}

export const sameStored = (a: Stored | undefined, b: Stored | undefined): boolean =>
  a?.mode === b?.mode && a?.object === b?.object;

/** A staged file with the step from `from` to `to` made in it too. Undefined if the two conflict. */
export function replayedOn(
  staged: Blob | null | undefined,
  from?: Blob | null,
  to?: Blob | null,
): Blob | null | undefined {
  const content = replay(from?.content ?? null, to?.content ?? null, staged?.content ?? null);
  return content && { content, mode: ((from?.mode === to?.mode ? staged : to) ?? staged)?.mode ?? '100644' };
}

/** Those of some files that are staged, each with its content there. */
function stagedAmong(root: string, files: FileWork[], head: string | null): (FileWork & { staged: Blob | null })[] {
  const pathsOf = (some: FileWork[]): string[] => some.map(({ path }) => path);
  const [atHead, now] = [inCommit(root, head, pathsOf(files)), inIndex(root, pathsOf(files))];
  const differing = files.filter(({ path }) => !sameStored(atHead.get(path), now.get(path)));
  const contents = storedFiles(root, INDEX, pathsOf(differing));
  return differing.map((file) => ({ ...file, staged: contents.get(file.path) ?? null }));
}

/** The entries that put some authors' lines into the index, and keep whatever else is staged in those files. */
export function indexWith(
  root: string,
  files: FileWork[],
  ids: string[],
  head: string | null,
  committed: Files,
): Files {
  const next = new Map(committed);
  for (const { path, against, staged } of stagedAmong(root, files, head)) {
    const shares = against(staged);
    const blob = shares.cutWith(shares.withGround(changesBy(shares, ids)))?.blob;
    if (blob !== undefined) next.set(path, blob ? store(root, path, blob) : undefined);
  }
  return next;
}

/** The entries that take some authors' lines out of the index, likewise. */
export function indexWithout(root: string, files: FileWork[], ids: string[], head: string | null): Files {
  const next: Files = new Map();
  for (const { path, shares, against, staged } of stagedAmong(root, files, head)) {
    const own = changesBy(shares, ids);
    const cut = shares.cutWithout(own, against(staged).held);
    // The index has lines that the working tree never had.
    const blob = cut ? cut.blob : replayedOn(staged, shares.cutWithout([])?.blob, shares.cutWithout(own)?.blob);
    if (blob !== undefined) next.set(path, blob ? store(root, path, blob) : undefined);
  }
  return next;
}
