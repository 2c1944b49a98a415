import type { PathSet } from '../claims/glob.ts';

export type AgentState = 'waiting' | 'ready' | 'done' | 'failed';

/** What an agent handed in. */
export interface Handover {
  /** Undefined if it gave no list. */
  changed?: string[];
  note?: string;
  grepBack: { find: string; left: string[]; replaced: number }[];
}

/** A scratch worktree in which a branch is being merged. */
export interface Merge {
  dir: string;
  /** The commit that the scratch worktree was at before the merge. */
  from: string;
  /** When the merge was left to a person. Until then the worktree holds nothing but our own doing. */
  stoppedAt?: number;
}

export type TurnEvent = { agent: string } & (
  | { type: 'waiting' | 'ready' | 'released' | 'seen' | 'made' | 'removing' }
  | { type: 'joined'; caller: string }
  | { type: 'granted'; claims: PathSet[] }
  | { type: 'done' | 'failed'; handover?: Handover; why?: string }
  | { type: 'making'; start: string }
  | { type: 'prepared'; at: number }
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
  grants: PathSet[];
  handover?: Handover;
  /** Why its worktree could not be prepared. */
  why?: string;
  worktree?: { start: string; made: boolean; preparedAt?: number; removing?: boolean };
  merge?: Merge;
}

export const newTurn = (): Turn => ({ state: 'waiting', began: false, seen: false, grants: [] });

export function applyEvent(turn: Turn, event: TurnEvent): void {
  switch (event.type) {
    case 'waiting':
    case 'ready':
      Object.assign(turn, { state: event.type, why: undefined, began: turn.began || event.type === 'ready' });
      break;
    case 'done':
    case 'failed':
      Object.assign(turn, { state: event.type, why: event.why, handover: event.handover ?? turn.handover });
      break;
    case 'joined':
      // Of two callers that join at once, the first in the log has the id.
      Object.assign(turn, {
        caller: turn.vacant ? event.caller : (turn.caller ?? event.caller),
        vacant: false,
        seen: true,
      });
      break;
    case 'released':
      Object.assign(turn, { vacant: true, seen: false });
      break;
    case 'seen':
      turn.seen = true;
      break;
    case 'granted':
      turn.grants.push(...event.claims);
      break;
    case 'making':
      turn.worktree = { start: event.start, made: false };
      break;
    case 'made':
    case 'removing':
      if (turn.worktree) turn.worktree[event.type] = true;
      break;
    case 'prepared':
      if (turn.worktree) turn.worktree.preparedAt = event.at;
      break;
    case 'merging':
      turn.merge = event.merge ?? undefined;
      break;
  }
}
