import { ToolError } from '../../base/errors.ts';
import { worktreesDir } from '../../base/paths.ts';
import { orderAgents } from '../../ownership/order.ts';
import { type Member, manifestOf, ownershipOf } from '../../plan/frozen.ts';
import { changedBetween, changedFiles, commitOf, currentBranch, gitToTheEnd } from '../../repo/git.ts';
import { unlessLocked } from '../../repo/lock.ts';
import type { Progress } from '../../repo/run-command.ts';
import { advance, followedBy } from '../advance.ts';
import {
  declined,
  type Outcome,
  type RunOptions,
  type RunResult,
  resultOf,
  silent,
  succeeded,
} from '../outcomes/result.ts';
import type { MergeTrouble } from '../outcomes/worktrees.ts';
import { observeTree } from '../state/recording.ts';
import { openRun, type Run, record, requireMember } from '../state/run.ts';
import { unmergedTip } from '../worktrees/branches.ts';
import { discardWorktree } from '../worktrees/create.ts';
import { FAST_FORWARD } from '../worktrees/prepare.ts';
import { removeIfEmpty } from '../worktrees/remove.ts';
import { enterScratch, leaveToPerson, mergeAndGate } from '../worktrees/scratch-merge.ts';
import { adopt, asOurs, holdingsOf } from '../worktrees/unsaved.ts';

/** Moves the main checkout to a commit that passed the gates. Returns why it could not, if so. */
async function fastForward(run: Run, agent: Member, from: string, to: string): Promise<MergeTrouble | undefined> {
  const { root } = run.plan;
  if (commitOf(root, 'HEAD') !== from || currentBranch(root) !== run.plan.branch) return { kind: 'head-moved', root };
  const paths = changedBetween(root, from, to);
  const busy = ownershipOf(run.store.load())
    .holdersOf(paths)
    .find(({ isolation }) => isolation === 'shared');
  if (busy) return { kind: 'files-in-use', holder: busy.id };
  observeTree(run);
  const output = await gitToTheEnd(root, ['merge', ...FAST_FORWARD, to]);
  if (output !== undefined) {
    // Git's own advice for these is to stash them.
    const inTheWay = changedFiles(root).filter((path) => paths.includes(path));
    return inTheWay.length
      ? { kind: 'would-overwrite', root, paths: inTheWay }
      : { kind: 'fast-forward-failed', root, output };
  }
  record(run, { type: 'landed', agent: agent.id, on: from });
  observeTree(run, { paths, by: { agent: agent.id, how: 'merge' } });
  return undefined;
}

async function mergeInTurn(run: Run, agents: Member[], progress: Progress): Promise<RunResult> {
  const { root, branch } = run.plan;
  const target = branch ?? 'HEAD';
  const merged: Outcome[] = [];
  let spare: string | undefined;
  const dropSpare = (): void => {
    const user = run.agents.find(({ turn }) => spare && turn.merge?.dir === spare);
    if (spare) discardWorktree(root, spare);
    if (user) record(run, { type: 'merging', agent: user.id, merge: null });
    removeIfEmpty(worktreesDir(root));
  };
  for (const agent of agents) {
    const tip = unmergedTip(run, agent);
    if (!tip) continue;
    const head = commitOf(root, 'HEAD') as string;
    const handedOver = agent.turn.merge?.stoppedAt;
    progress(`${agent.id}: merging ${agent.worktree?.branch}`);
    const scratch = enterScratch(run, agent, head, spare);
    if ('dir' in scratch && scratch.dir === spare) spare = undefined;
    let trouble = 'stopped' in scratch ? scratch.stopped : undefined;
    if ('dir' in scratch) {
      // Asked before the gates write anything: has the person left ignored files of their own there?
      const theirs = handedOver && (await holdingsOf(scratch.dir, root)).ignored.length;
      const merge = (): MergeTrouble | undefined => mergeAndGate(run, agent, scratch.dir, [head, tip], progress);
      trouble = handedOver ? asOurs(scratch.dir, merge) : merge();
      trouble ??= await fastForward(run, agent, head, commitOf(scratch.dir, 'HEAD') as string);
      if (trouble && !handedOver) adopt(scratch.dir);
      if (trouble) leaveToPerson(run, agent, scratch.dir);
      else if (!theirs) {
        dropSpare();
        spare = scratch.dir;
        record(run, { type: 'merging', agent: agent.id, merge: { dir: spare, from: head } });
      }
    }
    if (trouble) {
      dropSpare();
      return declined(
        run,
        ...merged,
        { kind: 'not-merged', agent: agent.id, trouble },
        { kind: 'target-stands', target, moved: merged.length > 0 },
      );
    }
    merged.push({ kind: 'merged', agent: agent.id, target, gated: manifestOf(run.plan, agent).gates.length > 0 });
  }
  dropSpare();
  return succeeded(run, ...merged);
}

async function mergeFinished(run: Run, ids: string[], progress: Progress): Promise<RunResult> {
  const order = orderAgents(run.agents);
  const named = ids.map((id) => requireMember(run, id));
  const unfit = named.find(({ worktree, turn }) => !worktree || turn.state !== 'done');
  if (unfit) return declined(run, { kind: unfit.worktree ? 'not-finished' : 'no-branch', agent: unfit.id });
  // A branch holds its predecessors' commits, so they go through the gates first.
  const wanted = run.agents.filter(
    (agent) => agent.worktree && (!ids.length || named.some((one) => one === agent || order.before(agent, one))),
  );
  const unfinished = wanted.filter(({ turn }) => turn.state !== 'done');
  const done = wanted.filter(({ turn }) => turn.state === 'done');
  const held = done.filter(
    (agent) => unfinished.some((other) => order.before(other, agent)) && unmergedTip(run, agent),
  );
  const mergeable = done.filter((agent) => !held.includes(agent)).sort((a, b) => a.step - b.step);
  const { ok, outcomes } = await mergeInTurn(run, mergeable, progress);
  const leftOut = (agents: Member[], finished: boolean): Outcome[] =>
    agents.length ? [{ kind: 'left-out', agents: agents.map(({ id }) => id), finished }] : [];
  const did: Outcome[] = outcomes.length ? outcomes : [{ kind: 'nothing-to-merge' }];
  return resultOf(ok, [...did, ...leftOut(unfinished, false), ...leftOut(held, true)], run.plan.command);
}

/** Merges finished branches one at a time. The target only ever moves to a commit that has passed the gates. */
export async function integrate(
  ids: string[] = [],
  { cwd = '.', progress = silent }: RunOptions = {},
): Promise<RunResult> {
  const opened = openRun(cwd);
  const { root, branch } = opened.plan;
  const now = currentBranch(root);
  if (now !== branch)
    throw new ToolError(
      `the run started on ${branch ?? 'a detached HEAD'}, and ${root} is now on ${now ?? 'a detached HEAD'}. Switch back first.`,
    );

  const result = await unlessLocked(opened.dir, 'integrate', () => mergeFinished(opened.store.load(), ids, progress));
  if (!result) throw new ToolError('another `run integrate` is at work.');
  return followedBy(result, await advance(opened.store, progress));
}
