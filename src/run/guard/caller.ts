import { isWithin } from '../../base/paths.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import type { Member } from '../../plan/frozen.ts';
import { realPath } from '../../repo/checkout.ts';
import { memberNamed, type Run } from '../state/run.ts';

/** Who makes a call. A stranger is a subagent that has not joined; an unknown caller's harness does not say. */
export type Caller =
  | { role: 'agent'; agent: Member; by: 'join' | 'name' | 'worktree' }
  | { role: 'dispatcher' | 'stranger' | 'unknown'; agent?: undefined };

/** What a join binds. Undefined where the harness gives nothing to bind. */
export const callerKey = ({ knows, session, subagent }: ToolEvent): string | undefined =>
  knows === 'nothing' ? undefined : (subagent ?? session) || undefined;

export function identifyCaller(run: Run, event: ToolEvent, env: NodeJS.ProcessEnv): Caller {
  const key = callerKey(event);
  const bound = key ? run.agents.filter(({ turn }) => turn.caller === key) : [];
  // A lead that did one task itself is the dispatcher again once that is over.
  const joined =
    bound.find(
      ({ turn }) => (turn.state === 'ready' || turn.state === 'waiting') && (event.subagent || !turn.vacant),
    ) ?? (event.subagent ? bound[0] : undefined);
  if (joined) return { role: 'agent', agent: joined, by: 'join' };

  const named = memberNamed(run, event.agentType) ?? memberNamed(run, env.LINT_BRIEFS_AGENT);
  if (named) return { role: 'agent', agent: named, by: 'name' };

  const cwd = run.agents.some(({ worktree }) => worktree) ? realPath(event.cwd) : '';
  const owner = run.agents.find(({ worktree }) => worktree && isWithin(worktree.dir, cwd));
  if (owner) return { role: 'agent', agent: owner, by: 'worktree' };

  if (event.subagent) return { role: 'stranger' };
  return { role: event.knows === 'subagents' ? 'dispatcher' : 'unknown' };
}

/** The name under which a caller's work is recorded, if it has one. */
export const authorOf = (caller: Caller): string | undefined =>
  caller.agent?.id ?? (caller.role === 'dispatcher' ? DISPATCHER : undefined);
