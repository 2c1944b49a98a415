import { sortedUnique } from '../../base/collections.ts';
import { errorCode, ToolError } from '../../base/errors.ts';
import { anyHolds, anyReaches } from '../../base/globs/glob.ts';
import { type Member, workplacesOf } from '../../plan/frozen.ts';
import type { Handover } from '../../plan/turns.ts';
import { statOf } from '../../repo/checkout.ts';
import { changedFiles, commitOf } from '../../repo/git.ts';
import { openRepo } from '../../repo/git-repo.ts';
import { withLock } from '../../repo/lock.ts';
import { advance, followedBy } from '../advance.ts';
import { grepBack } from '../audit/grep-back.ts';
import { declined, type Outcome, type RunOptions, type RunResult, silent, succeeded } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import { openRun, type Run, record, requireMember, treeOf } from '../state/run.ts';
import { changedInWorktree, tipOf } from '../worktrees/branches.ts';
import { uncommittedIn } from '../worktrees/unsaved.ts';
import { repositoryPath } from './typed-paths.ts';

export interface DoneOptions extends RunOptions {
  /** The files that the agent says it changed. */
  changed?: string[];
  note?: string;
  /** Ends the turn whatever is wrong with it. */
  force?: boolean;
  /** Ends the turn without readying those who wait for it. */
  failed?: boolean;
}

/** What keeps an agent's turn from ending. */
function shortfalls({ id: agent, worktree, turn }: Member, { grepBack: sweeps }: Handover): Outcome[] {
  if (turn.state === 'waiting' || turn.why) return [{ kind: 'not-begun', agent }];
  const uncommitted = worktree && statOf(`${worktree.dir}/.git`) ? uncommittedIn(worktree.dir) : [];
  const possible: (Outcome & { paths: string[] })[] = [
    ...sweeps.flatMap(({ find, left, hidden, unread = [] }) => [
      { kind: 'old-text-left' as const, agent, find, paths: left, hidden },
      { kind: 'sweep-unread' as const, agent, find, paths: unread },
    ]),
    { kind: 'uncommitted', agent, paths: uncommitted },
  ];
  return possible.filter(({ paths }) => paths.length);
}

function reportedPaths(run: Run, typed: string[], cwd: string): string[] {
  const paths = typed
    .flatMap((text) => (statOf(`${run.plan.root}/${text}`) ? text : text.split(/\s*[,\n]\s*/)))
    .filter((text) => text.trim() && text !== 'none');
  return paths.map((path) => repositoryPath(run, path, cwd));
}

/** Where git has the agent's work, for those who take it into another tree. */
function standingInGit(run: Run, agent: Member): Pick<Handover, 'commit' | 'uncommitted'> {
  if (agent.worktree) return { commit: tipOf(run, agent) };
  if (!run.agents.some(({ worktree }) => worktree)) return {};
  const { root } = run.plan;
  const claims = workplacesOf(agent);
  return { commit: commitOf(root, 'HEAD'), uncommitted: changedFiles(root).filter((path) => anyReaches(claims, path)) };
}

async function endTurn(
  run: Run,
  agent: Member,
  { cwd = '.', changed, note, force, failed }: DoneOptions,
): Promise<RunResult> {
  const tree = treeOf(run, agent);
  const earlier = agent.turn.handover;
  const reported = changed && [...new Set([...(earlier?.changed ?? []), ...reportedPaths(run, changed, cwd)])];
  const handover: Handover = {
    changed: reported ?? earlier?.changed,
    note: [...new Set([earlier?.note, note].filter(Boolean))].join('\n') || undefined,
    grepBack: agent.sweeps.length && statOf(tree) ? grepBack(agent, await openRepo(tree)) : [],
    ...standingInGit(run, agent),
  };
  // Recorded even if the turn goes on, so that the audit knows of the work.
  if (!agent.worktree) observeTree(run);
  const problems = force || failed || agent.turn.state === 'done' ? [] : shortfalls(agent, handover);
  if (problems.length) return declined(run, ...problems);

  record(run, { type: failed ? 'failed' : 'done', agent: agent.id, handover });
  const sweeps = handover.grepBack.map((one): Outcome => ({ kind: 'grep-back', ...one }));
  // In its own worktree it may have formatted everything.
  const strayed = agent.worktree
    ? sortedUnique(changedInWorktree(run, agent)).filter((path) => !anyHolds(workplacesOf(agent), path))
    : [];
  const outside: Outcome[] = strayed.length ? [{ kind: 'changed-outside-claim', agent: agent.id, paths: strayed }] : [];
  return succeeded(run, ...sweeps, ...outside, { kind: failed ? 'failed' : 'done', agent: agent.id });
}

/** Ends an agent's turn and its claim, and readies those who were waiting for it. */
export async function finishTurn(id: string, options: DoneOptions = {}): Promise<RunResult> {
  const { dir, store } = openRun(options.cwd ?? '.');
  const result = await withLock(dir, 'turns', () => {
    const run = store.load();
    return endTurn(run, requireMember(run, id), options);
  }).catch((error) => {
    if (errorCode(error) !== 'EROFS' && errorCode(error) !== 'EPERM') throw error;
    throw new ToolError(
      `${dir} cannot be written from here, as happens in a sandbox. Give your report to the dispatcher, who can run this for you.`,
    );
  });
  return result.ok ? followedBy(result, await advance(store, options.progress ?? silent)) : result;
}
