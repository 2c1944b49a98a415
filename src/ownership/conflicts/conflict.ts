import type { Place } from '../../base/source.ts';
import type { Claim, Claimant, OwnedCommand, Resource, SequenceNumber } from '../owner.ts';
import type { CoveredTest } from '../tests.ts';
import type { Violation } from '../violation.ts';
/** Owners that may be at work together, and the paths that they have in common. */
export interface Overlap {
  /** In one tree with a sweep, or without; across worktrees; or between the first agent, who reads, and writers. */
  kind: 'sweep' | 'write' | 'merge' | 'read';
  agents: Claimant[];
  /** One for each agent. */
  claims: Claim[];
  paths: string[];
  evidence: 'file' | 'containment' | 'possibility';
}

/** New entries of a numbered directory that take one number. */
export interface NumberConflict extends Pick<SequenceNumber, 'dir' | 'number'> {
  kind: 'number';
  agents: Claimant[];
  claims: Claim[];
}

/** Tests that cover the files of the same agents, and are assigned to none. */
export interface TestConflict {
  kind: 'test';
  agents: Claimant[];
  claims: Claim[];
  tests: CoveredTest[];
}

/** The first agent deletes what the second's files import. */
export interface ImportConflict {
  kind: 'import';
  agents: [deleter: Claimant, importer: Claimant];
  /** The deletion, then the claims on the importing files. */
  claims: Claim[];
  imports: BrokenImport[];
}

export interface BrokenImport {
  file: string;
  target: string;
  at: Place;
}

/** An agent deletes what files import that nobody may change. */
export interface StrandedConflict {
  kind: 'stranded';
  agents: [Claimant];
  claims: Claim[];
  imports: BrokenImport[];
}

export interface ResourceConflict {
  kind: 'resource';
  agents: Claimant[];
  /** One for each agent. */
  uses: Resource[];
}

/** A command that its agent may not run beside the others. */
export interface CommandConflict {
  kind: 'command';
  agents: [Claimant];
  command: OwnedCommand;
  violation: Violation;
}

/** A read-only agent that would have more than one report. */
export interface ReadOnlyConflict {
  kind: 'read-only';
  agents: [Claimant];
}

export type Conflict =
  | Overlap
  | ReadOnlyConflict
  | NumberConflict
  | TestConflict
  | ImportConflict
  | StrandedConflict
  | ResourceConflict
  | CommandConflict;

export const conflictsOf = <Kind extends Conflict['kind']>(
  conflicts: readonly Conflict[],
  ...kinds: Kind[]
): (Conflict & { kind: Kind })[] =>
  conflicts.filter((conflict): conflict is Conflict & { kind: Kind } => kinds.includes(conflict.kind as Kind));
