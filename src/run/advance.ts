import { once } from '../base/collections.ts';
import { enter } from '../ledger/entries.ts';
import { orderAgents } from '../ownership/order.ts';
import { type Member, manifestOf } from '../plan/frozen.ts';
import { worktreeIncludes } from '../repo/history.ts';
import { unlessLocked, withLock } from '../repo/lock.ts';
import type { Progress } from '../repo/run-command.ts';
import { rewriteBriefs } from './current-briefs.ts';
import { type Outcome, type RunResult, resultOf } from './outcomes/result.ts';
import { type Obstacle, wordObstacle } from './outcomes/turns.ts';
import { verbsOf } from './outcomes/verb.ts';
import { dueAgents, freePlaces } from './state/order.ts';
import { observeTree } from './state/recording.ts';
import { type Run, record } from './state/run.ts';
import type { RunStore } from './state/store.ts';
import { isUnworked, unmergedTip } from './worktrees/branches.ts';
import { prepareWorktree } from './worktrees/prepare.ts';
import { startCommit } from './worktrees/start-commit.ts';

export interface Advance {
  run: Run;
  readied: string[];
  failed: Map<string, Obstacle>;
  /** Agents whose predecessors have finished and who still cannot start. */
  blocked: Map<string, Obstacle>;
}

function predecessorsIn(run: Run): (agent: Member) => Member[] {
  const order = once(() => orderAgents(run.agents));
  return (agent) => (agent.step ? run.agents.filter((other) => order().before(other, agent)) : []);
}

/** Starts the turns of agents in the shared tree, from a record of the tree as it is now. */
export function beginTurns(run: Run, agents: Member[], observed = false): void {
  if (!agents.length) return;
  if (!observed) observeTree(run);
  rewriteBriefs(run, agents);
  enter(
    run.ledger,
    agents.map(({ id }) => ({ type: 'turn', agent: id })),
  );
  record(run, ...agents.map(({ id }) => ({ type: 'ready' as const, agent: id })));
}

const noPlace = ({ plan }: Run, agent: Member): Obstacle => ({
  kind: 'no-place',
  concurrency: manifestOf(plan, agent).concurrency ?? 0,
});

/** Readies an agent whose worktree is prepared, unless another has taken the last place meanwhile. */
async function takePlace(run: Run, agent: Member): Promise<boolean> {
  function take(now: Run): boolean {
    const isFree = freePlaces(now, agent) > 0;
    if (isFree) record(run, { type: 'ready', agent: agent.id });
    return isFree;
  }
  return manifestOf(run.plan, agent).concurrency ? withLock(run.dir, 'turns', () => take(run.store.load())) : take(run);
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
      .map(({ id }) => id);
    if (missing.length) result.blocked.set(agent.id, { kind: 'unmerged-work', agents: missing });
  }
  const startable = due.filter(({ id }) => !result.blocked.has(id));
  const free = [...Map.groupBy(startable, ({ plan }) => plan).values()].flatMap((agents) =>
    agents.slice(0, Math.max(0, freePlaces(run, agents[0] as Member))),
  );
  for (const agent of startable.filter((one) => !free.includes(one))) result.blocked.set(agent.id, noPlace(run, agent));
  beginTurns(run, free, observed);
  result.readied.push(...free.map(({ id }) => id));
}

async function readyIsolatedAgents(run: Run, result: Advance, progress: Progress): Promise<void> {
  const predecessors = predecessorsIn(run);
  const included = once(() => worktreeIncludes(run.plan.root));
  for (const agent of dueAgents(run).filter(({ worktree }) => worktree)) {
    if (freePlaces(run, agent) < 1) {
      result.blocked.set(agent.id, noPlace(run, agent));
      continue;
    }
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
    const obstacle = prepareWorktree(run, agent, start.commit, included, progress);
    if (!obstacle) rewriteBriefs(run, [agent]);
    if (obstacle) {
      record(run, { type: 'failed', agent: agent.id, why: wordObstacle(obstacle, verbsOf(run.plan.command)) });
      result.failed.set(agent.id, obstacle);
    } else if (await takePlace(run, agent)) result.readied.push(agent.id);
    else result.blocked.set(agent.id, noPlace(run, agent));
  }
}

/**
 * Readies every agent whose time has come. Each command that could have brought that about calls this, so a kill
 * between the two leaves nobody waiting. `observed` says that the tree has only just been recorded.
 */
export async function advance(store: RunStore, progress: Progress, observed = false): Promise<Advance> {
  const { dir } = store;
  const result: Advance = { run: store.load(), readied: [], failed: new Map(), blocked: new Map() };
  const due = dueAgents(result.run);
  if (!due.length) return result;
  if (due.some(({ worktree }) => !worktree))
    await withLock(dir, 'turns', () => readySharedAgents(store.load(), result, observed));
  // Worktrees are made one at a time, and nothing else waits for their setup.
  if (due.some(({ worktree }) => worktree))
    await unlessLocked(dir, 'worktrees', () => readyIsolatedAgents(store.load(), result, progress));
  return { ...result, run: store.load() };
}

function outcomesOf({ readied, failed, blocked }: Advance): Outcome[] {
  const alike = [...Map.groupBy(blocked, ([, obstacle]) => JSON.stringify(obstacle)).values()];
  return [
    ...(readied.length ? [{ kind: 'ready', agents: readied } as const] : []),
    ...[...failed].map(([agent, obstacle]): Outcome => ({ kind: 'cannot-start', agent, obstacle })),
    ...alike.map(
      (group): Outcome => ({ kind: 'blocked', agents: group.map(([id]) => id), obstacle: group[0]?.[1] as Obstacle }),
    ),
  ];
}

/** A verb's result, followed by the turns that it set off. */
export const followedBy = ({ ok, outcomes }: RunResult, advanced: Advance): RunResult =>
  resultOf(ok, [...outcomes, ...outcomesOf(advanced)], advanced.run.plan.command);
