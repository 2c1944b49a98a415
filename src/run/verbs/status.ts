import { setTimeout as pause } from 'node:timers/promises';
import { unique } from '../../base/collections.ts';
import { errorCode } from '../../base/errors.ts';
import { type Checkout, checkoutsOf, findCheckout, requireCheckout, statOf } from '../../repo/checkout.ts';
import type { Progress } from '../../repo/run-command.ts';
import { type Advance, advance } from '../advance.ts';
import { Ledgers } from '../agents/ledgers.ts';
import { ledgerNow, presenceOf } from '../agents/record.ts';
import { rewriteStoppedBriefs } from '../current-briefs.ts';
import { hasStopped } from '../guard/crew.ts';
import { type RunOptions, silent } from '../outcomes/result.ts';
import { findRunDir, openRun, type Run } from '../state/run.ts';
import { blockedGrants, describeClone, describeRun, type RunStatus } from '../status.ts';

export interface StatusOptions extends RunOptions {
  /** Returns at the next change of an agent's state, at the next refused grant, or after this many seconds. */
  wait?: number;
}

const POLL_MS = 100;
/** A commit can unblock an agent, and an agent can die, and no event announces either. */
const RETRY_MS = 2000;

/** From inside a sandbox the state can be read and not changed. */
const isReadOnly = (error: unknown): boolean => errorCode(error) === 'EROFS';

async function statusOfRun(first: Run, cwd: string, progress: Progress, deadline: number): Promise<RunStatus> {
  const { dir, store } = first;
  const presence = presenceOf(requireCheckout(first.plan.root));
  const look = (): Promise<Pick<Advance, 'run' | 'blocked'>> =>
    advance(store, progress).catch((error) =>
      isReadOnly(error) ? { run: store.load(), blocked: new Map() } : Promise.reject(error),
    );
  // That an agent has begun to work is nothing to wake its dispatcher for.
  const states = ({ agents }: Run): string => {
    const now = presenceOf(requireCheckout(first.plan.root));
    return agents.map((agent) => `${agent.id} ${agent.turn.state} ${hasStopped(agent, now)}`).join();
  };
  const logSize = (): unknown => statOf(`${dir}/turns.log`)?.size;
  const before = states(first);
  const refusals = (run: Run): string[] =>
    blockedGrants(run).map(({ agent, paths, since }) => `${agent} ${since} ${paths}`);
  const known = new Set(refusals(first));
  const isAsBefore = (run: Run): boolean => states(run) === before && refusals(run).every((one) => known.has(one));
  let [size, now, looked] = [logSize(), await look(), Date.now()];
  const unfinished = first.agents.some(
    (agent) => (agent.turn.state === 'ready' && !hasStopped(agent, presence)) || agent.turn.state === 'waiting',
  );
  while (unfinished && Date.now() < deadline && isAsBefore(now.run)) {
    await pause(Math.min(POLL_MS, deadline - Date.now()));
    if (!statOf(dir)) openRun(cwd);
    if (logSize() !== size || Date.now() - looked > RETRY_MS)
      [size, now, looked] = [logSize(), await look(), Date.now()];
  }
  rewriteStoppedBriefs(now.run, presenceOf(requireCheckout(first.plan.root)));
  return describeRun(now.run, now.blocked, presenceOf(requireCheckout(first.plan.root)));
}

async function statusOfClone(checkout: Checkout, deadline: number): Promise<RunStatus> {
  const live = (): string =>
    presenceOf(checkout)
      .live()
      .map(({ id }) => id)
      .sort()
      .join();
  for (const before = live(); before && Date.now() < deadline && live() === before; )
    await pause(Math.min(POLL_MS, deadline - Date.now()));
  const presence = presenceOf(checkout);
  const checkouts = unique([checkout.root, ...checkoutsOf(checkout)]).flatMap(
    (root) => (statOf(root) && findCheckout(root)) || [],
  );
  const ledgers = checkouts.flatMap((one) => {
    try {
      return ledgerNow(one, presence) ?? [];
    } catch (error) {
      if (!isReadOnly(error)) throw error;
      return new Ledgers().existing(one) ?? [];
    }
  });
  return describeClone(checkout.root, ledgers, presence);
}

/** Who is working and on what, who waits on whom, and what was refused. With no run open: the agents of the clone. */
export async function runStatus({ cwd = '.', progress = silent, wait = 0 }: StatusOptions = {}): Promise<RunStatus> {
  const deadline = Date.now() + wait * 1000;
  return findRunDir(cwd)
    ? statusOfRun(openRun(cwd), cwd, progress, deadline)
    : statusOfClone(requireCheckout(cwd), deadline);
}
