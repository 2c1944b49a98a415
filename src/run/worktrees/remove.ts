import { renameSync, rmdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { describeError } from '../../base/errors.ts';
import { worktreesDir } from '../../base/paths.ts';
import type { Member } from '../../plan/frozen.ts';
import { isWorktreeOf, requireCheckout, statOf } from '../../repo/checkout.ts';
import { git, tryGit } from '../../repo/git.ts';
import type { ReasonToKeep } from '../outcomes/worktrees.ts';
import type { Run } from '../state/run.ts';
import { abandonedCommit, droppedFiles } from './branches.ts';
import { discardWorktree } from './create.ts';
import { holdingsOf } from './unsaved.ts';

export interface Clearance {
  what: 'worktree' | 'branch';
  name: string;
  /** Why it was kept; undefined if it was removed. */
  kept?: ReasonToKeep;
}

interface Removable {
  dir: string;
  agent?: Member;
}

const IN_PROGRESS = ['rebase-merge', 'rebase-apply', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'modules'];

/** Why removing a worktree would lose something, if it would. */
async function reasonToKeep(run: Run, { dir, agent }: Removable): Promise<ReasonToKeep | undefined> {
  const { root } = run.plan;
  if (!isWorktreeOf(requireCheckout(root).commonDir, dir)) return { kind: 'not-ours' };
  if (agent && droppedFiles(run, agent).length)
    return { kind: 'handed-in-commit', agent: agent.id, commit: agent.turn.handover?.commit ?? '' };
  const abandoned = agent && agent.turn.state !== 'failed' && abandonedCommit(run, agent, dir);
  if (abandoned) return { kind: 'abandoned-commit', commit: abandoned.commit };
  const { head, branch, changed, ignored } = await holdingsOf(dir, root);
  if (changed.length) return { kind: 'uncommitted-changes', paths: changed };
  if (ignored.length) return { kind: 'hidden-files', paths: ignored };
  const pending = IN_PROGRESS.find((name) => statOf(`${requireCheckout(dir).gitDir}/${name}`));
  if (pending) return { kind: pending === 'modules' ? 'submodules' : 'unfinished-merge' };
  if (!branch && head && git(root, ['rev-list', '-1', head, '--not', '--branches', '--tags', '--remotes']))
    return { kind: 'detached-commits' };
  return agent?.turn.state === 'ready' && agent.turn.seen ? { kind: 'at-work', agent: agent.id } : undefined;
}

/** Moves a worktree aside in one step before deleting it, so that a kill leaves it whole or plainly rubbish. */
async function clear(run: Run, candidate: Removable): Promise<Clearance> {
  const { root, id } = run.plan;
  const { dir } = candidate;
  const what = { what: 'worktree', name: dir } as const;
  try {
    const kept = statOf(dir) && (await reasonToKeep(run, candidate));
    if (kept) {
      tryGit(root, ['worktree', 'unlock', dir]);
      return { ...what, kept };
    }
    const rubbish = `${dir}.removed-${id}`;
    if (statOf(dir)) renameSync(dir, rubbish);
    discardWorktree(root, dir);
    await rm(rubbish, { recursive: true, force: true });
    return what;
  } catch (error) {
    return { ...what, kept: { kind: 'removal-failed', error: describeError(error) } };
  }
}

/** Deletes those of the run's branches whose commits some other ref reaches. */
function clearBranches(root: string, branches: string[]): Clearance[] {
  if (!branches.length) return [];
  const refs = git(root, [
    'for-each-ref',
    '--format=%(objectname) %(refname:lstrip=2) %(worktreepath)',
    ...branches.map((name) => `refs/heads/${name}`),
  ]);
  const free = [...refs.matchAll(/^(\S+) (\S+) $/gm)].map(([, tip = '', name = '']) => ({ tip, name }));
  const surviving = ['--not', ...free.map(({ name }) => `--exclude=${name}`), '--branches', '--tags', '--remotes'];
  const unreached = new Set(
    free.length ? git(root, ['rev-list', ...free.map(({ tip }) => tip), ...surviving]).split('\n') : [],
  );
  const merged = free.filter(({ tip }) => !unreached.has(tip));
  // Given the old value, git leaves a branch that has just moved.
  if (merged.length)
    git(root, ['update-ref', '--stdin'], {
      input: merged.map(({ tip, name }) => `delete refs/heads/${name} ${tip}\n`).join(''),
    });
  return free.map(({ tip, name }) => ({
    what: 'branch',
    name,
    kept: unreached.has(tip)
      ? { kind: 'unmerged-commits', commits: Number(git(root, ['rev-list', '--count', tip, ...surviving])) }
      : undefined,
  }));
}

export function removeIfEmpty(dir: string | undefined): void {
  try {
    if (dir) rmdirSync(dir);
  } catch {
    // It holds something, or is gone already.
  }
}

/** Removes those of some agents' worktrees and branches that hold nothing unsaved. */
export async function clearWorktrees(run: Run, agents: Member[]): Promise<Clearance[]> {
  const { root } = run.plan;
  const members = agents.filter(({ worktree, turn }) => worktree && turn.worktree);
  const pending: Removable[] = [];
  for (const agent of members) {
    const { worktree: tree, merge } = agent.turn;
    const dir = agent.worktree?.dir as string;
    if (tree?.made) pending.push({ dir, agent });
    else discardWorktree(root, dir);
    if (merge?.stoppedAt) pending.push({ dir: merge.dir });
    else if (merge) discardWorktree(root, merge.dir);
  }
  const outcomes = await Promise.all(pending.map((candidate) => clear(run, candidate)));
  removeIfEmpty(worktreesDir(root));
  return [
    ...outcomes,
    ...clearBranches(
      root,
      members.flatMap(({ worktree }) => worktree?.branch ?? []),
    ),
  ];
}
