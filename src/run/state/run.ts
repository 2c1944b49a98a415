import { readdirSync, readFileSync } from 'node:fs';
import { describeError, ToolError } from '../../base/errors.ts';
import type { PathSet } from '../../base/globs/glob.ts';
import { nearest } from '../../base/nearest.ts';
import { dirOf, fold } from '../../base/paths.ts';
import { duration, list } from '../../base/words.ts';
import { forgetCalls } from '../../ledger/calls.ts';
import { enter, type Ledger } from '../../ledger/entries.ts';
import { applyEvent, newTurn, type Turn, type TurnEvent } from '../../ownership/turns.ts';
import { type FrozenAgent, type FrozenPlan, STATE_VERSION } from '../../plan/frozen.ts';
import { findCheckout, requireCheckout, statOf } from '../../repo/checkout.ts';
import { append, readLog } from '../../repo/log.ts';
import { migrate } from './migrate.ts';

/** Below the git common directory. While it exists, a run is open. */
export const RUN_DIR = 'lint-briefs/run';
export const endedDir = (commonDir: string): string => `${commonDir}/lint-briefs/ended`;

/** An agent of the frozen plan, and where it stands. */
export interface Member extends FrozenAgent {
  turn: Turn;
}

export interface Run {
  dir: string;
  /** Of the shared tree. */
  ledger: Ledger;
  plan: FrozenPlan;
  agents: Member[];
  retired: Member[];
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

function readPlan(dir: string): FrozenPlan {
  const text = readFileSync(`${dir}/plan.json`, 'utf8');
  let plan: FrozenPlan | undefined;
  try {
    plan = JSON.parse(text);
  } catch {
    // Reported below, with the file's name.
  }
  if (!Array.isArray(plan?.agents)) throw new ToolError(`${dir}/plan.json is damaged`);
  if (!(plan.version <= STATE_VERSION)) throw new ToolError('it was started by a later release of lint-briefs');
  if (!statOf(plan.root)) throw new ToolError(`its checkout, ${plan.root}, has been moved or removed`);
  if (findCheckout(plan.root)?.commonDir !== dir.slice(0, dir.lastIndexOf('/lint-briefs/')))
    throw new ToolError(`it came with a copy of ${plan.root}, and belongs there`);
  return plan;
}

/** How old a run is, and how to be rid of it. It holds even for one that cannot be read. */
export function wayOut(dir: string): string {
  const began = Number(statOf(`${dir}/snapshots`)?.birthtimeMs || statOf(dir)?.mtimeMs || Date.now());
  return `The run started ${duration(Date.now() - began)} ago; \`lint-briefs run end\` closes it, and leaves the working tree as it is.`;
}

export class UnreadableRun extends ToolError {
  constructor(dir: string, cause: unknown) {
    super(`the run cannot be read: ${describeError(cause)}. ${wayOut(dir)}`, { cause });
  }
}

function applyEvents(run: Run, events: TurnEvent[]): Run {
  const turns = new Map([...run.agents, ...run.retired].map(({ id, turn }) => [id, turn]));
  for (const event of events) {
    // A scratch worktree belongs to one agent at a time.
    if (event.type === 'merging')
      for (const turn of turns.values()) if (turn.merge?.dir === event.merge?.dir) turn.merge = undefined;
    applyEvent(turns.get(event.agent) ?? newTurn(), event);
  }
  return run;
}

/** The run that a directory's log makes of a plan. */
export function withPlan(dir: string, plan: FrozenPlan): Run {
  const member = (agent: FrozenAgent): Member => ({ ...agent, turn: newTurn() });
  return applyEvents(
    { dir, ledger: { dir, root: plan.root }, plan, agents: plan.agents.map(member), retired: plan.retired.map(member) },
    readLog(`${dir}/turns.log`),
  );
}

export function loadRun(dir: string): Run {
  try {
    const run = withPlan(dir, readPlan(dir));
    return run.plan.version === STATE_VERSION ? run : withPlan(dir, migrate(run));
  } catch (error) {
    throw new UnreadableRun(dir, error);
  }
}

/** The open run of the repository that holds `cwd`; with `orEnded`, failing that, the last that ended. */
export function openRun(cwd: string, { orEnded = false } = {}): Run {
  const ended = endedDir(requireCheckout(cwd).commonDir);
  const last = orEnded && statOf(ended) ? readdirSync(ended).sort().at(-1) : undefined;
  const dir = findRunDir(cwd) ?? (last && `${ended}/${last}`);
  if (!dir)
    throw new ToolError('no run is open in this repository. Start one with `lint-briefs run start <manifest>`.');
  return loadRun(dir);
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

export const claimsOf = ({ writes, turn }: Member): PathSet[] => [...writes, ...turn.grants];
export const treeOf = (run: Run, agent: Member): string => agent.worktree?.dir ?? run.plan.root;
export const atWork = (run: Run): Member[] => run.agents.filter(({ turn }) => turn.state === 'ready');
