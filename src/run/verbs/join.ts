import { unique } from '../../base/collections.ts';
import { spellGlob } from '../../base/globs/glob.ts';
import { ANONYMOUS } from '../../ledger/entries.ts';
import { readWatch } from '../../ledger/watch.ts';
import { claimsOf } from '../../plan/frozen.ts';
import { type RunOptions, type RunResult, succeeded } from '../outcomes/result.ts';
import { openRun, record, requireMember, treeOf } from '../state/run.ts';

/** Tells an agent where it stands. It is the guard, seeing this call, that binds the caller to the id. */
export function join(id: string, { cwd = '.' }: RunOptions = {}): RunResult {
  const run = openRun(cwd);
  const agent = requireMember(run, id);
  const { state, seen, caller, worker } = agent.turn;
  const isGuarded =
    !!(caller ?? worker) ||
    (seen && !!agent.worktree) ||
    readWatch(run.ledger).hooked.some((one) => one === agent.id || one === ANONYMOUS);
  try {
    if (!seen) record(run, { type: 'seen', agent: agent.id });
  } catch {
    // A sandbox may keep .git read-only; the guard runs outside it.
  }
  const claims = unique(claimsOf(agent).map(({ glob }) => spellGlob(glob)));
  return succeeded(
    run,
    { kind: 'joined', agent: agent.id, state, dir: treeOf(run, agent), claims },
    ...(isGuarded ? [] : [{ kind: 'unguarded' } as const]),
    ...(Object.keys(agent.env).length ? [{ kind: 'environment', env: agent.env } as const] : []),
    { kind: 'brief', agent: agent.id, file: `${run.dir}/briefs/${agent.id}.md` },
  );
}
