import { isVersion, readEntries } from '../../ledger/entries.ts';
import { conflictsOf, type Overlap } from '../../ownership/conflicts/conflict.ts';
import { findOverlaps } from '../../ownership/conflicts/overlaps.ts';
import { orderAgents } from '../../ownership/order.ts';
import { type Member, manifestOf } from '../../plan/frozen.ts';
import { companyIn, ownershipAmong } from '../../plan/thaw.ts';
import { openRepo } from '../../repo/git-repo.ts';
import { withLock } from '../../repo/lock.ts';
import { advance, beginTurns, followedBy } from '../advance.ts';
import { rewriteBriefs } from '../current-briefs.ts';
import { declined, type Outcome, type RunOptions, type RunResult, silent, succeeded } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import { atWork, openRun, type Run, record, requireMember } from '../state/run.ts';
import { isUnworked, worktreeIsGone } from '../worktrees/branches.ts';

/** Sends back those who were readied after an agent and have not begun, as what they start from will change. */
function recall(run: Run, agents: Member[]): Outcome[] {
  record(run, ...agents.map(({ id }) => ({ type: 'waiting' as const, agent: id })));
  return agents.map(({ id }) => ({ kind: 'recalled', agent: id }));
}

/** Those at work whom an agent would meet if it had its turn again, each with the paths. */
async function rivalsOf(run: Run, { id }: Member): Promise<Map<Member, string[]>> {
  const ownership = ownershipAmong(companyIn(run, await openRepo(run.plan.root)));
  const returning = Object.assign(ownership.owner(id), { state: 'ready' });
  const overlaps = conflictsOf(
    findOverlaps(ownership, ({ holder }) => holder === id),
    'sweep',
    'write',
    'read',
  );
  const meet = (other: Member, { kind, agents }: Overlap): boolean =>
    agents.some((one) => one.id === other.id) &&
    (kind !== 'read' || agents[0] === returning || agents[0]?.id === other.id);
  const pathsWith = (other: Member): string[] =>
    overlaps.flatMap((overlap) => (meet(other, overlap) ? overlap.paths : []));
  return new Map(
    atWork(run)
      .map((other) => [other, pathsWith(other)] as const)
      .filter(([, paths]) => paths.length),
  );
}

async function handBack(run: Run, agent: Member): Promise<RunResult> {
  const { id, turn } = agent;
  const release = { type: 'released', agent: id } as const;
  if ((turn.state === 'ready' && !worktreeIsGone(agent)) || turn.state === 'waiting') {
    // With no hook, what the last agent left has not been recorded yet.
    if (turn.state === 'ready' && !agent.worktree) observeTree(run);
    rewriteBriefs(run, [agent]);
    record(run, release);
    return succeeded(run, { kind: 'vacated', agent: id, state: turn.state });
  }
  const order = orderAgents(run.agents);
  const idle = atWork(run).filter((other) => !other.turn.seen && order.before(agent, other) && isUnworked(run, other));
  if (agent.worktree || !turn.began) {
    record(run, release, { type: 'waiting', agent: id });
    return succeeded(run, { kind: 'reopened', agent: id, ready: false }, ...recall(run, idle));
  }
  const rivals = await rivalsOf(run, agent);
  observeTree(run);
  const authors = new Set(
    readEntries(run.ledger)
      .filter(isVersion)
      .flatMap(({ by, owners = [] }) => by?.agent ?? owners),
  );
  const busy = [...rivals.keys()].find(
    (other) => other.turn.seen || authors.has(other.id) || !order.before(agent, other),
  );
  if (busy) return declined(run, { kind: 'claim-in-use', agent: id, holder: busy.id, paths: rivals.get(busy) ?? [] });
  // One that nobody has started gives its place up, or those who wait would take every place that comes free.
  const leaving = new Set([...rivals.keys(), ...idle]);
  const seated = atWork(run).filter((other) => other.plan === agent.plan && !leaving.has(other));
  const short = Math.max(0, seated.length + 1 - (manifestOf(run.plan, agent).concurrency ?? Infinity));
  const isUnstarted = (other: Member): boolean =>
    !other.turn.seen &&
    !authors.has(other.id) &&
    (!other.worktree || isUnworked(run, other)) &&
    !run.spawns.some((one) => one.agent === other.id);
  const displaced = short ? seated.filter(isUnstarted).slice(-short) : [];
  if (displaced.length < short)
    return declined(run, { kind: 'places-taken', agent: id, agents: seated.map((other) => other.id) });
  record(run, release);
  const recalled = recall(run, [...leaving, ...displaced]);
  beginTurns(run, [agent], true);
  return succeeded(run, { kind: 'reopened', agent: id, ready: true }, ...recalled);
}

/** Hands an agent's claim back, for a correction, a replacement, or another try at its setup. */
export async function reopen(id: string, { cwd = '.', progress = silent }: RunOptions = {}): Promise<RunResult> {
  const { dir, store } = openRun(cwd);
  const result = await withLock(dir, 'turns', () => {
    const run = store.load();
    return handBack(run, requireMember(run, id));
  });
  const advanced = await advance(store, progress);
  return followedBy({ ...result, ok: result.ok && !advanced.failed.size }, advanced);
}
