import { sortedUnique } from '../../base/collections.ts';
import { ToolError } from '../../base/errors.ts';
import { readDiskFile } from '../../ledger/disk.ts';
import { gitModeOf } from '../../ledger/work/file-work.ts';
import { sameBlob } from '../../ledger/work/tokens.ts';
import { changesBy, type FileWork, workOf } from '../../ledger/work/work.ts';
import type { Member } from '../../plan/frozen.ts';
import { type Blob, storedFiles } from '../../repo/blobs.ts';
import { statOf } from '../../repo/checkout.ts';
import { commitOf } from '../../repo/git.ts';
import { type FileChange, patchOf } from '../../repo/patch.ts';
import { type Outcome, type RunOptions, type RunResult, resultOf } from '../outcomes/result.ts';
import type { Recorded } from '../state/run.ts';
import { findAuthors, shownId } from '../work/authors.ts';
import { doubtfulFiles, entanglement, GROUND, opaqueFiles } from '../work/obstacles.ts';
import { changedInWorktree, tipOf } from '../worktrees/branches.ts';
import { uncommittedIn } from '../worktrees/unsaved.ts';
export interface WorkOptions extends RunOptions {
  /** With no run open: the command that starts lint-briefs, for advice. */
  command?: string;
}

/** `ok` is false if a file had to be left out. */
export interface DiffResult extends RunResult {
  /** For `git apply`. */
  patch: Buffer;
  paths: string[];
}

/** All that differs in an agent's worktree, or on its branch, from where that started. */
function changesApart(record: Recorded, agent: Member): FileChange[] {
  const [dir, paths] = [agent.worktree?.dir as string, sortedUnique(changedInWorktree(record, agent))];
  const [before, atTip] = [agent.turn.worktree?.start, tipOf(record, agent)].map((commit) =>
    storedFiles(record.plan.root, commit ?? null, paths),
  );
  const uncommitted = new Set(statOf(`${dir}/.git`) ? uncommittedIn(dir) : []);
  const onDisk = (path: string): Blob | null => {
    const { content, mode, unkept } = readDiskFile(`${dir}/${path}`);
    if (unkept) throw new ToolError(`${path} cannot be shown: ${unkept}.`);
    return content && { content, mode: gitModeOf(mode) };
  };
  return paths.map((path) => ({
    path,
    before: before?.get(path) ?? null,
    after: uncommitted.has(path) ? onDisk(path) : (atTip?.get(path) ?? null),
  }));
}

function changeIn({ path, shares }: FileWork, ids: string[]): FileChange[] {
  const own = changesBy(shares, ids);
  if (!own.length) return [];
  const all = shares.withGround(own);
  const ground = all.filter(({ author }) => !ids.includes(author));
  const [before, after] = [ground.length ? shares.withGround(ground) : [], all].map((some) => shares.cutWith(some));
  return [{ path, before: before?.blob ?? null, after: after?.blob ?? null }];
}

/** A patch of the uncommitted lines of one agent or several, and of nobody else's. */
export function diffWork(typed: string | string[], { cwd = '.', command }: WorkOptions = {}): DiffResult {
  const authors = findAuthors([typed].flat(), cwd, command, { onlyToShow: true });
  const { record, chronicle, ids, apart } = authors;
  const head = commitOf(record.plan.root, 'HEAD') ?? null;
  const work = workOf(chronicle, head, ids);
  const parts = [
    work.files.flatMap((file) => changeIn(file, ids)),
    ...apart.map((one) => changesApart(record, one)),
  ].map((changes) => changes.filter(({ before, after }) => !sameBlob(before, after)));
  const paths = sortedUnique(parts.flat().map(({ path }) => path));
  const tangle = entanglement(work, authors, head, GROUND);
  const outcomes: Outcome[] = [
    ...(paths.length || work.opaque.length ? [] : [{ kind: 'no-work', agents: ids.map(shownId) } as const]),
    ...(tangle ? [{ kind: 'diff-rests', ...tangle } as const] : []),
    ...opaqueFiles(work, authors),
    ...doubtfulFiles(work, authors),
  ];
  const patch = Buffer.concat(parts.map(patchOf));
  return { ...resultOf(!work.opaque.length, outcomes, record.plan.command), patch, paths };
}
