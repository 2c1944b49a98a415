import { COMMANDS, skimCommandLine } from '../../base/command-line.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { isWithin } from '../../base/paths.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import { claimsOf, type Member } from '../../plan/frozen.ts';
import { findCheckout, isWorktreeOf, requireCheckout } from '../../repo/checkout.ts';
import { liveView } from '../../repo/live-view.ts';
import type { EffectOf } from '../../shell/effects.ts';
import { absolute } from '../../shell/shell.ts';
import type { Presence } from '../agents/presence.ts';
import { memberNamed, type Run, treeOf } from '../state/run.ts';
import { type Caller, callerKey } from './caller.ts';
import { bind, isAttended } from './crew.ts';
import type { Refusal } from './refusal.ts';

function join(run: Run, caller: Caller, wanted: Member, event: ToolEvent, presence?: Presence): Refusal | Caller {
  const free =
    caller.role !== 'agent' || caller.by === 'worktree' || (caller.by === 'join' && caller.agent.turn.state === 'done');
  if (caller.agent && caller.agent !== wanted && (!free || (caller.by === 'worktree' && !event.subagent))) {
    return { kind: 'other-identity', agent: caller.agent.id };
  }
  // A harness keeps a subagent inside the worktree that it has made for it.
  const here = event.subagent && findCheckout(event.cwd);
  if (
    here &&
    isWithin(run.plan.root, here.root) &&
    here.root !== run.plan.root &&
    isWorktreeOf(requireCheckout(run.plan.root).commonDir, here.root)
  )
    return { kind: 'in-other-worktree', agent: wanted.id, dir: treeOf(run, wanted) };
  const key = callerKey(event);
  if (!key) return caller;
  return bind(run, wanted, key, presence)
    ? { role: 'agent', agent: wanted, by: 'join' }
    : { kind: 'id-taken', agent: wanted.id };
}

/** The verbs that leave a run's agents and turns as they are, or only add to them. */
const FOR_OUTSIDERS = ['run start', 'run audit', 'run recover'];

/** Judges a call of lint-briefs itself. Returns a refusal, or who the caller is afterwards. */
export function judgeVerb(
  run: Run,
  caller: Caller,
  { args, cwd }: EffectOf<'lint-briefs'>,
  event: ToolEvent,
  presence?: Presence,
): Refusal | Caller {
  const { name, operands, access } = skimCommandLine(args);
  const subject = memberNamed(run, operands[0]);
  if (name === 'run join')
    return subject
      ? join(run, caller, subject, event, presence)
      : { kind: 'unknown-agent', agents: run.agents.map(({ id }) => id) };
  if (access === 'anyone' || caller.role === 'dispatcher' || caller.role === 'unknown') return caller;
  if (caller.role === 'unplanned') {
    const steers = !!name?.startsWith('run') && !FOR_OUTSIDERS.includes(name);
    return steers && presence && isAttended(run, presence)
      ? { kind: 'others-run', plans: run.plan.manifests.map((one) => one.name) }
      : caller;
  }
  if (caller.role !== 'agent') return { kind: 'not-joined' };
  const { agent } = caller;
  const holds = (typed: string): boolean =>
    anyHolds(claimsOf(agent), liveView(run.plan.root).real(absolute(typed, cwd) ?? '/'));
  if (access === 'holder' && agent.turn.state === 'ready' && operands.every(holds)) return caller;
  const ids = name && COMMANDS[name].operands === '<id…>' ? operands : operands.slice(0, 1);
  if (access === 'self' && ids.length && ids.every((id) => memberNamed(run, id) === agent)) return caller;
  return { kind: 'dispatchers-verb', agent: caller.agent.id, byDirectory: caller.by === 'worktree' };
}
