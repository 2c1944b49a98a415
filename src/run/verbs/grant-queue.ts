// What becomes of a refused grant: it is put on record, and may wait its turn.

import { setTimeout as pause } from 'node:timers/promises';
import { unique } from '../../base/collections.ts';
import { type PathSet, spellGlob } from '../../base/globs/glob.ts';
import { commonPath } from '../../base/globs/intersect.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { stampOf } from '../../ledger/disk.ts';
import { shareTree } from '../../ownership/owner.ts';
import { type Member, ownershipOf } from '../../plan/frozen.ts';
import type { Want } from '../../plan/turns.ts';
import { statOf } from '../../repo/checkout.ts';
import { identify } from '../../repo/processes.ts';
import type { AfterRefusal } from '../outcomes/claims.ts';
import { declined, type Outcome, type RunResult } from '../outcomes/result.ts';
import { circlesIn } from '../state/circles.ts';
import { openRun, type Run, record } from '../state/run.ts';
import { holdersIn, openWants } from '../state/wants.ts';

/** A grant that others stand in the way of. */
export interface Denial extends Pick<Want, 'claims' | 'contested'> {
  outcome: Extract<Outcome, { kind: 'grant-collides' | 'grant-behind' | 'grant-reserved' }>;
  agents: string[];
}

export interface Waiting {
  seconds: number;
  until: number;
  /** Those that it was last found to be waiting for. */
  holders?: string;
}

/** A place in the queue. `stamp` is of the run's files as they were when it was taken. */
interface Ticket {
  want: Want;
  until: number;
  stamp: string;
}

const POLL_MS = 100;
/** One who is ahead in the queue can die, and no event announces that. */
const RETRY_MS = 1000;
const MOST_CONTESTED = 200;

const spelt = (claims: readonly PathSet[]): string[] => unique(claims.map(({ glob }) => spellGlob(glob)));
const earlierWant = ({ turn }: Member, claims: readonly PathSet[]): Want | undefined =>
  turn.wants.find(({ paths }) => `${paths}` === `${spelt(claims)}`);
const stampOfRun = ({ dir }: Run): string => `${stampOf(`${dir}/turns.log`)} ${stampOf(`${dir}/plan.json`)}`;

/** Those who queued earlier for some of the same files. One that is still blocked on other files holds nobody up. */
export function aheadInQueue(
  run: Run,
  agent: Member,
  claims: readonly PathSet[],
): { agents: string[]; paths: string[] } | undefined {
  const since = earlierWant(agent, claims)?.at ?? Infinity;
  const ownership = ownershipOf(run);
  const self = ownership.owner(agent.id);
  const ahead = openWants(run).flatMap(({ agent: id, want, holders, queued }) => {
    const other = ownership.owner(id);
    const isFirst = queued && !holders.size && want.at < since;
    if (!isFirst || !shareTree(self, other) || !ownership.concurrent(self, other)) return [];
    return want.claims
      .flatMap((theirs) => claims.flatMap((own) => commonPath(own, theirs) ?? []))
      .map((path) => ({ id, path }));
  });
  return ahead.length
    ? { agents: unique(ahead.map(({ id }) => id)), paths: unique(ahead.map(({ path }) => path)) }
    : undefined;
}

function wantOf(run: Run, agent: Member, { outcome, claims, contested: all, agents }: Denial): Want {
  const contested = unique(all).slice(0, MOST_CONTESTED);
  const holders = holdersIn(run)(agent, { contested, rivals: [] });
  // One who is ahead in the queue is about to hold the files.
  const rivals = outcome.kind === 'grant-behind' ? [] : unique(agents).filter((id) => !holders.has(id));
  return { paths: spelt(claims), claims, contested, rivals, at: earlierWant(agent, claims)?.at ?? Date.now() };
}

/** Records a refusal. Returns the answer for the agent, or else its place in the queue. */
export function noteDenial(run: Run, agent: Member, denial: Denial, waiting?: Waiting): RunResult | Ticket {
  const { id } = agent;
  const [want, holders] = [wantOf(run, agent, denial), unique(denial.agents)];
  const note = (latest: Want): void => {
    if (JSON.stringify(latest) !== JSON.stringify(earlierWant(agent, want.claims)))
      record(run, { type: 'wanted', agent: id, want: latest });
  };
  const refuse = (next: AfterRefusal): RunResult => {
    note(want);
    return declined(run, { ...denial.outcome, next });
  };
  if (holders.includes(DISPATCHER)) return refuse({ kind: 'leave-it' });

  const until = waiting && Date.now() < waiting.until ? waiting.until : undefined;
  note(until ? { ...want, waiter: { process: identify(process.pid), until } } : want);
  // It is for the agent that closes a circle to give way, and not for one that was waiting before.
  const circle = waiting?.holders === `${holders}` ? undefined : circlesIn(run)(id);
  if (circle) return refuse({ kind: 'wait-in-circle', agent: id, circle });
  const fields = { agent: id, paths: want.paths, holders };
  if (!waiting) return refuse({ kind: 'may-wait', ...fields });
  if (!until) return refuse({ kind: 'wait-timed-out', ...fields, seconds: waiting.seconds });
  waiting.holders = `${holders}`;
  return { want, until, stamp: stampOfRun(run) };
}

/** Returns once the run has changed, nobody is seen to hold the files, or the time is up. */
export async function untilWorthAsking(
  run: Run,
  id: string,
  { want, until, stamp }: Ticket,
  cwd: string,
): Promise<void> {
  const isFree = (): boolean =>
    openWants(run.store.load()).some((open) => open.agent === id && open.want.at === want.at && !open.holders.size);
  for (let looked = Date.now(); Date.now() < until && stampOfRun(run) === stamp; ) {
    await pause(Math.min(POLL_MS, until - Date.now()));
    // Throws if the run has ended.
    if (!statOf(run.dir)) openRun(cwd);
    if (Date.now() - looked < RETRY_MS) continue;
    if (isFree()) return;
    looked = Date.now();
  }
}
