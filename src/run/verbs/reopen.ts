import { code } from '../../base/quote.ts';
import { isVersion, readEntries } from '../../ledger/entries.ts';
import { withLock } from '../../repo/lock.ts';
import { advance, beginTurns, describeAdvance } from '../advance.ts';
import { type RunOptions, type RunResult, refused, silent, succeeded } from '../result.ts';
import { orderOf } from '../state/order.ts';
import { observeTree } from '../state/recording.ts';
import { atWork, claimsOf, loadRun, type Member, openRun, type Run, record, requireMember } from '../state/run.ts';
import { isUnworked, worktreeIsGone } from '../worktrees/branches.ts';
import { sharedPath } from './grant.ts';

/** Sends back those who were readied after an agent and have not begun, as what they start from will change. */
function recall(run: Run, agents: Member[]): string[] {
  record(run, ...agents.map(({ id }) => ({ type: 'waiting' as const, agent: id })));
  return agents.map(({ id }) => `${code(id)} had not begun, and waits for it again.`);
}

function handBack(run: Run, agent: Member): RunResult {
  const { id, turn } = agent;
  const release = { type: 'released', agent: id } as const;
  if ((turn.state === 'ready' && !worktreeIsGone(agent)) || turn.state === 'waiting') {
    record(run, release);
    return succeeded(`${code(id)} is still ${turn.state}; a replacement can now join as it.`);
  }
  const order = orderOf(run);
  const idle = atWork(run).filter((other) => !other.turn.seen && order.before(id, other.id) && isUnworked(run, other));
  if (agent.worktree || !turn.began) {
    record(run, release, { type: 'waiting', agent: id });
    return succeeded(`Reopened ${code(id)}.`, ...recall(run, idle));
  }

  const meets = (other: Member): string | undefined =>
    sharedPath(claimsOf(agent), [...claimsOf(other), ...other.reads]) ?? sharedPath(agent.reads, claimsOf(other));
  const rivals = atWork(run).filter((other) => !other.worktree && meets(other) !== undefined);
  observeTree(run);
  const authors = new Set(
    readEntries(run.ledger)
      .filter(isVersion)
      .flatMap(({ by, owners = [] }) => by?.agent ?? owners),
  );
  const busy = rivals.find((other) => other.turn.seen || authors.has(other.id) || !order.before(id, other.id));
  if (busy) {
    return refused(
      `${code(id)} cannot be reopened while ${code(busy.id)} is at work on ${code(meets(busy) ?? '')}. Wait for it, or end its turn with ${code(`${run.plan.command} run done ${busy.id} --failed`)}.`,
    );
  }
  record(run, release);
  const recalled = recall(run, [...rivals, ...idle]);
  beginTurns(run, [agent], true);
  return succeeded(`Reopened ${code(id)}; it has its claim again.`, ...recalled);
}

/** Hands an agent's claim back, for a correction, a replacement, or another try at its setup. */
export async function reopen(id: string, { cwd = '.', progress = silent }: RunOptions = {}): Promise<RunResult> {
  const { dir } = openRun(cwd);
  const { ok, lines } = await withLock(dir, 'turns', () => {
    const run = loadRun(dir);
    return handBack(run, requireMember(run, id));
  });
  const advanced = await advance(dir, progress);
  return { ok: ok && !advanced.failed.length, lines: [...lines, ...describeAdvance(advanced)] };
}
