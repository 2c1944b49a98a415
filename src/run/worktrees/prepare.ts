import { mkdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeError, ToolError } from '../../base/errors.ts';
import type { ShellFailure } from '../../base/shell-failure.ts';
import { type Member, manifestOf } from '../../plan/frozen.ts';
import { requireCheckout, statOf } from '../../repo/checkout.ts';
import { commitOf, git, sharedSettings } from '../../repo/git.ts';
import type { Progress } from '../../repo/run-command.ts';
import type { Obstacle } from '../outcomes/turns.ts';
import { type Run, record } from '../state/run.ts';
import { isUnworked, tipOf, worktreeIsGone } from './branches.ts';
import { addWorktree, copyFiles, discardWorktree, runSetup } from './create.ts';
import { adopt, asOurs } from './unsaved.ts';

export const LOCK_REASON = 'lint-briefs run';

/** The defaults would overwrite ignored files, and `merge.autoStash` would stash the user's edits. */
export const FAST_FORWARD = ['--quiet', '--ff-only', '--no-overwrite-ignore', '--no-autostash'];

/** A kill may have left the worktree half made. Its agent was never ready, so nothing of anyone's is in it. */
function clearHalfMade(root: string, { dir, branch }: { dir: string; branch: string }, start: string): void {
  const ref = `refs/heads/${branch}`;
  if ((commitOf(root, ref) ?? start) !== start)
    throw new ToolError(`the branch ${branch} has commits that this run did not make.`);
  discardWorktree(root, dir);
  rmSync(`${requireCheckout(root).commonDir}/${ref}.lock`, { force: true });
  git(root, ['update-ref', '-d', ref]);
}

function copyIncluded(root: string, dir: string, paths: string[]): void {
  copyFiles(root, dir, paths);
  // A hook that ran at the checkout may have written files too.
  const hook = git(dir, ['rev-parse', '--git-path', 'hooks/post-checkout']).trim();
  if (paths.length || statOf(resolve(dir, hook))) adopt(dir, { copies: paths });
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
  copyIncluded(root, place.dir, included());
  record(run, { type: 'made', agent: agent.id });
}

function remake(run: Run, agent: Member, commit: string, included: () => string[]): void {
  const { root } = run.plan;
  const { dir, branch } = agent.worktree as { dir: string; branch: string };
  const lock = `${LOCK_REASON}: ${agent.id}`;
  discardWorktree(root, dir);
  if (commitOf(root, `refs/heads/${branch}`))
    git(root, ['worktree', 'add', '--quiet', '--lock', '--reason', lock, dir, branch]);
  else addWorktree(root, { dir, branch, commit, lock });
  copyIncluded(root, dir, included());
}

/** Runs the plan's `setup`, and notes the shared git settings that it writes, as husky does. */
export function setUp(
  run: Run,
  agent: Member,
  dir: string,
  env: Record<string, string>,
  progress: Progress,
): ShellFailure | undefined {
  const [{ root }, { setup }] = [run.plan, manifestOf(run.plan, agent)];
  const settings = (): string[] => (setup.length ? sharedSettings(root) : []);
  const before = settings();
  const log = `${run.dir}/output/setup-${agent.id}.log`;
  const failure = runSetup(dir, { label: agent.id, commands: setup, env, log }, progress);
  // One that points into this worktree will dangle, and is left for the audit to report.
  const entries = settings().filter((entry) => !before.includes(entry) && !entry.includes(dir));
  if (entries.length) record(run, { type: 'configured', agent: agent.id, entries });
  return failure;
}

/** Makes an agent's worktree, or takes up where an earlier attempt stopped. Returns why it failed, if it did. */
export function prepareWorktree(
  run: Run,
  agent: Member,
  commit: string,
  included: () => string[],
  progress: Progress,
): Obstacle | undefined {
  const dir = agent.worktree?.dir as string;
  const { worktree: earlier, began } = agent.turn;
  const gone = worktreeIsGone(agent);
  try {
    if (!earlier?.made || gone) {
      progress(`${agent.id}: making ${dir}`);
      (gone ? remake : make)(run, agent, commit, included);
    }
    const behind = earlier?.made && isUnworked(run, agent) && tipOf(run, agent) !== commit;
    if (behind) {
      record(run, { type: 'moved', agent: agent.id, start: commit });
      git(dir, ['merge', ...FAST_FORWARD, commit]);
    } else if (began && !gone && !earlier?.unfit) return undefined;
  } catch (error) {
    return { kind: 'worktree-failed', error: describeError(error) };
  }
  if (agent.env.TMPDIR) mkdirSync(agent.env.TMPDIR, { recursive: true, mode: 0o700 });
  const failure = manifestOf(run.plan, agent).setup.length
    ? asOurs(dir, () => setUp(run, agent, dir, agent.env, progress))
    : undefined;
  return failure && { kind: 'setup-failed', ...failure };
}
