import { ToolError } from '../../base/errors.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { worktreesDir } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { list } from '../../base/words.ts';
import { changedBetween, commitOf, currentBranch, gitToTheEnd } from '../../repo/git.ts';
import { unlessLocked } from '../../repo/lock.ts';
import type { Progress } from '../../repo/run-command.ts';
import { advance, describeAdvance } from '../advance.ts';
import { type RunOptions, type RunResult, refused, silent } from '../result.ts';
import { orderOf } from '../state/order.ts';
import { observeTree } from '../state/recording.ts';
import { atWork, claimsOf, loadRun, type Member, openRun, type Run, record, requireMember } from '../state/run.ts';
import { unmergedTip } from '../worktrees/branches.ts';
import { discardWorktree } from '../worktrees/create.ts';
import { FAST_FORWARD } from '../worktrees/prepare.ts';
import { removeIfEmpty } from '../worktrees/remove.ts';
import { enterScratch, leaveToPerson, mergeAndGate } from '../worktrees/scratch-merge.ts';
import { adopt, asOurs, holdingsOf } from '../worktrees/unsaved.ts';

/** Moves the main checkout to a commit that passed the gates. Returns why it could not, if so. */
async function fastForward(run: Run, agent: Member, from: string, to: string): Promise<string | undefined> {
  const { root } = run.plan;
  if (commitOf(root, 'HEAD') !== from || currentBranch(root) !== run.plan.branch)
    return `passes the gates, but HEAD moved in ${root} while they ran. Integrate again.`;
  const paths = changedBetween(root, from, to);
  const busy = atWork(loadRun(run.dir)).find(
    (other) => !other.worktree && paths.some((path) => anyHolds([...claimsOf(other), ...other.reads], path)),
  );
  if (busy)
    return `passes the gates, but would change files under ${code(busy.id)}. Integrate again when that agent has finished.`;
  observeTree(run);
  const complaint = await gitToTheEnd(root, ['merge', ...FAST_FORWARD, to]);
  if (complaint !== undefined)
    return `passes the gates, but git will not bring it into ${root}:\n${complaint
      .replace(/^/gm, '    ')
      .replace(/ or stash them/, '')}`;
  record(run, { type: 'landed', agent: agent.id, on: from });
  observeTree(run, { paths, by: { agent: agent.id, how: 'merge' } });
  return undefined;
}

async function mergeInTurn(run: Run, agents: Member[], progress: Progress): Promise<RunResult> {
  const { root, branch } = run.plan;
  const lines: string[] = [];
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
      const merge = (): string | undefined => mergeAndGate(run, agent, scratch.dir, [head, tip], progress);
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
      return refused(
        ...lines,
        `${code(agent.id)} ${trouble}`,
        `${branch ?? 'HEAD'} has ${lines.length ? 'only the work above' : 'not changed'}.`,
      );
    }
    lines.push(`Merged ${code(agent.id)} into ${branch ?? 'HEAD'}${run.plan.gates.length ? '; the gates pass' : ''}.`);
  }
  dropSpare();
  return { ok: true, lines };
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

  const result = await unlessLocked(opened.dir, 'integrate', async (): Promise<RunResult> => {
    const run = loadRun(opened.dir);
    const order = orderOf(run);
    const named = ids.map((id) => requireMember(run, id));
    const unfit = named.find(({ worktree, turn }) => !worktree || turn.state !== 'done');
    if (unfit)
      return refused(
        `${code(unfit.id)} ${unfit.worktree ? 'has not finished' : 'works in the shared tree, and has no branch'}.`,
      );
    // A branch holds its predecessors' commits, so they go through the gates first.
    const wanted = run.agents.filter(
      (agent) =>
        agent.worktree && (!ids.length || named.some((one) => one === agent || order.before(agent.id, one.id))),
    );
    const unfinished = wanted.filter(({ turn }) => turn.state !== 'done');
    const done = wanted.filter(({ turn }) => turn.state === 'done');
    const held = done.filter(
      (agent) => unfinished.some(({ id }) => order.before(id, agent.id)) && unmergedTip(run, agent),
    );
    const finished = done.filter((agent) => !held.includes(agent)).sort((a, b) => a.step - b.step);
    const { ok, lines } = await mergeInTurn(run, finished, progress);
    const leftOut = (why: string, agents: Member[]): string[] =>
      agents.length
        ? [
            `${why}, and so left out: ${list(
              agents.map(({ id }) => code(id)),
              12,
            )}.`,
          ]
        : [];
    const idle = lines.length ? [] : ['No finished branch has anything to merge.'];
    return {
      ok,
      lines: [...lines, ...idle, ...leftOut('Not finished', unfinished), ...leftOut('Built on unfinished work', held)],
    };
  });
  if (!result) throw new ToolError('another `run integrate` is at work.');
  return { ok: result.ok, lines: [...result.lines, ...describeAdvance(await advance(opened.dir, progress))] };
}
