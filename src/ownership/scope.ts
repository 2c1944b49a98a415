import type { PathSet } from '../base/globs/glob.ts';
import type { ChangedFile, RepoView } from '../repo/repo.ts';
import type { Subject } from '../shell/effects.ts';
import { unshared } from './holdings.ts';
import type { Owner } from './owner.ts';
import type { Ownership } from './ownership.ts';
import type { Violation } from './violation.ts';

/** What only the guard can know. `check` has to assume the worst of each. */
export interface Present {
  /** The files that differ from HEAD in the caller's tree. */
  changed(): ChangedFile[];
  /** At least those of them that lie at or below some paths, which is quicker to tell. */
  changedNear(paths: readonly string[]): ChangedFile[];
  /** It is the caller's own, or nobody's. */
  isFree(subject: Subject, cwd: string | undefined): boolean;
  madeLastCommit(): boolean;
  /** Only the caller's calls have changed a file, or any in a folder. With `isNew`, those are all that it holds, and untracked. */
  isOwnDoing(path: string, isNew: boolean): boolean;
  /** A lock of git's that the caller may clear, by its absolute path. */
  mayUnlock(path: string): boolean;
}

/** Who runs a command, and beside whom. */
export interface Scope {
  /** The tree that the agent works in. */
  view: RepoView;
  claims: readonly PathSet[];
  /** The claims of the writers that run beside it. */
  siblings: readonly PathSet[];
  worktree: boolean;
  /** Nobody else works in its tree meanwhile. */
  alone: boolean;
  /** Directories that hold the checkouts in which others work, and the clone's remaining checkouts. */
  otherCheckouts: readonly string[];
  spareCheckouts?: readonly string[];
  now?: Present;
  /** It has a database to itself. */
  ownDatabase?: boolean;
  /** The tool, if any, that hides uncommitted work while a commit's hooks run. */
  stashingHook(): string | undefined;
  /** The files to name in a replacement. Default: its claims. */
  examples?: readonly PathSet[];
  /** Violations that do not count. */
  allows?(violation: Violation): boolean;
}

const EVERYTHING = { base: '', rest: '**' };
const DEPENDENCIES = { base: '', rest: '**/node_modules/**' };

/** Every path that none of the sets holds. */
function complement(sets: PathSet[]): PathSet[] {
  const holes = sets.flatMap(({ except }) => except);
  const lacks = (set: PathSet, hole: PathSet['glob']): boolean =>
    !set.except.some(({ base, rest }) => base === hole.base && rest === hole.rest);
  return [
    { glob: EVERYTHING, except: [...sets.map(({ glob }) => glob), ...(sets.length ? [DEPENDENCIES] : [])] },
    ...holes.map((hole) => ({ glob: hole, except: sets.filter((set) => lacks(set, hole)).map(({ glob }) => glob) })),
  ];
}

/** Where a command runs. */
export type Site = Pick<Scope, 'view' | 'otherCheckouts' | 'spareCheckouts' | 'stashingHook' | 'now'>;

/** An agent during its turn, with `company` at work beside it. */
export const agentScope = (ownership: Ownership, agent: Owner, company: readonly Owner[], site: Site): Scope => ({
  ...site,
  claims: agent.writes,
  // Advice to restore, format or commit a file must not name one with a sibling's lines.
  examples: agent.isolation === 'shared' ? unshared(agent.writes) : undefined,
  siblings: company.flatMap(({ writes }) => writes),
  worktree: agent.isolation === 'worktree',
  alone: ownership.isAlone(agent),
  ownDatabase: agent.ownDatabase,
});

/** One who may write nothing now: an agent out of turn, or a caller that has not said who it is. */
export const idleScope = (company: readonly Owner[], site: Site): Scope => ({
  ...site,
  claims: [],
  siblings: company.flatMap(({ writes }) => writes),
  worktree: false,
  alone: false,
});

/** The dispatcher may write whatever no agent at work owns or reads. */
export function dispatcherScope(ownership: Ownership, site: Site): Scope {
  const inSharedTree = ownership.atWork().filter(({ isolation }) => isolation === 'shared');
  return {
    ...idleScope(ownership.atWork(), site),
    claims: complement(inSharedTree.flatMap(({ writes, reads }) => [...writes, ...reads])),
    examples: ownership.dispatcher.writes,
    alone: !inSharedTree.length,
    allows: ({ rule, kind }) => !inSharedTree.length && (rule === 'tree-wide-command' || kind === 'unknown-path'),
  };
}

/** A caller that could be anyone is held only to what nobody may do. */
export function anyonesScope(ownership: Ownership, site: Site): Scope {
  const lead = dispatcherScope(ownership, site);
  return {
    ...lead,
    claims: complement([]),
    examples: [],
    allows: (one) => one.rule === 'command-outside-claim' || !!lead.allows?.(one),
  };
}

/** An agent that is in no plan may write whatever nobody claims. What it does to others' work is judged apart from plans. */
export function outsiderScope(ownership: Ownership, site: Site): Scope {
  const toCome = ownership.agents.filter(({ state, isolation }) => state !== 'done' && isolation === 'shared');
  const held = [
    ...toCome.flatMap(({ writes, reads, state }) => (state === 'ready' ? [...writes, ...reads] : writes)),
    ...ownership.dispatcher.writes,
    ...ownership.afterwards,
  ];
  return {
    ...idleScope(toCome, site),
    claims: complement(held),
    examples: [],
    alone: true,
    allows: (one) => one.kind !== 'other-checkout' && (one.kind !== 'outside-claim' || one.action === 'stage'),
  };
}
