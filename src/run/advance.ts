import { groupBy, once } from '../base/collections.ts';
import { code } from '../base/quote.ts';
import { list } from '../base/words.ts';
import { enter } from '../ledger/entries.ts';
import { worktreeIncludes } from '../repo/history.ts';
import { unlessLocked, withLock } from '../repo/lock.ts';
import type { Progress } from '../repo/run-command.ts';
import { dueAgents, orderOf } from './state/order.ts';
import { observeTree } from './state/recording.ts';
import { loadRun, type Member, type Run, record } from './state/run.ts';
import { isUnworked, unmergedTip } from './worktrees/branches.ts';
import { prepareWorktree } from './worktrees/prepare.ts';
import { startCommit } from './worktrees/start-commit.ts';

export interface Advance {
  run: Run;
  readied: string[];
  failed: string[];
  /** Agents whose predecessors have finished and who still cannot start, each with the reason. */
  blocked: Map<string, string>;
}

function predecessorsIn(run: Run): (agent: Member) => Member[] {
  const order = once(() => orderOf(run));
  return (agent) => (agent.step ? run.agents.filter((other) => order().before(other.id, agent.id)) : []);
}

/** Starts the turns of agents in the shared tree, from a record of the tree as it is now. */
export function beginTurns(run: Run, agents: Member[], observed = false): void {
  if (!agents.length) return;
  if (!observed) observeTree(run);
  enter(
    run.ledger,
    agents.map(({ id }) => ({ type: 'turn', agent: id })),
  );
  record(run, ...agents.map(({ id }) => ({ type: 'ready' as const, agent: id })));
}

function readySharedAgents(run: Run, result: Advance, observed: boolean): void {
  const predecessors = predecessorsIn(run);
  const unmerged = once(
    () => new Set(run.agents.filter((other) => other.turn.state === 'done' && unmergedTip(run, other))),
  );
  const due = dueAgents(run).filter(({ worktree }) => !worktree);
  for (const agent of run.agents.some(({ worktree }) => worktree) ? due : []) {
    const missing = predecessors(agent)
      .filter((other) => unmerged().has(other))
      .map(({ id }) => code(id));
    if (missing.length)
      result.blocked.set(
        agent.id,
        `the shared tree lacks the work of ${list(missing)}. Merge it with ${code(`${run.plan.command} run integrate`)}.`,
      );
  }
  const free = due.filter(({ id }) => !result.blocked.has(id));
  beginTurns(run, free, observed);
  result.readied.push(...free.map(({ id }) => id));
}

function readyIsolatedAgents(dir: string, result: Advance, progress: Progress): void {
  const run = loadRun(dir);
  const predecessors = predecessorsIn(run);
  const included = once(() => worktreeIncludes(run.plan.root));
  for (const agent of dueAgents(run).filter(({ worktree }) => worktree)) {
    const { worktree } = agent.turn;
    // One that has committed here comes back to its tree as it left it.
    const start =
      worktree?.made && !isUnworked(run, agent)
        ? { commit: worktree.start }
        : startCommit(run, agent, predecessors(agent));
    if ('blocked' in start) {
      result.blocked.set(agent.id, start.blocked);
      continue;
    }
    const why = prepareWorktree(run, agent, start.commit, included, progress);
    record(run, why ? { type: 'failed', agent: agent.id, why } : { type: 'ready', agent: agent.id });
    result[why ? 'failed' : 'readied'].push(agent.id);
  }
}

/**
 * Readies every agent whose time has come. Each command that could have brought that about calls this, so a kill
 * between the two leaves nobody waiting. `observed` says that the tree has only just been recorded.
 */
export async function advance(dir: string, progress: Progress, observed = false): Promise<Advance> {
  const result: Advance = { run: loadRun(dir), readied: [], failed: [], blocked: new Map() };
  const due = dueAgents(result.run);
  if (!due.length) return result;
  if (due.some(({ worktree }) => !worktree))
    await withLock(dir, 'turns', () => readySharedAgents(loadRun(dir), result, observed));
  // Worktrees are made one at a time, and nothing else waits for their setup.
  if (due.some(({ worktree }) => worktree))
    await unlessLocked(dir, 'worktrees', async () => readyIsolatedAgents(dir, result, progress));
  return { ...result, run: loadRun(dir) };
}

export function describeAdvance({ run, readied, failed, blocked }: Advance): string[] {
  const reasons = groupBy(blocked, ([, why]) => why);
  return [
    ...(readied.length ? [`Ready now: ${list(readied.map(code), 20)}.`] : []),
    ...run.agents
      .filter(({ id }) => failed.includes(id))
      .map(
        ({ id, turn }) =>
          `${code(id)} cannot start: ${turn.why}\nTry again with ${code(`${run.plan.command} run reopen ${id}`)}.`,
      ),
    ...[...reasons].map(([why, agents]) => `${list(agents.map(([id]) => code(id)))} cannot start yet: ${why}`),
  ];
}
