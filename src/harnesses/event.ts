import type { Replacement } from '../base/replacement.ts';

/** What a tool is about to do, or has done. Paths are absolute. */
export type ToolAction =
  | { kind: 'read'; path: string; offset?: number; limit?: number }
  | { kind: 'write'; files: { path: string; whole: boolean; replacements?: Replacement[]; content?: string }[] }
  | { kind: 'shell'; command: string; cwd: string; background?: boolean }
  // After the call, `spawned` is the new subagent, and `finished` says that it has run to its end already.
  | {
      kind: 'spawn';
      type?: string;
      ownWorktree: boolean;
      prompt?: string;
      task?: string;
      spawned?: string;
      finished?: boolean;
    }
  | { kind: 'stop'; subagent: string }
  // A tool that may write anything, as an MCP server's can, and one that writes no file.
  | { kind: 'unknown' | 'other' };

/** One hook call, whichever harness made it. */
export interface ToolEvent {
  /** `start` and `end` are of the subagent, if there is one, and otherwise of the session. */
  phase: 'before' | 'after' | 'failed' | 'start' | 'end' | 'other';
  /** At an `end`: a hook has sent it back to work before. */
  again?: boolean;
  cwd: string;
  session: string;
  /** `session` is whoever started the subagent, and that may be another subagent. */
  sessionIsParent?: boolean;
  /** The harness's name for the call, if it has one. */
  id?: string;
  /** A subagent's instance, and the name of its definition. */
  subagent?: string;
  agentType?: string;
  /** What the harness can tell apart: a lead from its subagents, only one session from another, or nothing. */
  knows: 'subagents' | 'sessions' | 'nothing';
  action: ToolAction;
  /** The start of the subagent's transcript, where the harness keeps one. */
  opening?(): string | undefined;
  /** The call that started one of the session's subagents, and what for, where the harness keeps that. */
  spawnOf?(subagent: string): { call?: string; task?: string };
}
