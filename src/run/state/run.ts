import { readdirSync } from 'node:fs';
import { ToolError } from '../../base/errors.ts';
import { nearest } from '../../base/nearest.ts';
import { dirOf, fold } from '../../base/paths.ts';
import { list } from '../../base/words.ts';
import { isBuiltInType } from '../../harnesses/registry.ts';
import { forgetCalls } from '../../ledger/calls.ts';
import { enter, type Ledger } from '../../ledger/entries.ts';
import type { Member, RunState } from '../../plan/frozen.ts';
import { applyEvent, newTurn, type TurnEvent } from '../../plan/turns.ts';
import { type Checkout, findCheckout, RUN_DIR, requireCheckout, statOf } from '../../repo/checkout.ts';
import { append } from '../../repo/log.ts';
import { RunStore } from './store.ts';

export const endedDir = (commonDir: string): string => `${commonDir}/lint-briefs/ended`;

/** A ledger, and the plans that bear on it. With no run open there are none. */
export interface Recorded extends RunState {
  dir: string;
  /** Of the shared tree. */
  ledger: Ledger;
}

export interface Run extends Recorded {
  /** Gives the run as it is by then. */
  store: RunStore;
}

/** The directory of the run that a path falls under. A submodule falls under its parent's. */
export function findRunDir(path: string): string | undefined {
  for (let checkout = findCheckout(path); checkout; ) {
    const dir = `${checkout.commonDir}/${RUN_DIR}`;
    if (statOf(dir)) return dir;
    const above = dirOf(checkout.root);
    checkout = above ? findCheckout(above) : undefined;
  }
  return undefined;
}

export function applyEvents<State extends RunState>(run: State, events: readonly TurnEvent[]): State {
  const turns = new Map([...run.agents, ...run.retired].map(({ id, turn }) => [id, turn]));
  for (const event of events) {
    if (event.type === 'led') run.leads.push(event);
    if (event.type === 'spawning') run.spawns.push(event);
    if (event.type === 'spawned') run.spawns = run.spawns.filter(({ call }) => call !== event.call);
    // A scratch worktree belongs to one agent at a time.
    if (event.type === 'merging')
      for (const turn of turns.values()) if (turn.merge?.dir === event.merge?.dir) turn.merge = undefined;
    applyEvent(turns.get(event.agent) ?? newTurn(), event);
  }
  return run;
}

export function lastEndedRun({ commonDir }: Checkout): Run | undefined {
  const last = statOf(endedDir(commonDir)) && readdirSync(endedDir(commonDir)).sort().at(-1);
  return last ? new RunStore(`${endedDir(commonDir)}/${last}`).load() : undefined;
}

/** The open run of the repository that holds `cwd`; with `orEnded`, failing that, the last that ended. */
export function openRun(cwd: string, { orEnded = false } = {}): Run {
  const [checkout, dir] = [requireCheckout(cwd), findRunDir(cwd)];
  const run = dir ? new RunStore(dir).load() : orEnded ? lastEndedRun(checkout) : undefined;
  if (!run)
    throw new ToolError('no run is open in this repository. Start one with `lint-briefs run start <manifest>`.');
  return run;
}

/** Appends to the log, and brings this copy of the run up to date with that. */
export function record(run: Run, ...events: TurnEvent[]): void {
  const leaving = events.filter(({ type }) => type === 'done' || type === 'failed' || type === 'waiting');
  enter(
    run.ledger,
    leaving.map(({ agent, type }) => ({ type: 'left', agent, failed: type === 'failed' || undefined })),
  );
  if (leaving.length) forgetCalls(run.ledger, (call) => leaving.some(({ agent }) => agent === call.agent));
  append(`${run.dir}/turns.log`, events);
  applyEvents(run, events);
}

/** The agent with this id, or with this name for its subagent definition. */
export const memberNamed = ({ agents }: Run, name: string | undefined): Member | undefined =>
  name ? (agents.find(({ id }) => fold(id) === fold(name)) ?? agents.find((agent) => agent.name === name)) : undefined;

export function requireMember(run: Run, name: string | undefined): Member {
  const agent = memberNamed(run, name);
  if (agent) return agent;
  const ids = run.agents.map(({ id }) => id);
  const meant = name && nearest(name, ids);
  const hint = meant ? `Did you mean ${meant}?` : `The agents are ${list(ids, 12)}.`;
  throw new ToolError(`${name ? `this run has no agent "${name}"` : 'an agent’s id is missing'}. ${hint}`);
}

export const treeOf = (run: Recorded, agent: Member): string => agent.worktree?.dir ?? run.plan.root;
export const atWork = (run: Run): Member[] => run.agents.filter(({ turn }) => turn.state === 'ready');

/** Tells the ledger that agents have left in the middle of their turns. */
export function dismiss({ ledger }: Run, agents: Member[]): void {
  enter(
    ledger,
    agents.map(({ id }) => ({ type: 'left', agent: id })),
  );
  forgetCalls(ledger, (call) => agents.some(({ id }) => id === call.agent));
}

/** The member whose subagent definition a type is. */
export const memberOfType = (run: Run, type: string | undefined): Member | undefined =>
  type && isBuiltInType(type) ? undefined : memberNamed(run, type);
