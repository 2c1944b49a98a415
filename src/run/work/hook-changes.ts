// A commit hook may reformat what is committed. The checkout gets that too, as it would have from a plain commit.

import { unique } from '../../base/collections.ts';
import { obstaclesIn, readDiskFile, writeDiskFile } from '../../ledger/disk.ts';
import { replay } from '../../ledger/merge.ts';
import { diskModeOf } from '../../ledger/work/file-work.ts';
import { sameBlob } from '../../ledger/work/tokens.ts';
import { type Blob, INDEX, inCommit, type Stored, store, storedFiles } from '../../repo/blobs.ts';
import { statOf } from '../../repo/checkout.ts';
import { git, records } from '../../repo/git.ts';
import type { Outcome } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import { type Authors, enterChanges } from './authors.ts';
import { type Files, replayedOn, sameStored, stage } from './shared-index.ts';

/** The files that a commit has otherwise than it was asked to. */
function changedByHooks(root: string, parent: string | null, commit: string, asked: Files): Files {
  const listing = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--no-commit-id', '--root', commit];
  const paths = unique([...asked.keys(), ...records(git(root, listing))]);
  const [before, after] = [inCommit(root, parent, paths), inCommit(root, commit, paths)];
  const wanted = (path: string): Stored | undefined => (asked.has(path) ? asked : before).get(path);
  return new Map(
    paths.filter((path) => !sameStored(wanted(path), after.get(path))).map((path) => [path, after.get(path)]),
  );
}

type Blobs = ReadonlyMap<string, Blob | null | undefined>;

/** Makes a hook's changes in the working tree, as the authors' own. Returns the files in which nothing was in the way. */
function replayOnDisk(authors: Authors, paths: string[], before: Blobs, after: Blobs): string[] {
  const { root } = authors.record.plan;
  observeTree(authors.record, { everywhere: false, paths });
  const taken = paths.filter((path) => {
    const [from, to] = [before.get(path), after.get(path)];
    const now = readDiskFile(`${root}/${path}`);
    const isWritable = !now.unkept && !obstaclesIn(root)(path) && (!!now.mode || !statOf(`${root}/${path}`));
    const content = isWritable ? replay(from?.content ?? null, to?.content ?? null, now.content) : undefined;
    if (content === undefined) return false;
    writeDiskFile(`${root}/${path}`, { content, mode: to ? diskModeOf(to, now.mode) : undefined });
    return true;
  });
  enterChanges(authors, taken, { agent: authors.ids[0] as string, how: 'merge' });
  return taken;
}

/** Some hooks fix a file and then fail. Without the fix, the next try would fail in the same way. */
export function takeHookFixes(authors: Authors, asked: Blobs, fixes: Blobs | undefined): Outcome[] {
  if (!fixes?.size) return [];
  const paths = [...fixes.keys()];
  const taken = replayOnDisk(authors, paths, asked, fixes);
  const left = paths.filter((path) => !taken.includes(path));
  return [
    ...(taken.length ? [{ kind: 'hook-fixed', paths: taken } as const] : []),
    ...(left.length ? [{ kind: 'hook-fix-conflicts', paths: left } as const] : []),
  ];
}

export async function takeHookChanges(
  authors: Authors,
  parent: string | null,
  commit: string,
  asked: { files: Files; blobs: Map<string, Blob | null> },
): Promise<Outcome[]> {
  const { root } = authors.record.plan;
  const changed = changedByHooks(root, parent, commit, asked.files);
  const paths = [...changed.keys()];
  if (!paths.length) return [];
  const [before, after] = [storedFiles(root, parent, paths), storedFiles(root, commit, paths)];
  const origins = new Map(paths.map((path) => [path, (asked.blobs.has(path) ? asked.blobs : before).get(path)]));
  const taken = replayOnDisk(authors, paths, origins, after);
  // What others have staged in these files stays staged.
  const staged = storedFiles(root, INDEX, paths);
  for (const path of paths) {
    const blob = replayedOn(staged.get(path), origins.get(path), after.get(path));
    if (blob && !sameBlob(blob, after.get(path) ?? null)) changed.set(path, store(root, path, blob));
  }
  const left = paths.filter((path) => !taken.includes(path));
  return [
    ...(taken.length ? [{ kind: 'hook-changed', paths: taken } as const] : []),
    ...(left.length ? [{ kind: 'hook-change-conflicts', paths: left } as const] : []),
    ...((await stage(root, changed)) ? [{ kind: 'index-behind', paths } as const] : []),
  ];
}
