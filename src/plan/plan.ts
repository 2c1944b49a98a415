import type { Config } from '../base/config.ts';
import type { Problem } from '../base/errors.ts';
import type { Place, Text } from '../base/source.ts';
import type { Agent, Isolation, Manifest } from '../formats/manifest.ts';
import type { Op } from '../formats/ops.ts';
import type { UnreadFile } from '../languages/javascript/modules.ts';
import type { Expanded } from '../ownership/claims/contests.ts';
import type { Refusal } from '../ownership/judge.ts';
import type { Order } from '../ownership/order.ts';
import type { Effect } from '../shell/effects.ts';
import type { Evidence, Verdict } from './classify.ts';

/** One pattern of a claim, expanded on the tree. */
export interface Claim extends Expanded {
  /** The id of the agent that holds it. */
  holder: string;
  /** As its author typed it. */
  text: string;
  at: Place;
  /** `cover` is a test that goes with the agent's sources; `implied` is the everything of a sweep with no claim. */
  via: 'owns' | 'tests' | 'deletes' | 'symbols' | 'cover' | 'implied' | 'reads' | 'afterwards';
  /** The class of the task that makes the claim. */
  verdict: Verdict;
}

export interface PlannedCommand {
  text: Text;
  /** Found in the task's prose, not listed under `run`. */
  inProse: boolean;
  effects: Effect[];
  refusal?: Refusal;
}

export interface PlannedTask extends Verdict {
  text: Text;
  evidence: Evidence;
  /** Where its class was declared. */
  declaredAt?: Place;
  find?: Text;
  replace?: Text;
  /** Its own claims, or else the agent's. */
  claims: Claim[];
  commands: PlannedCommand[];
}

export interface PlannedAgent {
  id: string;
  /** Its position in the manifest; the dispatcher comes last. */
  index: number;
  at: Place;
  spec: Agent;
  op: Op;
  isolation: Isolation;
  tasks: PlannedTask[];
  writes: Claim[];
  reads: Claim[];
  commands: PlannedCommand[];
  /** Existing files that its claims match, and new ones that they name. */
  files: string[];
  /** Test files that it may edit. */
  tests: string[];
}

/** Concurrent agents and the paths that they have in common. */
export interface Overlap {
  /** In one tree with a sweep, or without; across worktrees; or between the first agent, who reads, and writers. */
  kind: 'sweep' | 'write' | 'merge' | 'read';
  agents: PlannedAgent[];
  /** One for each agent. */
  claims: Claim[];
  paths: string[];
  evidence: 'file' | 'containment' | 'possibility';
}

export interface Cover {
  agent: PlannedAgent;
  source: string;
  claim: Claim;
  /** The import; undefined if the test is only named after the source. */
  at?: Place;
}

/** A test that covers claimed files. */
export interface CoveredTest {
  path: string;
  /** One for each agent. */
  covers: Cover[];
  /** The covers whose agents run beside another's. */
  rivals: Cover[];
  assigned: boolean;
  namesake?: string;
  owners: PlannedAgent[];
}

/** An import, in one agent's file, of a module that another deletes. */
export interface DoomedImport {
  importer: PlannedAgent;
  file: string;
  deletion: Claim;
  target: string;
  at: Place;
}

/** A claim that could not be turned into paths. */
export interface ClaimFault {
  holder: string;
  claim: Text;
  kind: 'outside' | 'unknown-symbol';
  detail: string;
}

/** Everything that rules, briefs and runs know of a dispatch. */
export interface Plan {
  manifest: Manifest;
  config: Config;
  /** The manifest's own problems, and those of its claims. */
  problems: Problem[];
  faults: ClaimFault[];
  agents: PlannedAgent[];
  dispatcher: PlannedAgent;
  byId: ReadonlyMap<string, PlannedAgent>;
  afterwards: Claim[];
  order: Order;
  /** The commands of the context, which every brief passes on, each with an agent who may not run it. */
  refusedInContext: { agent: PlannedAgent; command: PlannedCommand }[];
  overlaps: Overlap[];
  tests: CoveredTest[];
  doomedImports: DoomedImport[];
  unread: UnreadFile[];
  /** For each `find`, the files that hold it. */
  occurrences: ReadonlyMap<string, string[]>;
  /** Manifests and compiled briefs, which join only a claim that names them. */
  paperwork: ReadonlySet<string>;
}

export const shareTree = (a: PlannedAgent, b: PlannedAgent): boolean =>
  a.isolation === 'shared' && b.isolation === 'shared';

export const isSweep = (claim: Claim): boolean => claim.verdict.op === 'sweep';

/** Whether an agent changes anything that others could see, beyond a report. */
export const isWriter = (agent: PlannedAgent): boolean =>
  agent.op !== 'read-only' && (agent.tasks.length > 0 || agent.writes.length > 0);

/** The agents that run beside one, and the dispatcher if it writes meanwhile. */
export const besides = (
  { agents, dispatcher, order }: Pick<Plan, 'agents' | 'dispatcher' | 'order'>,
  agent: PlannedAgent,
): PlannedAgent[] =>
  [...agents, ...(dispatcher.writes.length ? [dispatcher] : [])].filter((other) => order.concurrent(agent, other));

/** Nobody works in an agent's tree beside it. */
export const isAlone = (
  { agents, dispatcher, order }: Pick<Plan, 'agents' | 'dispatcher' | 'order'>,
  agent: PlannedAgent,
): boolean =>
  agent.isolation === 'worktree' ||
  (!dispatcher.writes.length && !agents.some((other) => shareTree(agent, other) && order.concurrent(agent, other)));

/** The existing files that a claim matches, or the new one that it names. */
export const filesOf = (claim: Claim): readonly string[] =>
  claim.files.length || claim.glob.rest ? claim.files : [claim.glob.base];
