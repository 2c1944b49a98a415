// What a run, or a spell of unplanned work, came to.

import { addTo } from '../base/collections.ts';
import type { Finding } from '../base/finding.ts';
import { type Entry, isComingOrGoing, readEntries } from '../ledger/entries.ts';
import { requireCheckout } from '../repo/checkout.ts';
import { lintRun } from '../rules/lint.ts';
import { presenceOf } from './agents/record.ts';
import { gatherEvidence } from './audit/evidence.ts';
import { observeTree } from './state/recording.ts';
import type { Recorded, Run } from './state/run.ts';
import { type AgentStatus, describeRun, type RunStatus } from './status.ts';

export interface AgentReport extends Pick<AgentStatus, 'id' | 'state' | 'changed' | 'task' | 'note' | 'branch'> {
  /** When it was at work. Each is an ISO time. */
  spells: { from: string; to: string }[];
}

export interface RunReport {
  root: string;
  /** Empty for work that had no manifest. */
  plans: string[];
  startedAt: string;
  /** When the run ended, or else now. */
  until: string;
  agents: AgentReport[];
  refused: RunStatus['refused'];
  /** The audit's, without the gates. */
  findings: Finding[];
}

const timeOf = (ms: number): string => new Date(ms).toISOString();

/** An agent is ready long before somebody starts it, so a spell begins with its first call, where that is known. */
function spellsIn(entries: readonly Entry[], startedAt: number, until: number): Map<string, AgentReport['spells']> {
  const spells = new Map<string, AgentReport['spells']>();
  const open = new Map<string, { from: number; hasCalled?: boolean }>();
  function close(agent: string, to: number): void {
    const from = open.get(agent)?.from;
    if (from !== undefined) addTo(spells, agent, { from: timeOf(from), to: timeOf(Math.max(from, to)) });
    open.delete(agent);
  }
  let clock = startedAt;
  for (const entry of entries) {
    clock = ('at' in entry && entry.at) || clock;
    if (entry.type === 'left') close(entry.agent, clock);
    else if (isComingOrGoing(entry) && !open.has(entry.agent))
      open.set(entry.agent, { from: clock, hasCalled: entry.type === 'arrived' });
    else if (entry.type === 'hooked' && open.get(entry.agent)?.hasCalled === false)
      open.set(entry.agent, { from: clock, hasCalled: true });
  }
  for (const agent of [...open.keys()]) close(agent, until);
  return spells;
}

export async function reportOn(record: Recorded, status: RunStatus): Promise<RunReport> {
  const findings = await lintRun({ ...(await gatherEvidence(record)), failedGates: [] });
  const [{ root, startedAt }, until] = [record.plan, Date.now()];
  const spells = spellsIn(readEntries(record.ledger), startedAt, until);
  const agents = [...status.agents, ...status.others].map(({ id, state, changed, task, note, branch }) => ({
    id,
    state,
    task: task ?? record.agents.find((agent) => agent.id === id)?.task,
    changed,
    note,
    branch,
    spells: spells.get(id) ?? [],
  }));
  const { plans, refused } = status;
  return { root, plans, startedAt: timeOf(startedAt), until: timeOf(until), agents, refused, findings };
}

export async function reportOnRun(run: Run): Promise<RunReport> {
  observeTree(run);
  // The agents of plans that have ended did their part too.
  const whole = { ...run, agents: [...run.agents, ...run.retired] };
  const status = describeRun(whole, new Map(), presenceOf(requireCheckout(run.plan.root)));
  return reportOn(run, status);
}

/** In the directory of a run, from its end on. */
export const reportFile = ({ dir }: Recorded): string => `${dir}/report.json`;
