/** What a tool is about to do, or has done. Paths are absolute. */
export type Action =
  | { kind: 'read'; path: string; offset?: number; limit?: number }
  | { kind: 'write'; files: { path: string; whole: boolean }[] }
  | { kind: 'shell'; command: string; cwd: string }
  | { kind: 'spawn'; type?: string; ownWorktree: boolean }
  | { kind: 'other' };

/** One hook call, whichever harness made it. */
export interface ToolEvent {
  phase: 'before' | 'after' | 'failed' | 'end' | 'other';
  cwd: string;
  session: string;
  /** A subagent's instance, and the name of its definition. */
  subagent?: string;
  agentType?: string;
  /** What the harness can tell apart: a lead from its subagents, only one session from another, or nothing. */
  knows: 'subagents' | 'sessions' | 'nothing';
  action: Action;
}

export type Payload = Record<string, unknown>;

/** How one harness speaks to its hooks. */
export interface Dialect {
  recognises(payload: Payload): boolean;
  knows: ToolEvent['knows'];
  /** The reply that refuses a call. To pass, a hook says nothing: an `allow` would skip the user's prompt. */
  refuse(reason: string): object;
}
