import { isWithin } from '../../base/paths.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import type { Member } from '../../plan/frozen.ts';
import { realPath } from '../../repo/checkout.ts';
import { memberNamed, memberOfType, type Run } from '../state/run.ts';
import { bind, leadsOf, memberStartedAs, noteLead } from './crew.ts';
import type { Attendance } from './visit.ts';

/**
 * Who makes a call. A stranger is a lead's subagent that has not joined, and an unplanned agent is of another session.
 * An unknown caller's harness does not say.
 */
export type Caller =
  | { role: 'agent'; agent: Member; by: 'join' | 'name' | 'worktree' }
  | { role: 'unplanned'; id: string; isSubagent: boolean; agent?: undefined }
  | { role: 'dispatcher' | 'stranger' | 'unknown'; agent?: undefined };

/** What a join binds. Undefined where the harness gives nothing to bind. */
export const callerKey = ({ knows, session, subagent }: ToolEvent): string | undefined =>
  knows === 'nothing' ? undefined : (subagent ?? session) || undefined;

function byIdentity(run: Run, event: ToolEvent, env: NodeJS.ProcessEnv): Caller {
  const key = callerKey(event);
  const bound = key ? run.agents.filter(({ turn }) => turn.caller === key) : [];
  // A lead that did one task itself is the dispatcher again once that is over.
  const joined =
    bound.find(
      ({ turn }) => (turn.state === 'ready' || turn.state === 'waiting') && (event.subagent || !turn.vacant),
    ) ?? (event.subagent ? bound[0] : undefined);
  if (joined) return { role: 'agent', agent: joined, by: 'join' };

  const named = memberOfType(run, event.agentType) ?? memberNamed(run, env.LINT_BRIEFS_AGENT);
  if (named) return { role: 'agent', agent: named, by: 'name' };

  const cwd = run.agents.some(({ worktree }) => worktree) ? realPath(event.cwd) : '';
  const owner = run.agents.find(({ worktree }) => worktree && isWithin(worktree.dir, cwd));
  if (owner) return { role: 'agent', agent: owner, by: 'worktree' };

  if (event.subagent) return { role: 'stranger' };
  return { role: event.knows === 'subagents' ? 'dispatcher' : 'unknown' };
}

/** Tells who a caller is, and notes what that shows about the run. Without `attendance`, every session is a lead. */
export function identifyCaller(run: Run, event: ToolEvent, env: NodeJS.ProcessEnv, attendance?: Attendance): Caller {
  const caller = byIdentity(run, event, env);
  if (!attendance || event.knows !== 'subagents') return caller;
  const { presence, self } = attendance;
  if (caller.agent && event.subagent) noteLead(run, event.session);
  if (caller.agent) return caller;
  const member = event.subagent ? memberStartedAs(run, event, attendance) : undefined;
  if (member && bind(run, member, self.key, presence)) return { role: 'agent', agent: member, by: 'join' };
  noteLead(run, event.session, true);
  return leadsOf(run).includes(event.session) ? caller : { role: 'unplanned', id: self.id, isSubagent: !!self.lead };
}

/** The name under which a caller's work is recorded, if it has one. */
export const authorOf = (caller: Caller): string | undefined =>
  caller.role === 'unplanned'
    ? caller.id
    : (caller.agent?.id ?? (caller.role === 'dispatcher' ? DISPATCHER : undefined));
