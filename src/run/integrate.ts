import { anyHolds } from '../claims/glob.ts';
import { ToolError } from '../core/errors.ts';
import { worktreesDir } from '../core/paths.ts';
import { code } from '../core/quote.ts';
import { list } from '../core/words.ts';
import { changedBetween, commitOf, currentBranch, tryGit } from '../repo/git.ts';
import type { Progress } from '../repo/shell.ts';
import { latestVersions } from '../state/activity.ts';
import { unlessLocked } from '../state/lock.ts';
import { observe, observeTree } from '../state/observe.ts';
import { orderOf } from '../state/order.ts';
import { atWork, claimsOf, loadRun, type Member, openRun, type Run, record, requireMember } from '../state/run.ts';
import { unmergedTip } from '../worktrees/branches.ts';
import { discardWorktree } from '../worktrees/create.ts';
import { reasonToKeep, removeIfEmpty } from '../worktrees/remove.ts';
import { enterScratch, leaveToPerson, mergeAndGate } from '../worktrees/scratch-merge.ts';
import { advance, describeAdvance } from './advance.ts';
import { type RunOptions, type RunResult, refused, silent } from './result.ts';

/** Moves the main checkout to a commit that passed the gates. Returns why it could not, if so. */
function fastForward(run: Run, agent: Member, from: string, to: string): string | undefined {
  const { root } = run.plan;
  const paths = changedBetween(root, from, to);
  const busy = atWork(loadRun(run.dir)).find(
    (other) => !other.worktree && paths.some((path) => anyHolds([...claimsOf(other), ...other.reads], path)),
  );
  if (busy)
    return `passes the gates, but would change files under ${code(busy.id)}. Integrate again when that agent has finished.`;
  const latest = latestVersions(observeTree(run));
  // The defaults would overwrite ignored files, and `merge.autoStash` would stash the user's edits.
  const { status, stdout, stderr } = tryGit(root, [
    'merge',
    '--quiet',
    '--ff-only',
    '--no-overwrite-ignore',
    '--no-autostash',
    to,
  ]);
  if (status)
    return `passes the gates, but git will not bring it into ${root}:\n${(stderr || stdout)
      .trim()
      .replace(/^/gm, '    ')
      .replace(/ or stash them/, '')}`;
  observe(
    run,
    paths,
    (path) => latest.get(path),
    () => ({ by: agent.id }),
  );
  return undefined;
}

async function mergeInTurn(run: Run, agents: Member[], progress: Progress): Promise<RunResult> {
  const { root, branch } = run.plan;
  const lines: string[] = [];
  let spare: string | undefined;
  const dropSpare = (): void => {
    if (spare) discardWorktree(root, spare);
    removeIfEmpty(worktreesDir(root));
  };
  for (const agent of agents) {
    const tip = unmergedTip(run, agent);
    if (!tip) continue;
    const head = commitOf(root, 'HEAD') as string;
    const handedOver = agent.turn.merge?.stoppedAt;
    progress(`${agent.id}: merging ${agent.worktree?.branch}`);
    const scratch = await enterScratch(run, agent, head, spare);
    if ('dir' in scratch && scratch.dir === spare) spare = undefined;
    let trouble = 'stopped' in scratch ? scratch.stopped : undefined;
    if ('dir' in scratch) {
      // Asked before the gates write anything: has the person left ignored files of their own there?
      const theirs =
        handedOver && (await reasonToKeep(root, { dir: scratch.dir, since: handedOver }))?.startsWith('ignored');
      trouble = mergeAndGate(run, agent, scratch.dir, [head, tip], progress);
      trouble ??= fastForward(run, agent, head, commitOf(scratch.dir, 'HEAD') as string);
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
    // A scratch worktree belongs to one agent at a time.
    for (const other of agents.filter((one) => one !== agent && one.turn.merge?.dir === spare))
      record(run, { type: 'merging', agent: other.id, merge: null });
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
    const finished = wanted.filter(({ turn }) => turn.state === 'done').sort((a, b) => a.step - b.step);
    const { ok, lines } = await mergeInTurn(run, finished, progress);
    const unfinished = wanted.filter((agent) => !finished.includes(agent)).map(({ id }) => code(id));
    const idle = lines.length ? [] : ['No finished branch has anything to merge.'];
    return {
      ok,
      lines: [
        ...lines,
        ...idle,
        ...(unfinished.length ? [`Not finished, and so left out: ${list(unfinished, 12)}.`] : []),
      ],
    };
  });
  if (!result) throw new ToolError('another `run integrate` is at work.');
  return { ok: result.ok, lines: [...result.lines, ...describeAdvance(await advance(opened.dir, progress))] };
}
