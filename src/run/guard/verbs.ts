import { skimCommandLine } from '../../base/command-line.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import type { Member } from '../../plan/frozen.ts';
import type { EffectOf } from '../../shell/effects.ts';
import { memberNamed, type Run, record } from '../state/run.ts';
import { type Caller, callerKey } from './caller.ts';
import type { Refusal } from './refusal.ts';

function join(run: Run, caller: Caller, wanted: Member, event: ToolEvent): Refusal | Caller {
  const free =
    caller.role !== 'agent' || caller.by === 'worktree' || (caller.by === 'join' && caller.agent.turn.state === 'done');
  if (caller.agent && caller.agent !== wanted && (!free || (caller.by === 'worktree' && !event.subagent))) {
    return { kind: 'other-identity', agent: caller.agent.id };
  }
  const key = callerKey(event);
  if (!key) return caller;
  if (wanted.turn.caller !== key || wanted.turn.vacant) record(run, { type: 'joined', agent: wanted.id, caller: key });
  // Read again, as another caller may have joined in the same instant.
  if (memberNamed(run.store.load(), wanted.id)?.turn.caller === key)
    return { role: 'agent', agent: wanted, by: 'join' };
  return { kind: 'id-taken', agent: wanted.id };
}

/** Judges a call of lint-briefs itself. Returns a refusal, or who the caller is afterwards. */
export function judgeVerb(
  run: Run,
  caller: Caller,
  { args }: EffectOf<'lint-briefs'>,
  event: ToolEvent,
): Refusal | Caller {
  const { name, operands, access } = skimCommandLine(args);
  const subject = memberNamed(run, operands[0]);
  if (name === 'run join')
    return subject
      ? join(run, caller, subject, event)
      : { kind: 'unknown-agent', agents: run.agents.map(({ id }) => id) };
  if (access === 'anyone' || caller.role === 'dispatcher' || caller.role === 'unknown') return caller;
  if (caller.role !== 'agent') return { kind: 'not-joined' };
  if (access === 'self' && subject === caller.agent) return caller;
  return { kind: 'dispatchers-verb', agent: caller.agent.id, byDirectory: caller.by === 'worktree' };
}
