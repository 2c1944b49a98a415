import { mkdirSync, rmSync } from 'node:fs';
import { describeError, ToolError } from '../core/errors.ts';
import { code } from '../core/quote.ts';
import { clip } from '../core/words.ts';
import { requireCheckout, statOf } from '../repo/checkout.ts';
import { commitOf, git } from '../repo/git.ts';
import { describeOutput, type Progress } from '../repo/shell.ts';
import { type Member, type Run, record } from '../state/run.ts';
import { addWorktree, copyFiles, discardWorktree, runSetup } from './create.ts';
import { settledTime } from './unsaved.ts';

export const LOCK_REASON = 'lint-briefs run';

/** A kill may have left the worktree half made. Its agent was never ready, so nothing of anyone's is in it. */
function clearHalfMade(root: string, { dir, branch }: { dir: string; branch: string }, start: string): void {
  const ref = `refs/heads/${branch}`;
  if ((commitOf(root, ref) ?? start) !== start)
    throw new ToolError(`the branch ${branch} has commits that this run did not make.`);
  discardWorktree(root, dir);
  rmSync(`${requireCheckout(root).commonDir}/${ref}.lock`, { force: true });
  git(root, ['update-ref', '-d', ref]);
}

function make(run: Run, agent: Member, commit: string, included: () => string[]): void {
  const { root } = run.plan;
  const place = agent.worktree as { dir: string; branch: string };
  const earlier = agent.turn.worktree;
  if (earlier) clearHalfMade(root, place, earlier.start);
  else if (statOf(place.dir) || statOf(`${requireCheckout(root).commonDir}/refs/heads/${place.branch}`)) {
    throw new ToolError(
      `${place.dir} or the branch ${place.branch} has been made by someone else. Move it out of the way.`,
    );
  }
  record(run, { type: 'making', agent: agent.id, start: commit });
  addWorktree(root, { ...place, commit, lock: `${LOCK_REASON}: ${agent.id}` });
  copyFiles(root, place.dir, included());
  record(run, { type: 'made', agent: agent.id });
}

/** Makes an agent's worktree, or takes up where an earlier attempt stopped. Returns why it failed, if it did. */
export function prepareWorktree(
  run: Run,
  agent: Member,
  commit: string,
  included: () => string[],
  progress: Progress,
): string | undefined {
  const dir = agent.worktree?.dir as string;
  try {
    if (!agent.turn.worktree?.made) {
      progress(`${agent.id}: making ${dir}`);
      make(run, agent, commit, included);
    }
  } catch (error) {
    return `its worktree could not be made: ${describeError(error)}`;
  }
  if (agent.env.TMPDIR) mkdirSync(agent.env.TMPDIR, { recursive: true, mode: 0o700 });
  const failure = runSetup(
    dir,
    { label: agent.id, commands: run.plan.setup, env: agent.env, log: `${run.dir}/output/setup-${agent.id}.log` },
    progress,
  );
  record(run, { type: 'prepared', agent: agent.id, at: settledTime() });
  return failure && `the setup command ${code(clip(failure.command))} ${failure.how}. ${describeOutput(failure)}`;
}
