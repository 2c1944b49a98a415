import { assignments } from '../briefs/setting.ts';
import { spellGlob } from '../claims/glob.ts';
import { ToolError } from '../core/errors.ts';
import { code } from '../core/quote.ts';
import { list } from '../core/words.ts';
import { readActivity } from '../state/activity.ts';
import { baselineOf } from '../state/baseline.ts';
import { claimsOf, openRun, record, requireMember, treeOf } from '../state/run.ts';
import { isPlaceholder } from '../state/snapshots.ts';
import { repositoryPath } from './paths.ts';
import { type RunOptions, type RunResult, succeeded } from './result.ts';

/** Tells an agent where it stands. It is the guard, seeing this call, that binds the caller to the id. */
export function join(id: string, { cwd = '.' }: RunOptions = {}): RunResult {
  const run = openRun(cwd);
  const agent = requireMember(run, id);
  const { state, seen } = agent.turn;
  try {
    if (!seen) record(run, { type: 'seen', agent: agent.id });
  } catch {
    // A sandbox may keep .git read-only; the guard runs outside it.
  }
  const claims = [...new Set(claimsOf(agent).map(({ glob }) => code(spellGlob(glob))))];
  const standing = {
    ready: `Work in ${treeOf(run, agent)}. You may change ${claims.length ? list(claims, 8) : 'nothing'}.`,
    waiting: `It is not your turn yet. Change nothing until ${code(`${run.plan.command} run status --wait`)} shows you ready.`,
    done: 'Your turn is over; change nothing.',
    failed: 'Your turn has been ended; change nothing.',
  }[state];
  const env = Object.keys(agent.env).length ? [`Yours alone: ${assignments(agent.env)}`] : [];
  return succeeded(`You are ${code(agent.id)}. ${standing}`, ...env, `Your brief is ${run.dir}/briefs/${agent.id}.md.`);
}

/** A file as it was when an agent's turn began. */
export function showBaseline(id: string, typed: string, { cwd = '.' }: RunOptions = {}): Buffer {
  const run = openRun(cwd, { orEnded: true });
  const agent = requireMember(run, id);
  const path = repositoryPath(run, typed, cwd);
  const content = baselineOf(run, agent, readActivity(run))(path);
  if (!content) throw new ToolError(`there was no file ${path} when the turn of ${agent.id} began.`);
  if (isPlaceholder(content)) throw new ToolError(`${path} is too large to have been kept.`);
  return content;
}
