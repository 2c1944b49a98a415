import { spellGlob } from '../../base/globs/glob.ts';
import { code } from '../../base/quote.ts';
import { list } from '../../base/words.ts';
import { assignments } from '../../briefs/setting.ts';
import { type RunOptions, type RunResult, succeeded } from '../result.ts';
import { claimsOf, openRun, record, requireMember, treeOf } from '../state/run.ts';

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
