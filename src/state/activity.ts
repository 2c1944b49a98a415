import type { PathSet } from '../claims/glob.ts';
import { append, readLog, searchLog } from './log.ts';
import { type Run, UnreadableRun } from './run.ts';
import type { Snapshot } from './snapshots.ts';

/** Whose doing a change is. */
export interface Credit {
  /** A tool call of this agent's made it. */
  by?: string;
  /** Only this agent had the file at the time. That shows whose work it is, and is no ground for blame. */
  likely?: string;
  /** It was first seen after a call of this agent's, which may have nothing to do with it. */
  during?: string;
  /** Nobody had the file at the time. */
  unowned?: true;
  /** It is the file as the run found it. */
  start?: true;
  /** The call was a stash, by which nobody means to lose even their own work. */
  stashed?: true;
  /** `run recover` made it. */
  recovery?: true;
}

/** A file of the shared tree, as it was seen at some time. */
export interface Version extends Credit {
  type: 'version';
  path: string;
  snapshot: Snapshot | null;
  /** While the file has this, it need not be read again. */
  stamp?: string;
  executable?: true;
}

/** A call that was refused, or that could not be judged in full. */
export interface Incident {
  type: 'refused' | 'unjudged';
  agent: string;
  what: string;
  at: number;
}

export type Activity =
  | Version
  | Incident
  | { type: 'read'; path: string; by: string }
  | { type: 'call'; agent: string; at: number }
  // A turn begins: for all files, or for those that the agent has just gained.
  | { type: 'turn'; agent: string; gained?: PathSet[] };

// Kept apart from the turns, which every guard call reads whole.
const fileOf = ({ dir }: Pick<Run, 'dir'>): string => `${dir}/activity.log`;

export const logActivity = (run: Pick<Run, 'dir'>, entries: Activity[]): void => append(fileOf(run), entries);

export function readActivity(run: Run): Activity[] {
  try {
    return readLog(fileOf(run));
  } catch (error) {
    throw new UnreadableRun(run.dir, error);
  }
}

/** Returns a look-up of all that is on record about a file. */
export function activityByPath(run: Run): (path: string) => Activity[] {
  const search = searchLog<Activity>(fileOf(run));
  return (path) => search('path', path);
}

export const isVersion = (entry: Activity): entry is Version => entry.type === 'version';
export const authorOf = ({ by, likely }: Credit): string | undefined => by ?? likely;
export const latestVersions = (activity: Activity[]): Map<string, Version> =>
  new Map(activity.filter(isVersion).map((version) => [version.path, version]));
