import { type KindsOf, wordWith } from '../../base/kinds.ts';
import type { RunState } from '../../plan/frozen.ts';
import type { Progress } from '../../repo/run-command.ts';
import { FILE_OUTCOMES } from './files.ts';
import { PLAN_OUTCOMES } from './plans.ts';
import { TURN_OUTCOMES } from './turns.ts';
import { verbsOf } from './verb.ts';
import { WORK_OUTCOMES } from './work.ts';
import { WORKTREE_OUTCOMES } from './worktrees.ts';
/** One thing that a verb did, or one reason why it did not. */
export type Outcome = KindsOf<typeof WORDINGS>;

/** What came of a verb. */
export interface RunResult {
  /** It did what was asked. */
  ok: boolean;
  outcomes: Outcome[];
  /** The outcomes in words. */
  lines: string[];
}

export interface RunOptions {
  /** Any directory in the repository or in one of its worktrees. Default: the working directory. */
  cwd?: string;
  progress?: Progress;
}

const WORDINGS = { ...PLAN_OUTCOMES, ...TURN_OUTCOMES, ...FILE_OUTCOMES, ...WORK_OUTCOMES, ...WORKTREE_OUTCOMES };

export const silent: Progress = () => {};

export const wordOutcome = (outcome: Outcome, command: string): string => wordWith(WORDINGS, outcome, verbsOf(command));

/** `command` starts lint-briefs. */
export const resultOf = (ok: boolean, outcomes: Outcome[], command = 'lint-briefs'): RunResult => ({
  ok,
  outcomes,
  lines: outcomes.map((outcome) => wordOutcome(outcome, command)),
});

export const succeeded = ({ plan }: RunState, ...outcomes: Outcome[]): RunResult =>
  resultOf(true, outcomes, plan.command);
export const declined = ({ plan }: RunState, ...outcomes: Outcome[]): RunResult =>
  resultOf(false, outcomes, plan.command);
