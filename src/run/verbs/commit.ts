import { ToolError } from '../../base/errors.ts';
import { clip, list } from '../../base/words.ts';
import { enter } from '../../ledger/entries.ts';
import { runsOf } from '../../ledger/work/file-work.ts';
import type { Cut } from '../../ledger/work/share.ts';
import { sameBlob } from '../../ledger/work/tokens.ts';
import { changesBy, workOf } from '../../ledger/work/work.ts';
import { inCommit, inIndex, store } from '../../repo/blobs.ts';
import { type Checkout, requireCheckout, statOf } from '../../repo/checkout.ts';
import { type CommitReply, type CommitRequest, commitAside } from '../../repo/commit-aside.ts';
import { commitOf, currentBranch, git, tryGit } from '../../repo/git.ts';
import { presenceOf } from '../agents/record.ts';
import { declined, type Outcome, type RunResult, succeeded } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import { type Authors, exclusively, findAuthors, shownId } from '../work/authors.ts';
import { takeHookChanges, takeHookFixes } from '../work/hook-changes.ts';
import { doubtfulFiles, entanglement, GROUND, opaqueFiles } from '../work/obstacles.ts';
import { type Files, indexWith, sameStored, stage } from '../work/shared-index.ts';
import type { WorkOptions } from './diff.ts';
export interface CommitOptions extends WorkOptions {
  /** Default: the agent's task, or its id. */
  message?: string;
  /** Commit there, and leave HEAD and the index alone. A new branch starts at HEAD. */
  branch?: string;
}

/** Where a commit goes. */
interface Target {
  branch: string | null;
  isHere: boolean;
  isNew: boolean;
  parent: string | null;
}

/** What git keeps while each is in progress. A plain commit would conclude it. */
const OPERATIONS = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

const MOST_TRIES = 3;

function targetOf(root: string, named: string | undefined): Target {
  const [current, head] = [currentBranch(root), commitOf(root, 'HEAD') ?? null];
  if (named === undefined || named === current) return { branch: current, isHere: true, isNew: false, parent: head };
  if (named.startsWith('-') || named === 'HEAD' || tryGit(root, ['check-ref-format', `refs/heads/${named}`]).status)
    throw new ToolError(`${JSON.stringify(named)} is no valid name for a branch.`);
  const tip = commitOf(root, `refs/heads/${named}`);
  return { branch: named, isHere: false, isNew: !tip, parent: tip ?? head };
}

function obstacleTo({ root, gitDir }: Checkout, { branch, isHere }: Target): Outcome | undefined {
  const [, operation] = Object.entries(OPERATIONS).find(([name]) => statOf(`${gitDir}/${name}`)) ?? [];
  if (isHere) return operation ? { kind: 'git-busy', operation } : undefined;
  const isInUse = git(root, ['worktree', 'list', '--porcelain']).includes(`\nbranch refs/heads/${branch}\n`);
  return isInUse ? { kind: 'branch-in-use', branch: branch as string } : undefined;
}

function defaultMessage({ record, ids }: Authors): string {
  const presence = presenceOf(requireCheckout(record.plan.root));
  const [id = '', other] = ids;
  const task = [...record.agents, ...record.retired].find((agent) => agent.id === id)?.task ?? presence.known(id)?.task;
  return task && !other ? clip(task).replace(/\.$/, '') : `Work of ${list(ids.map(shownId), 8)}`;
}

/** The index gets the lines first. If we are killed in between, they are merely staged. */
async function publish(checkout: Checkout, target: Target, request: CommitRequest, index: Files): Promise<CommitReply> {
  const { root } = checkout;
  const { ref, parent } = request;
  const present = inIndex(root, [...index.keys()]);
  const complaint = await stage(root, index);
  if (complaint) return { failure: 'refused', said: complaint };
  if (target.isNew && parent) git(root, ['update-ref', ref as string, parent, '']);
  let reply: CommitReply | undefined;
  try {
    reply = commitAside(checkout, request);
    if ('commit' in reply && target.isHere) {
      // On a branch this moves nothing, and only tells this checkout's reflog.
      const args = ['-m', `commit: ${clip(request.message)}`, 'HEAD', reply.commit, ref ? reply.commit : `${parent}`];
      if (tryGit(root, ['update-ref', ...args]).status && !ref) reply = { failure: 'moved', said: '' };
    }
    return reply;
  } finally {
    if (!reply || 'failure' in reply) {
      if (target.isNew && parent) tryGit(root, ['update-ref', '-d', ref as string, parent]);
      const [now, head] = [
        inIndex(root, [...index.keys()]),
        inCommit(root, commitOf(root, 'HEAD') ?? null, [...index.keys()]),
      ];
      // Whatever has been staged anew or committed meanwhile stays.
      const ours = [...index].filter(
        ([path, file]) => sameStored(now.get(path), file) && !sameStored(head.get(path), file),
      );
      await stage(root, new Map(ours.map(([path]) => [path, present.get(path)])));
    }
  }
}

/** Undefined if another commit came first. */
async function attempt(authors: Authors, { message, branch }: CommitOptions): Promise<RunResult | undefined> {
  const { record, chronicle, ids } = authors;
  const checkout = requireCheckout(record.plan.root);
  const [{ root }, agents] = [checkout, ids.map(shownId)];
  const target = targetOf(root, branch);
  const obstacle = obstacleTo(checkout, target);
  if (obstacle) return declined(record, obstacle);
  const { parent, isHere } = target;
  const work = workOf(chronicle, parent, ids);
  const tangle = entanglement(work, authors, parent, GROUND);
  if (tangle) return declined(record, { kind: 'commit-rests', ...tangle });
  if (work.opaque.length) return declined(record, ...opaqueFiles(work, authors));
  const cuts = work.files.flatMap((file) => {
    const cut = file.shares.cutWith(changesBy(file.shares, ids)) as Cut;
    return sameBlob(cut.blob, file.base) ? [] : { ...file, ...cut };
  });
  if (!cuts.length) return declined(record, { kind: 'no-work', agents }, ...doubtfulFiles(work, authors));

  const files: Files = new Map(cuts.map(({ path, blob }) => [path, blob ? store(root, path, blob) : undefined]));
  const ref = target.branch ? `refs/heads/${target.branch}` : undefined;
  const request = { ref, parent, files, message: message ?? defaultMessage(authors) };
  const reply = await publish(
    checkout,
    target,
    request,
    isHere ? indexWith(root, cuts, ids, parent, files) : new Map(),
  );
  const blobs = new Map(cuts.map(({ path, blob }) => [path, blob]));
  if ('failure' in reply) {
    if (reply.failure === 'moved') return undefined;
    return declined(
      record,
      { kind: 'commit-refused', said: reply.said },
      ...takeHookFixes(authors, blobs, reply.fixes),
    );
  }

  enter(
    record.ledger,
    cuts.map(({ path, strands }) => ({ type: 'committed', path, strands: runsOf(strands) })),
  );
  const byHooks = isHere ? await takeHookChanges(authors, parent, reply.commit, { files, blobs }) : [];
  for (const one of isHere ? authors.records : []) observeTree(one, { by: { agent: ids[0] as string, how: 'merge' } });
  return succeeded(
    record,
    { kind: 'committed', agents, commit: reply.commit, branch: target.branch, paths: [...files.keys()] },
    ...byHooks,
    ...doubtfulFiles(work, authors),
  );
}

/** Commits the lines of one agent or several, and nobody else's. The working tree and what others have staged stay. */
export async function commitWork(typed: string | string[], options: CommitOptions = {}): Promise<RunResult> {
  const { cwd = '.', command } = options;
  const find = (): Authors => findAuthors([typed].flat(), cwd, command);
  const first = find();
  return exclusively(first, async () => {
    for (let tries = 0; tries < MOST_TRIES; tries += 1) {
      const result = await attempt(find(), options);
      if (result) return result;
    }
    return declined(first.record, { kind: 'commit-raced' });
  });
}
