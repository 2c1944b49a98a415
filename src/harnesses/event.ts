import type { Replacement } from '../base/replacement.ts';

/** What a tool is about to do, or has done. Paths are absolute. */
export type ToolAction =
  | { kind: 'read'; path: string; offset?: number; limit?: number }
  | { kind: 'write'; files: { path: string; whole: boolean; replacements?: Replacement[]; content?: string }[] }
  | { kind: 'shell'; command: string; cwd: string; background?: boolean }
  | { kind: 'spawn'; type?: string; ownWorktree: boolean }
  // A tool that may write anything, as an MCP server's can, and one that writes no file.
  | { kind: 'unknown' | 'other' };

/** One hook call, whichever harness made it. */
export interface ToolEvent {
  phase: 'before' | 'after' | 'failed' | 'end' | 'other';
  cwd: string;
  session: string;
  /** The harness's name for the call, if it has one. */
  id?: string;
  /** A subagent's instance, and the name of its definition. */
  subagent?: string;
  agentType?: string;
  /** What the harness can tell apart: a lead from its subagents, only one session from another, or nothing. */
  knows: 'subagents' | 'sessions' | 'nothing';
  action: ToolAction;
}
