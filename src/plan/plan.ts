import type { Config } from '../base/config.ts';
import type { Problem } from '../base/errors.ts';
import type { Place, Spot, Text } from '../base/source.ts';
import type { Agent, Manifest } from '../formats/manifest.ts';
import type { Classification } from '../formats/ops.ts';
import type { ClaimFault } from '../ownership/claims/reader.ts';
import type { CommandConflict } from '../ownership/conflicts/conflict.ts';
import type { Order } from '../ownership/order.ts';
import type { Claim, Claimant, OwnedCommand } from '../ownership/owner.ts';
import type { Settlement } from '../ownership/settle.ts';
import type { ChangedExport } from './changed-exports.ts';
import type { ClassEvidence } from './classify.ts';

export interface PlannedCommand extends OwnedCommand {
  text: Text;
  /** Found in the task's prose, not listed under `run`. */
  inProse: boolean;
}

export interface PlannedTask extends Classification {
  text: Text;
  evidence: ClassEvidence;
  /** Where its class was declared. */
  declaredAt?: Place;
  find?: Text;
  replace?: Text;
  /** Its own claims, or else the agent's. */
  claims: Claim[];
  commands: PlannedCommand[];
}

export interface PlannedAgent extends Claimant {
  at: Place;
  spec: Agent;
  tasks: PlannedTask[];
  commands: PlannedCommand[];
  /** Existing files that its claims match, and new ones that they name. */
  files: string[];
  /** Test files that it may edit. */
  tests: string[];
}

/** Those who are there already when a plan is made: the agents of other plans, and what a run has granted. */
export interface Company {
  agents: Claimant[];
  dispatcher: Claim[];
  afterwards: Claim[];
  /** Adds what a run knows of one of the plan's own agents. */
  update?(agent: Claimant): void;
}

/** Everything that rules, briefs and runs know of a dispatch. Its ownership takes in the company too. */
export interface Plan extends Settlement {
  manifest: Manifest;
  config: Config;
  /** The manifest's own problems, and those of its claims. */
  problems: Problem<Spot>[];
  faults: ClaimFault[];
  agents: PlannedAgent[];
  dispatcher: PlannedAgent;
  byId: ReadonlyMap<string, PlannedAgent>;
  afterwards: Claim[];
  /** Of its own agents. */
  order: Order;
  /** The commands of the context, which every brief passes on, each with an agent who may not run it. */
  refusedInContext: CommandConflict[];
  changedExports: ChangedExport[];
  /** For each `find`, the files that hold it. */
  occurrences: ReadonlyMap<string, string[]>;
  /** Manifests and compiled briefs, which join only a claim that names them. */
  planFiles: ReadonlySet<string>;
}
