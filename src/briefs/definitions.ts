import { ToolError } from '../base/errors.ts';
import { clip, list } from '../base/words.ts';
import type { Definitions } from '../harnesses/harness.ts';
import { HARNESSES, harnessesWith } from '../harnesses/registry.ts';
import type { PlannedAgent } from '../plan/plan.ts';
import { oneLine } from './markdown.ts';
import type { BriefSetting } from './setting.ts';
/** Briefs as they are, for any harness or person. */
export const PLAIN_TARGET = 'markdown';
type BriefFiles = Omit<Definitions, 'readOnlyTypes' | 'writingTypes' | 'isReadOnly'>;
const PLAIN_FILES: BriefFiles = { dir: 'briefs', extension: 'md', write: ({ brief }) => brief };

/** `markdown`, or the name of a harness that has subagent definitions. */
export type BriefTarget = string;

export const briefTargets = (): BriefTarget[] => [
  PLAIN_TARGET,
  ...harnessesWith('definitions').map(({ name }) => name),
];

export function definitionsFor(target: BriefTarget): BriefFiles {
  const found = target === PLAIN_TARGET ? PLAIN_FILES : HARNESSES.find(({ name }) => name === target)?.definitions;
  if (!found) throw new ToolError(`the target cannot be "${target}". Choose ${list(briefTargets(), 20, 'or')}.`);
  return found;
}

/** An agent's brief as the file that the target wants. */
export const defineAgent = (
  brief: string,
  agent: PlannedAgent,
  name: string,
  { target, runCommand }: BriefSetting,
): string =>
  definitionsFor(target).write({
    name,
    description: `Use only when the dispatcher starts "${agent.id}": ${clip(oneLine(agent.tasks[0]?.text.value ?? ''), 120)}`,
    brief,
    readOnly: agent.op === 'read-only',
    writes: agent.writes.length > 0,
    // In a run the worktree is ours; asking the harness for one would make a second.
    needsWorktree: agent.isolation === 'worktree' && !runCommand,
  });
