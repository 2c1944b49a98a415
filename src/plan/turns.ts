import type { Glob, PathSet } from '../base/globs/glob.ts';
import { coverAll, without } from '../ownership/holdings.ts';
import type { AgentState } from '../ownership/owner.ts';
import type { ProcessId } from '../repo/processes.ts';
import type { FrozenClaim } from './frozen.ts';

/** How a sweep's claimed files stand. */
export interface GrepBack {
  find: string;
  /** Those that have the old text; `hidden` are the ones among them that a sparse checkout leaves out. */
  left: string[];
  hidden?: string[];
  unread?: string[];
  replaced: number;
}

/** What an agent handed in. */
export interface Handover {
  /** Undefined if it gave no list. */
  changed?: string[];
  note?: string;
  grepBack: GrepBack[];
  /** In a run with worktrees: the commit that its tree was at, and its files that differed from that. */
  commit?: string;
  uncommitted?: string[];
}

/** A scratch worktree in which a branch is being merged. */
export interface Merge {
  dir: string;
  /** The commit that the scratch worktree was at before the merge. */
  from: string;
  /** When the merge was left to a person. Until then the worktree holds nothing but our own doing. */
  stoppedAt?: number;
}

/** A session that dispatches a run, or is `presumed` to. */
export interface Lead {
  session: string;
  presumed?: boolean;
}

/** A call that starts a subagent, and has not returned. `agent` is the member that it is for, or else empty. */
export interface Spawn {
  agent: string;
  session: string;
  call: string;
  at: number;
}

/** A grant that was refused. */
export interface Want {
  /** What was asked for, as spelt and as paths. */
  paths: string[];
  claims: PathSet[];
  /** The paths that stood in the way. Whoever holds one blocks the grant. */
  contested: string[];
  /** Those who block it in another way, until they finish. */
  rivals: string[];
  /** When it was first asked for, which is its place in the queue. */
  at: number;
  /** The command that waits for it. */
  waiter?: { process: ProcessId; until: number };
}

export type TurnEvent = { agent: string } & (
  | { type: 'waiting' | 'ready' | 'released' | 'made' | 'renewed' | 'asked' | 'stopped' }
  | { type: 'seen'; by?: string }
  | ({ type: 'led' } & Lead)
  | ({ type: 'spawning' } & Spawn)
  | { type: 'spawned'; call: string }
  | { type: 'joined'; caller: string }
  | { type: 'granted'; claims: (PathSet & Partial<FrozenClaim>)[] }
  | { type: 'wanted'; want: Want }
  | { type: 'gave-up'; globs: Glob[]; workedOn: string[] }
  | { type: 'done' | 'failed'; handover?: Handover; why?: string }
  | { type: 'making' | 'moved'; start: string }
  | { type: 'configured'; entries: string[] }
  | { type: 'landed'; on: string }
  | { type: 'merging'; merge: Merge | null }
);

/** Where an agent stands, as the log adds up. */
export interface Turn {
  state: AgentState;
  /** The caller that joined as it. */
  caller?: string;
  /** Another caller may take its place. */
  vacant?: boolean;
  /** It has been ready at some time. */
  began: boolean;
  /** It has shown signs of life. */
  seen: boolean;
  /** The caller that was last seen as it. It has `stopped` if that ended without `run done`, and was `asked` first. */
  worker?: string;
  stopped?: boolean;
  asked?: boolean;
  grants: FrozenClaim[];
  wants: Want[];
  /** What it has released of its plan's claims, and the files that it had changed there. */
  givenUp: Glob[];
  workedOn: string[];
  handover?: Handover;
  /** Why its worktree could not be prepared. */
  why?: string;
  /** `unfit`: the last attempt to prepare it failed. */
  worktree?: { start: string; made: boolean; unfit?: boolean };
  merge?: Merge;
  /** Where the target was when its branch first went in. */
  landedOn?: string;
  /** The shared git settings that `setup` wrote for it. */
  configured?: string[];
}

export const newTurn = (): Turn => ({
  state: 'waiting',
  began: false,
  seen: false,
  grants: [],
  wants: [],
  givenUp: [],
  workedOn: [],
});

const UNATTENDED = { worker: undefined, stopped: false, asked: false };

export function applyEvent(turn: Turn, event: TurnEvent): void {
  switch (event.type) {
    case 'waiting':
    case 'ready':
      Object.assign(turn, {
        ...UNATTENDED,
        state: event.type,
        why: undefined,
        began: turn.began || event.type === 'ready',
      });
      if (turn.worktree && event.type === 'ready') turn.worktree.unfit = false;
      break;
    case 'done':
    case 'failed':
      Object.assign(turn, { state: event.type, why: event.why, wants: [], handover: event.handover ?? turn.handover });
      if (turn.worktree && event.why) turn.worktree.unfit = true;
      break;
    case 'joined':
      // Of two callers that join at once, the first in the log has the id.
      Object.assign(turn, {
        caller: turn.vacant ? event.caller : (turn.caller ?? event.caller),
        vacant: false,
        seen: true,
      });
      if (turn.caller === event.caller) turn.stopped = false;
      break;
    case 'renewed':
      // A later plan has the id of one that has ended.
      for (const key of Object.keys(turn)) delete turn[key as keyof Turn];
      Object.assign(turn, newTurn());
      break;
    case 'released':
      Object.assign(turn, { ...UNATTENDED, vacant: true, seen: false });
      break;
    case 'seen':
      Object.assign(turn, { seen: true, stopped: false, worker: event.by ?? turn.worker });
      break;
    case 'asked':
    case 'stopped':
      turn[event.type] = true;
      break;
    case 'granted':
      // Format 2 kept the paths alone.
      turn.grants.push(
        ...event.claims.map((claim): FrozenClaim => ({ via: 'grant', op: 'targeted', basis: 'structure', ...claim })),
      );
      turn.wants = turn.wants.filter(({ claims }) => !coverAll(event.claims, claims));
      break;
    case 'wanted':
      turn.wants = [...turn.wants.filter(({ paths }) => `${paths}` !== `${event.want.paths}`), event.want];
      break;
    case 'gave-up':
      turn.grants = without(turn.grants, event.globs);
      turn.wants = turn.wants.filter(({ claims }) => without(claims, event.globs).length);
      turn.givenUp.push(...event.globs);
      turn.workedOn.push(...event.workedOn);
      break;
    case 'making':
      turn.worktree = { start: event.start, made: false };
      break;
    case 'moved':
      if (turn.worktree) turn.worktree.start = event.start;
      break;
    case 'made':
      if (turn.worktree) turn.worktree.made = true;
      break;
    case 'configured':
      turn.configured = [...(turn.configured ?? []), ...event.entries];
      break;
    case 'landed':
      turn.landedOn ??= event.on;
      break;
    case 'merging':
      turn.merge = event.merge ?? undefined;
      break;
  }
}
