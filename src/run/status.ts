// Where a run, or a clone with none, stands.

import { addTo, once, sortedUnique, uniqueBy } from '../base/collections.ts';
import { needsOf } from '../briefs/needs.ts';
import { harnessesWith } from '../harnesses/registry.ts';
import { type Entry, type Incident, type Ledger, readEntries, type Version } from '../ledger/entries.ts';
import { readOrigin } from '../ledger/origin.ts';
import { isMending, rosterOf } from '../ledger/writers.ts';
import type { AgentState } from '../ownership/owner.ts';
import type { Member } from '../plan/frozen.ts';
import type { Attendee, Presence } from './agents/presence.ts';
import { hasPartIn, hasStopped, SPAWN_MS } from './guard/crew.ts';
import { wordCircle } from './outcomes/claims.ts';
import { type Obstacle, wordObstacle } from './outcomes/turns.ts';
import { verbsOf } from './outcomes/verb.ts';
import { type Circle, circlesIn } from './state/circles.ts';
import { waitsIn } from './state/order.ts';
import { type Run, treeOf } from './state/run.ts';
import { openWants } from './state/wants.ts';
import { changedInWorktree } from './worktrees/branches.ts';

export interface AgentStatus {
  id: string;
  /** A `ready` agent has not been started. One that has `stopped` ended, died or fell silent before it was done. */
  state: AgentState | 'working' | 'stopped';
  working: boolean;
  dir: string;
  /** The files that it has changed, as far as the record shows. */
  changed: string[];
  lastSeen: string | null;
  env: Record<string, string>;
  waitsFor: string[];
  /** Of an agent of a plan. `brief` is the file that holds its brief. */
  plan?: string;
  brief?: string;
  branch?: string;
  /** What else keeps it from starting. */
  problem?: string;
  obstacle?: Obstacle;
  note?: string;
  /** Of a subagent that is in no plan. */
  lead?: string;
  task?: string;
}

/** `kind`, `rule` and `paths` are those of a refusal, and `what` is its wording. */
type Noted = Omit<Incident, 'type' | 'at'> & { at: string };

/** A grant that was refused, for as long as someone stands in its way. */
export interface BlockedGrant {
  agent: string;
  paths: string[];
  /** Agents, or the `dispatcher` where no turn's end would free the files. */
  holders: string[];
  /** `run grant --wait` is waiting for it. */
  queued: boolean;
  since: string;
}

export interface RunStatus {
  root: string;
  /** The first of `plans`. Both are empty with no run open. */
  manifest: string;
  plans: string[];
  /** Of the run, or else of the record. Null if there is neither. */
  startedAt: string | null;
  /** In a run these are the plans' agents, and `others` those of other sessions. */
  agents: AgentStatus[];
  others: AgentStatus[];
  /** The oldest first. */
  blocked: BlockedGrant[];
  /** Waits that lead back to where they began. `what` says so in words, with a way out. */
  circles: { links: Circle; what: string }[];
  /** In a run: all that its agents need, as the `permissions` of the default harness's settings. */
  permissions?: Record<string, string[]>;
  /** Calls that the guard refused, and commands that it let pass without being able to parse them. */
  refused: Noted[];
  unjudged: Noted[];
}

const timeOf = (ms: number | undefined): string | null => (ms === undefined ? null : new Date(ms).toISOString());

function incidentsIn(entries: Entry[], type: Incident['type']): Noted[] {
  return entries.flatMap((entry) => {
    if (entry.type !== type) return [];
    const { type: _, at, ...noted } = entry;
    return { ...noted, at: new Date(at).toISOString() };
  });
}

export function changesIn(ledger: Ledger, entries: Entry[]): Map<string, string[]> {
  const [roster, changes] = [rosterOf(entries), new Map<string, string[]>()];
  for (const [path, authors] of Object.entries(readOrigin(ledger).authors ?? {}))
    for (const author of authors) addTo(changes, author, path);
  for (const [position, entry] of entries.entries()) {
    const agent =
      entry.type === 'version' &&
      !entry.unchanged &&
      !isMending(entry.by?.how) &&
      roster.writerOf(entry, position).agent;
    if (agent) addTo(changes, agent, (entry as Version).path);
  }
  return changes;
}

/** Those who are live, and those who have gone and left changes, each lead before its subagents. */
function unplannedAgents(
  presence: Presence,
  changes: Map<string, string[]>,
  isShown: (agent: Attendee) => boolean,
): AgentStatus[] {
  const [live, changers] = [presence.live(), [...changes.keys()].flatMap((id) => presence.known(id) ?? [])];
  const arrival = ({ checkouts }: Attendee): number => Math.min(...Object.values(checkouts));
  const agents = uniqueBy([...live, ...changers], ({ id }) => id)
    .filter(isShown)
    .sort((a, b) => Number(!!a.lead) - Number(!!b.lead) || arrival(a) - arrival(b));
  return [...Map.groupBy(agents, ({ session }) => session).values()].flat().map((agent) => {
    const { id, lead, task, lapsed, checkouts, lastSeen } = agent;
    const state = live.includes(agent) ? 'working' : lapsed || presence.present.includes(agent) ? 'stopped' : 'done';
    const dir = Object.keys(checkouts)[0] ?? '';
    return {
      id,
      state,
      working: state === 'working',
      dir,
      changed: sortedUnique(changes.get(id) ?? []),
      lastSeen: timeOf(lastSeen),
      env: {},
      waitsFor: [],
      lead,
      task,
    };
  });
}

export function describeClone(root: string, ledgers: Ledger[], presence: Presence): RunStatus {
  const records = ledgers.map((ledger) => ({ ledger, entries: readEntries(ledger) }));
  const changes = new Map<string, string[]>();
  for (const { ledger, entries } of records)
    for (const [id, paths] of changesIn(ledger, entries)) changes.set(id, [...(changes.get(id) ?? []), ...paths]);
  const entries = records.flatMap((record) => record.entries);
  return {
    root,
    manifest: '',
    plans: [],
    startedAt: ledgers.length ? timeOf(Math.min(...ledgers.map((ledger) => readOrigin(ledger).at))) : null,
    agents: unplannedAgents(presence, changes, () => true),
    others: [],
    blocked: [],
    circles: [],
    refused: incidentsIn(entries, 'refused'),
    unjudged: incidentsIn(entries, 'unjudged'),
  };
}

function stateOfMember(run: Run, agent: Member, presence: Presence): AgentStatus['state'] {
  const { state, seen } = agent.turn;
  const isStarting = run.spawns.some((spawn) => spawn.agent === agent.id && Date.now() - spawn.at < SPAWN_MS);
  if (state !== 'ready') return state;
  return isStarting && !agent.turn.stopped
    ? 'working'
    : hasStopped(agent, presence)
      ? 'stopped'
      : seen
        ? 'working'
        : state;
}

export const blockedGrants = (run: Run): BlockedGrant[] =>
  openWants(run)
    .filter(({ holders }) => holders.size)
    .map(({ agent, want, holders, queued }) => ({
      agent,
      paths: want.paths,
      holders: [...holders.keys()],
      queued,
      since: new Date(want.at).toISOString(),
    }));

/** Each circle once, from the agent that closed it. */
function circlesAmong(run: Run, grants: BlockedGrant[]): RunStatus['circles'] {
  const circleFrom = circlesIn(run);
  const circles = grants.toReversed().flatMap(({ agent }) => {
    const links = circleFrom(agent);
    return links ? { links, what: wordCircle(links, verbsOf(run.plan.command)) } : [];
  });
  return uniqueBy(circles, ({ links }) => `${sortedUnique(links.map(({ agent }) => agent))}`);
}

export function describeRun(run: Run, blocked: Map<string, Obstacle>, presence: Presence): RunStatus {
  const entries = readEntries(run.ledger);
  const [awaited, changes] = [waitsIn(run), changesIn(run.ledger, entries)];
  const known = once(() => new Map([...presence.gone(), ...presence.present].map((agent) => [agent.key, agent])));
  const grants = blockedGrants(run);
  const plans = run.plan.manifests.map(({ name }) => name);
  const agents = run.agents.map((agent): AgentStatus => {
    const { id, plan, env, turn, worktree } = agent;
    const [state, obstacle] = [stateOfMember(run, agent, presence), blocked.get(id)];
    return {
      id,
      plan,
      state,
      working: state === 'working',
      brief: `${run.dir}/briefs/${id}.md`,
      dir: treeOf(run, agent),
      changed: sortedUnique(worktree ? changedInWorktree(run, agent) : (changes.get(id) ?? [])),
      lastSeen: timeOf(turn.worker ? known().get(turn.worker)?.lastSeen : undefined),
      env,
      branch: worktree?.branch,
      waitsFor: state === 'waiting' ? awaited(agent).map((other) => other.id) : [],
      problem: turn.why ?? (obstacle && wordObstacle(obstacle, verbsOf(run.plan.command))),
      obstacle,
      note: turn.handover?.note,
    };
  });
  return {
    root: run.plan.root,
    manifest: plans[0] ?? '',
    plans,
    startedAt: timeOf(run.plan.startedAt),
    agents,
    others: unplannedAgents(presence, changes, (agent) => !hasPartIn(run, agent)),
    blocked: grants,
    circles: circlesAmong(run, grants),
    permissions: harnessesWith('permissions')[0]?.permissions.from(
      needsOf({ ...run.plan, gates: run.plan.manifests.flatMap(({ gates }) => gates.map(({ command }) => command)) }),
    ),
    refused: incidentsIn(entries, 'refused'),
    unjudged: incidentsIn(entries, 'unjudged'),
  };
}
