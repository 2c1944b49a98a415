import type { Config } from '../base/config.ts';
import type { PathSet } from '../base/globs/glob.ts';
import type { Location } from '../base/source.ts';
import { DISPATCHER } from '../formats/manifest.ts';
import type { Classification, Op } from '../formats/ops.ts';
import { setOfFile, without } from '../ownership/holdings.ts';
import type { Claim, Owner, Resource } from '../ownership/owner.ts';
import { Ownership } from '../ownership/ownership.ts';
import type { Effect } from '../shell/effects.ts';
import type { Lead, Spawn, Turn } from './turns.ts';

/** The version of everything below a run's directory. */
export const STATE_VERSION = 3;

/** A claim without the files that it matched and the place where it was written. */
export interface FrozenClaim
  extends PathSet,
    Pick<Claim, 'via' | 'shared' | 'takes'>,
    Pick<Classification, 'op' | 'basis'> {
  /** For a claim that nobody typed: the source or symbol that brought it. */
  text?: string;
}

export interface FrozenAgent extends Omit<Owner, 'index' | 'state' | 'dir'> {
  /** The name of its subagent definition. */
  name: string;
  /** The start of its first task. */
  task?: string;
  op: Op;
  /** The earliest step at which it can start. */
  step: number;
  writes: FrozenClaim[];
  /** The class of a claim that is granted to it, and whether its tasks add files. */
  grants: Pick<Classification, 'op' | 'basis'> & { adds?: boolean };
  sweeps: { find: string; replace?: string; claims: PathSet[] }[];
  resources: Omit<Resource, 'at'>[];
  /** Every command that it is told to run. */
  runs?: string[];
  /** Those that reach beyond files, and so may collide with a plan that comes later. */
  commands: { text: string; effects: Effect[] }[];
  /** Rules that the manifest allows it; where the manifest shows which commands that is for, only those. */
  allow: { rule: string; commands: string[] }[];
  location: Location;
  env: Record<string, string>;
  worktree?: { dir: string; branch: string };
}

/** What one manifest of a run says besides its agents. */
export interface FrozenManifest {
  /** Its file, or the folder of its files. */
  name: string;
  format: string;
  target: string;
  /** Tells it from the run's other plans, from 1. */
  number: number;
  /** Where its worktrees start. */
  base: string | null;
  /** The most of its agents that are ready or working at once. */
  concurrency?: number;
  dispatcher: PathSet[];
  afterwards: PathSet[];
  gates: { command: string; location: Location }[];
  setup: string[];
}

/** What holds from the start of a run to its end, whatever becomes of the manifests. */
export interface RunOrigin {
  id: string;
  root: string;
  startedAt: number;
  /** The branch that finished work goes to; null if HEAD was detached. */
  branch: string | null;
  /** Without secrets. */
  gitConfig: string[];
}

/** The plans of a run as plain data, so that the guard needs no parser and no import graph. */
export interface FrozenPlan extends RunOrigin {
  version: number;
  /** The command that starts lint-briefs. */
  command: string;
  manifests: FrozenManifest[];
  agents: FrozenAgent[];
  /** Agents that were taken out of their manifest, or whose plan has ended. Their work and worktrees remain. */
  retired: FrozenAgent[];
  planFiles: string[];

  config: Config;
}

/** An agent of a run, and where it stands. */
export interface Member extends FrozenAgent {
  index: number;
  turn: Turn;
}

export interface RunState {
  plan: FrozenPlan;
  agents: Member[];
  retired: Member[];
  leads: Lead[];
  spawns: Spawn[];
}

/** What an agent may write now. */
export const claimsOf = ({ writes, turn }: Member): FrozenClaim[] => [...without(writes, turn.givenUp), ...turn.grants];

export const readsOf = ({ reads, turn }: Member): PathSet[] => without(reads, turn.givenUp);

/** Where an agent's work may lie: in its claims, and in the files that it changed and then released. */
export const workplacesOf = (member: Member): PathSet[] => [
  ...claimsOf(member),
  ...member.turn.workedOn.map(setOfFile),
];

export const deletionsOf = ({ writes }: FrozenAgent): PathSet[] => writes.filter(({ via }) => via === 'deletes');

/** A retired agent's manifest may be gone; the first stands in for it. */
export const manifestOf = ({ manifests }: FrozenPlan, agent: FrozenAgent): FrozenManifest =>
  manifests.find(({ name }) => name === agent.plan) ?? (manifests[0] as FrozenManifest);

/** The ownership of a run as it stands now. `members` may take in the retired. */
export function ownershipOf({ plan, agents }: RunState, members = agents): Ownership {
  const owners = members.map(
    (member): Owner => ({
      ...member,
      writes: claimsOf(member),
      reads: readsOf(member),
      state: member.turn.state,
      dir: member.worktree?.dir,
    }),
  );
  const writes = plan.manifests.flatMap(({ dispatcher }) => dispatcher);
  const dispatcher: Owner = {
    id: DISPATCHER,
    index: members.length,
    plan: '',
    after: [],
    isolation: 'shared',
    writes,
    reads: [],
  };
  return new Ownership(
    owners,
    dispatcher,
    plan.manifests.flatMap(({ afterwards }) => afterwards),
  );
}

export const DISPATCHER_BRIEF = 'dispatcher.md';

/** The part of some claims that an agent does not hold yet. */
export const newTo = (agent: Member, claims: PathSet[]): PathSet[] =>
  claims.map(({ glob, except }) => ({ glob, except: [...except, ...claimsOf(agent).map((held) => held.glob)] }));

/** No id has a `+`. */
export const dispatcherBriefOf = ({ number }: FrozenManifest): string =>
  number > 1 ? `${DISPATCHER}+${number}.md` : DISPATCHER_BRIEF;
