import type { PathSet } from '../base/globs/glob.ts';
import type { Place, Spot } from '../base/source.ts';
import { DISPATCHER, type Isolation } from '../formats/manifest.ts';
import type { Classification, Op } from '../formats/ops.ts';
import type { Effect } from '../shell/effects.ts';
import type { Expanded } from './claims/contests.ts';
export type AgentState = 'waiting' | 'ready' | 'done' | 'failed';

/** Paths that an owner may write. */
export interface Holding extends PathSet {
  /** It may edit them only in part, and others who share them may do so meanwhile. */
  shared?: true;
}

/** An agent or the dispatcher, with no more than the guard needs to know of it. */
export interface Owner {
  id: string;
  /** Its position among the agents; the dispatcher comes last. */
  index: number;
  /** The plan that it belongs to. `after` and `wave` hold within that. */
  plan: string;
  after: string[];
  wave?: number;
  isolation: Isolation;
  writes: Holding[];
  reads: PathSet[];
  /** It has a database to itself. */
  ownDatabase?: boolean;
  /** In a run: where it stands, and the directory of its worktree. */
  state?: AgentState;
  dir?: string;
}

/** The number that a new migration or decision record takes. */
export interface SequenceNumber {
  dir: string;
  number: string;
  /** The entry that the claim names; undefined if it just takes the next. */
  path?: string;
}

/** One pattern of a claim, expanded on the tree. */
export interface Claim extends Expanded, Holding {
  /** The id of the agent that holds it. */
  holder: string;
  /** As its author typed it. */
  text: string;
  at: Spot;
  /**
   * A key of the manifest, or how else it came. A `cover` is a test that goes with the source in `text`, and a `listing`
   * a file that has an entry for it. `implied` is the everything of a sweep with no claim.
   */
  via:
    | 'owns'
    | 'shares'
    | 'grant'
    | 'tests'
    | 'deletes'
    | 'symbols'
    | 'cover'
    | 'listing'
    | 'implied'
    | 'reads'
    | 'afterwards';
  /** The class of the task that makes the claim. */
  verdict: Classification;
  /** For a symbol: where the claimed file uses it. */
  findUse?(): Place | undefined;
  /** Worked out when the claim is made, as the file will exist later. */
  takes?: SequenceNumber;
}

/** A port, database or the like. It is `declared` in `uses`, or else a command suggests it. */
export interface Resource {
  name: string;
  declared: boolean;
  at: Spot;
}

export interface OwnedCommand {
  text: { value: string; at: Spot };
  effects: Effect[];
}

/** An owner with all that can collide: from a manifest, or from a run that froze one. */
export interface Claimant extends Owner {
  at: Spot;
  op: Op;
  writes: Claim[];
  reads: Claim[];
  resources: Resource[];
  commands: OwnedCommand[];
  /** The rules that its manifest allows it. */
  allow: string[];
}

export const shareTree = (a: Owner, b: Owner): boolean => a.isolation === 'shared' && b.isolation === 'shared';

/** It came with the file in its `text`. */
export const isBrought = ({ via }: Pick<Claim, 'via'>): boolean => via === 'cover' || via === 'listing';

export const isSweep = (claim: Claim): boolean => claim.verdict.op === 'sweep';

/** Whether an agent changes anything that others could see, beyond a report. */
export const isWriter = ({ id, op, writes }: Claimant): boolean =>
  op !== 'read-only' && (id !== DISPATCHER || writes.length > 0);

/** The existing files that a claim matches, or the new one that it names. */
export const filesOf = (claim: Claim): readonly string[] =>
  claim.files.length || claim.glob.rest ? claim.files : [claim.glob.base];
