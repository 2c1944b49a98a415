import { errorCode, ToolError } from '../../base/errors.ts';
import { anyReaches } from '../../base/globs/glob.ts';
import { code } from '../../base/quote.ts';
import { clip, count, list } from '../../base/words.ts';
import type { Handover } from '../../ownership/turns.ts';
import { statOf } from '../../repo/checkout.ts';
import { changedFiles, commitOf } from '../../repo/git.ts';
import { openRepo } from '../../repo/git-repo.ts';
import { withLock } from '../../repo/lock.ts';
import { advance, describeAdvance } from '../advance.ts';
import { describeHidden } from '../audit/checks/reports.ts';
import { grepBack } from '../audit/grep-back.ts';
import { type RunOptions, type RunResult, refused, silent, succeeded } from '../result.ts';
import { observeTree } from '../state/recording.ts';
import { claimsOf, loadRun, type Member, openRun, type Run, record, requireMember, treeOf } from '../state/run.ts';
import { tipOf } from '../worktrees/branches.ts';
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
function shortfalls(agent: Member, { grepBack: sweeps }: Handover): string[] {
  const { worktree, turn } = agent;
  if (turn.state === 'waiting' || turn.why) return ['its turn has not begun. The dispatcher can skip it with --force.'];
  const uncommitted = worktree && statOf(`${worktree.dir}/.git`) ? uncommittedIn(worktree.dir) : [];
  return [
    ...sweeps.flatMap(({ find, left, hidden, unread = [] }) => [
      ...(left.length
        ? [
            `${code(clip(find))} is still in ${list(left.map(code), 10)}.${describeHidden(hidden)} Finish the sweep, or report why not.`,
          ]
        : []),
      ...(unread.length
        ? [`${list(unread.map(code), 10)} cannot be read, and may still hold ${code(clip(find))}. Report that.`]
        : []),
    ]),
    ...(uncommitted.length
      ? [`its worktree holds uncommitted changes to ${list(uncommitted.map(code), 10)}. Commit or remove them.`]
      : []),
  ];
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
  const claims = claimsOf(agent);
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
  if (problems.length) return refused(...problems.map((problem) => `${code(agent.id)} is not done: ${problem}`));

  record(run, { type: failed ? 'failed' : 'done', agent: agent.id, handover });
  const sweeps = handover.grepBack.map(
    ({ find, left, replaced }) =>
      `Grep-back: ${code(clip(find))} is left in ${count(left.length, 'file')}; the new text is in ${replaced}.`,
  );
  return succeeded(
    ...sweeps,
    `${code(agent.id)} ${failed ? 'has failed. Those who come after it keep waiting' : 'is done'}.`,
  );
}

/** Ends an agent's turn and its claim, and readies those who were waiting for it. */
export async function finishTurn(id: string, options: DoneOptions = {}): Promise<RunResult> {
  const { dir } = openRun(options.cwd ?? '.');
  const result = await withLock(dir, 'turns', () => {
    const run = loadRun(dir);
    return endTurn(run, requireMember(run, id), options);
  }).catch((error) => {
    if (errorCode(error) !== 'EROFS' && errorCode(error) !== 'EPERM') throw error;
    throw new ToolError(
      `${dir} cannot be written from here, as happens in a sandbox. Give your report to the dispatcher, who can run this for you.`,
    );
  });
  if (result.ok) result.lines.push(...describeAdvance(await advance(dir, options.progress ?? silent)));
  return result;
}
