import { setTimeout as pause } from 'node:timers/promises';
import { type Incident, readEntries } from '../../ledger/entries.ts';
import type { AgentState } from '../../ownership/owner.ts';
import { statOf } from '../../repo/checkout.ts';
import { type Advance, advance } from '../advance.ts';
import { type RunOptions, silent } from '../outcomes/result.ts';
import { type Obstacle, wordObstacle } from '../outcomes/turns.ts';
import { verbsOf } from '../outcomes/verb.ts';
import { waitsIn } from '../state/order.ts';
import { openRun, type Run, treeOf } from '../state/run.ts';

/** `kind`, `rule` and `paths` are those of a refusal, and `what` is its wording. */
type Noted = Omit<Incident, 'type' | 'at'> & { at: string };

export interface RunStatus {
  /** The first of `plans`. */
  manifest: string;
  plans: string[];
  startedAt: string;
  agents: {
    id: string;
    plan: string;
    state: AgentState;
    /** It is ready, and has shown signs of life. */
    working: boolean;
    /** The file that holds its brief. */
    brief: string;
    dir: string;
    env: Record<string, string>;
    branch?: string;
    waitsFor: string[];
    /** What else keeps it from starting. */
    problem?: string;
    obstacle?: Obstacle;
    note?: string;
  }[];
  /** Calls that the guard refused, and commands that it let pass without being able to parse them. */
  refused: Noted[];
  unjudged: Noted[];
}

export interface StatusOptions extends RunOptions {
  /** Returns at the next change of an agent's state, or after this many seconds. */
  wait?: number;
}

const POLL_MS = 100;
/** A commit can unblock an agent, and no event announces one. */
const RETRY_MS = 2000;

const states = ({ agents }: Run): string => agents.map(({ id, turn }) => `${id} ${turn.state}`).join();

function describe({ run, blocked }: Omit<Advance, 'readied' | 'failed'>): RunStatus {
  const activity = readEntries(run.ledger);
  const awaited = waitsIn(run);
  const incidents = (type: Incident['type']): RunStatus['refused'] =>
    activity.flatMap((entry) => {
      if (entry.type !== type) return [];
      const { type: _, at, ...noted } = entry;
      return { ...noted, at: new Date(at).toISOString() };
    });
  const plans = run.plan.manifests.map(({ name }) => name);
  const wordFor = (obstacle?: Obstacle): string | undefined =>
    obstacle && wordObstacle(obstacle, verbsOf(run.plan.command));
  return {
    manifest: plans[0] ?? '',
    plans,
    startedAt: new Date(run.plan.startedAt).toISOString(),
    agents: run.agents.map((agent) => ({
      id: agent.id,
      plan: agent.plan,
      state: agent.turn.state,
      working: agent.turn.state === 'ready' && agent.turn.seen,
      brief: `${run.dir}/briefs/${agent.id}.md`,
      dir: treeOf(run, agent),
      env: agent.env,
      branch: agent.worktree?.branch,
      waitsFor: agent.turn.state === 'waiting' ? awaited(agent).map(({ id }) => id) : [],
      problem: agent.turn.why ?? wordFor(blocked.get(agent.id)),
      obstacle: blocked.get(agent.id),
      note: agent.turn.handover?.note,
    })),
    refused: incidents('refused'),
    unjudged: incidents('unjudged'),
  };
}

/** Who is working, who waits on whom, and what was refused. */
export async function runStatus({ cwd = '.', progress = silent, wait = 0 }: StatusOptions = {}): Promise<RunStatus> {
  const first = openRun(cwd);
  const { dir, store } = first;
  // From inside a sandbox the run can be read and not changed.
  const look = (): Promise<Omit<Advance, 'readied' | 'failed'>> =>
    advance(store, progress).catch((error) =>
      error?.code === 'EROFS' ? { run: store.load(), blocked: new Map() } : Promise.reject(error),
    );
  const logSize = (): unknown => statOf(`${dir}/turns.log`)?.size;
  const deadline = Date.now() + wait * 1000;
  let [size, now, looked] = [logSize(), await look(), Date.now()];
  const unfinished = first.agents.some(({ turn }) => turn.state === 'ready' || turn.state === 'waiting');
  while (unfinished && states(now.run) === states(first) && Date.now() < deadline) {
    await pause(Math.min(POLL_MS, deadline - Date.now()));
    if (!statOf(dir)) openRun(cwd);
    if (logSize() !== size || Date.now() - looked > RETRY_MS)
      [size, now, looked] = [logSize(), await look(), Date.now()];
  }
  return describe(now);
}
