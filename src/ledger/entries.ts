import type { PathSet } from '../base/globs/glob.ts';
import { append, Log } from '../repo/log.ts';
import type { Snapshot } from './snapshots.ts';

/** The record of one checkout: its calls, and each version of its files. It knows nothing of plans. */
export interface Ledger {
  dir: string;
  root: string;
  log: Log<Entry>;
}

export const ledgerAt = (dir: string, root: string): Ledger => ({ dir, root, log: new Log(logOf({ dir })) });

/** Stands for a caller that its harness does not identify. */
export const ANONYMOUS = '';

export interface CallRef {
  agent: string;
  /** Unset for what lint-briefs does itself. */
  call?: string;
}

/**
 * How a change was made: an `edit` names the lines that it replaces, a `write` gives the whole file from the caller's
 * memory, and a `rewrite` is a command that works on the file in place. A `replace` puts something else there, or
 * nothing, and a `restore` goes back to what git has. A `merge`, an `undo`, its `redo` and a `recovery` are our own doing.
 */
export type Method = 'edit' | 'write' | 'rewrite' | 'replace' | 'restore' | 'merge' | 'undo' | 'redo' | 'recovery';

/** What is known of whose doing a change is. */
export interface Credit {
  /** The call that explains it. It is `wide` if it does not name the file. */
  by?: CallRef & { how: Method; wide?: true };
  /** The other calls that were open, and could have made it. */
  during?: CallRef[];
  /** So could a process that some call left running, or one that nobody announced. */
  stray?: true;
  /** It came about while nobody had company, when calls are not recorded. */
  unwatched?: true;
}

/** A file as it was seen at some time. One that is `found` had not changed since the ledger began. */
export interface Version extends Credit {
  type: 'found' | 'version';
  path: string;
  /** Counts the file's versions. Of two hooks that record the same one at once, the first in the log stands. */
  n: number;
  /** It was recorded with the entry before it, and stands only if that does. */
  follows?: true;
  /** The same for all that one hook or command saw. */
  at: number;
  snapshot: Snapshot | null;
  mode?: number;
  unkept?: string;
  stamp?: string;
  /** It is the file's first version, and seems as old as the ledger. */
  unchanged?: true;
  /** Who had a claim on it then. Unset where there are no claims. */
  owners?: string[];
}

/** HEAD has moved. */
export interface Head extends Credit {
  type: 'head';
  commit: string;
}

/** A call that was refused, or that could not be judged in full. */
export interface Incident {
  type: 'refused' | 'unjudged';
  agent: string;
  /** The refusal's kind, rule and paths, and its wording. */
  kind?: string;
  rule?: string;
  paths?: string[];
  what: string;
  at: number;
}

/** The lines of a file that a commit of ours holds, or that an undo left: their numbers in its weave, as runs. */
export interface Mark {
  type: 'committed' | 'undone';
  path: string;
  strands: [first: number, length: number][];
}

export type Entry =
  | Mark
  | Version
  | Head
  | Incident
  | { type: 'read'; path: string; by: string; stamp?: string }
  // A call has run. One that the user denies is announced, and never ends.
  | { type: 'call'; agent: string; call: string; began: number; ended: number }
  // The agent's calls reach the hook, so a change outside them is not its doing.
  | { type: 'hooked'; agent: string; at?: number }
  // A turn begins: for all files, or for those that the agent has just gained.
  | { type: 'turn'; agent: string; gained?: PathSet[]; at?: number }
  // An agent that is in no plan has come, and stays until it has `left`. One that `lapsed` died or fell silent.
  | { type: 'arrived'; agent: string; lead?: string; at?: number }
  | { type: 'left'; agent: string; failed?: true; lapsed?: true; at?: number };

export const logOf = ({ dir }: Pick<Ledger, 'dir'>): string => `${dir}/ledger.log`;

/** Returns the bytes written. */
export const enter = (ledger: Pick<Ledger, 'dir'>, entries: Entry[]): number =>
  append(
    logOf(ledger),
    entries.map((entry) => (isComingOrGoing(entry) || entry.type === 'hooked' ? { at: Date.now(), ...entry } : entry)),
  );

export const isComingOrGoing = (entry: Entry): entry is Extract<Entry, { type: 'turn' | 'arrived' | 'left' }> =>
  entry.type === 'turn' || entry.type === 'arrived' || entry.type === 'left';

export const isVersion = (entry: Entry): entry is Version => entry.type === 'version' || entry.type === 'found';

function standing(entries: readonly Entry[]): Entry[] {
  const counts = new Map<string, number>();
  let stands = true;
  return entries.filter((entry) => {
    if (!isVersion(entry)) return true;
    stands = entry.n === (counts.get(entry.path) ?? 0) && (stands || !entry.follows);
    if (stands) counts.set(entry.path, entry.n + 1);
    return stands;
  });
}

export const readEntries = ({ log }: Ledger): Entry[] => standing(log.refresh().all());

export interface Lookup {
  size: number;
  /** The versions and reads of one file. */
  about(path: string): Entry[];
  /** The files that have a version besides the one that was found. */
  changedPaths(): string[];
  lastHead(): string | undefined;
}

/** The log as it is now, for a hook, which needs little of it. */
export function lookUp(ledger: Ledger): Lookup {
  const log = ledger.log.refresh();
  return {
    size: log.size,
    about: (path) => standing(log.where('path', path)),
    changedPaths: () => (log.where('type', 'version') as Version[]).map(({ path }) => path),
    lastHead: () => (log.where('type', 'head') as Head[]).at(-1)?.commit,
  };
}
