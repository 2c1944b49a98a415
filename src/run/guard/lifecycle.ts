// Sessions and subagents that start and end.

import { clip } from '../../base/words.ts';
import { canWrite } from '../../harnesses/registry.ts';
import type { Member } from '../../plan/frozen.ts';
import { liveView } from '../../repo/live-view.ts';
import type { Attendee } from '../agents/presence.ts';
import { atWork, type Run, record } from '../state/run.ts';
import { identifyCaller } from './caller.ts';
import { noteSeen } from './crew.ts';
import { isLifted } from './effects.ts';
import type { Answer } from './unplanned.ts';
import type { Visit } from './visit.ts';

/** A subagent that can write is told how to share the tree, unless its brief does that. */
function start({ event, here, presence, self, options }: Visit, run: Run | undefined): Answer {
  const caller = run && self && identifyCaller(run, event, options.env, { presence, self });
  if (run && caller) noteSeen(run, caller, self && { presence, self });
  const isTold = !!event.subagent && !caller?.agent && canWrite(event.agentType ?? '', liveView(here.root).read);
  return isTold ? { notices: [{ kind: 'greeting' }] } : {};
}

/** The members at work whose caller is going. */
function membersOf(run: Run, { presence }: Visit, key: string): Member[] {
  const keys = [key, ...presence.present.flatMap((agent) => (agent.session === key ? agent.key : []))];
  return atWork(run).filter(({ turn }) => keys.includes(turn.worker ?? (turn.vacant ? '' : (turn.caller ?? ''))));
}

function stop(visit: Visit, run: Run | undefined, key: string, lapsed = false): void {
  if (run) record(run, ...membersOf(run, visit, key).map(({ id }) => ({ type: 'stopped' as const, agent: id })));
  visit.leave(key, lapsed);
}

/** A member that wants to stop without `run done` is asked once. */
function end(visit: Visit, run: Run | undefined): Answer {
  const { event, leaver, presence, options } = visit;
  // One that never made a call has not been bound to its member yet.
  if (run && leaver && event.subagent)
    noteSeen(run, identifyCaller(run, event, options.env, { presence, self: leaver }), { presence, self: leaver });
  const [member] = run && event.subagent ? membersOf(run, visit, event.subagent) : [];
  if (run && member && !member.turn.asked && !event.again && !isLifted(options.env)) {
    record(run, { type: 'asked', agent: member.id });
    return { hold: { kind: 'turn-not-ended', agent: member.id } };
  }
  stop(visit, run, event.subagent ?? event.session);
  return {};
}

export const answerLifecycle = (visit: Visit, run: Run | undefined): Answer =>
  visit.event.phase === 'start' ? start(visit, run) : end(visit, run);

/** The subagent whose failure a spawn reports. The harness does not name it. */
function failedSubagent({ event, presence }: Visit, type: string | undefined): Attendee | undefined {
  const subagents = presence.present.filter(
    ({ lead, session, key }) => lead && session === event.session && key !== event.subagent,
  );
  const callOf = ({ key }: Attendee): string | undefined => event.spawnOf?.(key).call;
  const [only, other] = subagents.filter((agent) => !callOf(agent) && (!type || agent.type === type));
  return subagents.find((agent) => !!event.id && callOf(agent) === event.id) ?? (other ? undefined : only);
}

/** What a lead's call says of its subagents. One that fails, or is stopped from outside, has no event of its own. */
export function noteSubagents(visit: Visit, run: Run | undefined): void {
  const {
    event: { action, phase },
    presence,
  } = visit;
  const failed = phase === 'failed' && action.kind === 'spawn' && failedSubagent(visit, action.type);
  if (failed) stop(visit, run, failed.key, true);
  const key = action.kind === 'stop' ? action.subagent : action.kind === 'spawn' ? action.spawned : undefined;
  const agent = phase === 'after' ? presence.present.find((one) => one.lead && one.key === key) : undefined;
  if (agent && action.kind === 'spawn' && action.task) presence.save(Object.assign(agent, { task: clip(action.task) }));
  if (agent && (action.kind !== 'spawn' || action.finished)) stop(visit, run, agent.key);
}
