// Who among a clone's agents has a part in its run: the sessions that lead it, and the subagents that are its members.

import { unique } from '../../base/collections.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import type { Relation } from '../../ownership/peers.ts';
import type { Member, RunState } from '../../plan/frozen.ts';
import type { Attendee, Presence } from '../agents/presence.ts';
import { atWork, memberNamed, memberOfType, type Run, record } from '../state/run.ts';
import type { Caller } from './caller.ts';
import { relationTo, type Standpoint } from './company.ts';
import type { Attendance } from './visit.ts';

/** Long enough for a spawn to be approved, and for its subagent to make a first call. */
export const SPAWN_MS = 2 * 60_000;

/** The sessions that dispatch a run. Until one has shown that it does, it is the first that was seen and is no member. */
export function leadsOf({ leads, agents }: RunState): string[] {
  const shown = leads.filter(({ presumed }) => !presumed);
  const isMember = (session: string): boolean =>
    agents.some(({ turn }) => turn.caller === session && (turn.state === 'ready' || turn.state === 'waiting'));
  return unique((shown.length ? shown : leads).map(({ session }) => session)).filter(
    (session) => shown.length || !isMember(session),
  );
}

export function noteLead(run: Run, session: string, presumed = false): void {
  const isKnown = presumed
    ? leadsOf(run).length > 0
    : run.leads.some((lead) => lead.session === session && !lead.presumed);
  if (session && !isKnown) record(run, { type: 'led', agent: DISPATCHER, session, presumed: presumed || undefined });
}

/** Whether a member that has begun is no longer there to finish. */
export const hasStopped = ({ turn }: Member, presence: Presence | undefined): boolean =>
  turn.state === 'ready' && (!!turn.stopped || (!!turn.worker && !!presence && !presence.isKeyLive(turn.worker)));

export const hasPartIn = (run: RunState, { key, session }: Attendee): boolean =>
  leadsOf(run).includes(session) || run.agents.some(({ turn }) => turn.worker === key);

/** Whether anyone who has a part in a run is live. */
export const isAttended = (run: RunState, presence: Presence): boolean =>
  [...leadsOf(run), ...run.agents.map(({ turn }) => (turn.state === 'ready' ? turn.worker : undefined))].some(
    presence.isKeyLive,
  );

/** The member whose brief a prompt is, or points to. One that names several is a dispatcher's. */
function memberInPrompt(run: Run, prompt = ''): Member | undefined {
  const named = (pattern: RegExp): Member[] =>
    unique([...prompt.matchAll(pattern)].flatMap(([, id]) => memberNamed(run, id) ?? []));
  const byText = named(/You are the agent `([^`]+)`/g);
  const [member, other] = byText.length ? byText : named(/lint-briefs\/run\/briefs\/([^\s/`'"]+)\.md/g);
  return other ? undefined : member;
}

export const memberSpawned = (run: Run, { type, prompt }: { type?: string; prompt?: string }): Member | undefined =>
  memberOfType(run, type) ?? memberInPrompt(run, prompt);

/** Binds a caller to a member, unless someone who is still there has it. */
export function bind(run: Run, member: Member, caller: string, presence: Presence | undefined): boolean {
  const { id, turn } = member;
  if (turn.caller === caller && !turn.vacant) return true;
  // A replacement that is known by its type has been seen as the member already.
  const isReplacing = turn.worker === caller && !!turn.caller && presence?.isKeyLive(turn.caller) === false;
  const hasGone = turn.caller !== caller && (isReplacing || hasStopped(member, presence));
  record(run, ...(hasGone ? [{ type: 'released', agent: id } as const] : []), { type: 'joined', agent: id, caller });
  // Read again, as another caller may have joined in the same instant.
  return memberNamed(run.store.load(), id)?.turn.caller === caller;
}

/** Notes the start of a subagent, and once the harness has named that, binds it to the member whose brief it has. */
export function noteSpawn(
  run: Run,
  { action, phase, session, id: call = '' }: ToolEvent,
  presence: Presence | undefined,
): void {
  if (action.kind !== 'spawn') return;
  const member = memberSpawned(run, action);
  if (member) noteLead(run, session);
  if (phase === 'before') record(run, { type: 'spawning', agent: member?.id ?? '', session, call, at: Date.now() });
  else record(run, { type: 'spawned', agent: member?.id ?? '', call });
  if (!member || !action.spawned || run.agents.some(({ turn }) => turn.caller === action.spawned)) return;
  if (bind(run, member, action.spawned, presence) && action.finished)
    record(run, { type: 'stopped', agent: member.id });
}

/** The member that a subagent was started as, where the harness has not said so yet. */
export function memberStartedAs(run: Run, event: ToolEvent, { presence, self }: Attendance): Member | undefined {
  const opening = event.opening?.();
  if (opening) return memberInPrompt(run, opening);
  // With one spawn open and one newcomer, there is no other way to pair them.
  const [spawn, another] = run.spawns.filter(
    ({ session, at }) => session === event.session && Date.now() - at < SPAWN_MS,
  );
  const isNewcomer = ({ key, lead, checkouts }: Attendee): boolean =>
    lead === self.lead &&
    Math.min(...Object.values(checkouts)) >= (spawn?.at ?? 0) &&
    !run.agents.some(({ turn }) => turn.caller === key || turn.worker === key);
  const newcomers = presence.present.filter(isNewcomer);
  return spawn && !another && newcomers.length === 1 && newcomers[0]?.key === self.key
    ? memberNamed(run, spawn.agent)
    : undefined;
}

/** A caller in a run, among the agents that are in no plan. Undefined if it is a member or a lead, and there are none. */
export function standpointIn(run: Run, { role }: Caller, { presence, self }: Attendance): Standpoint | undefined {
  const hasPart = (agent: Attendee): boolean => hasPartIn(run, agent);
  if (role !== 'unplanned') {
    if (presence.live().every(hasPart)) return undefined;
    const relate = (author: string): Relation => {
      const holder = presence.holderOf(author);
      return holder && !hasPart(holder)
        ? relationTo(presence, self, author)
        : { is: holder || !presence.known(author) ? 'own' : 'loose' };
    };
    return { presence, self, relate, isPlanned: true };
  }
  const peer = (id: string): Relation => ({ is: 'peer', id, sameSession: false });
  const attended = isAttended(run, presence);
  const members = new Map([...run.agents, ...run.retired].map((member) => [member.id, member]));
  const relate = (author: string): Relation => {
    if (!members.has(author) && author !== DISPATCHER) return relationTo(presence, self, author);
    return attended ? peer(members.get(author)?.turn.state === 'ready' ? author : DISPATCHER) : { is: 'loose' };
  };
  return {
    presence,
    self,
    relate,
    expected: atWork(run).flatMap(({ id, worktree }) => (attended && !worktree ? peer(id) : [])),
  };
}

export function noteSeen(run: Run, { agent }: Caller, attendance: Attendance | undefined): void {
  const by = attendance?.self.key;
  if (agent && (!agent.turn.seen || agent.turn.stopped || (by && agent.turn.worker !== by)))
    record(run, { type: 'seen', agent: agent.id, by });
}
