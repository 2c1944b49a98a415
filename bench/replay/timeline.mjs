// Sessions as the hook events that Claude Code would have sent, in the order of time.
// An event is `{name, time, session, agent?, type?, call?}`. One that is `unsent` marks an end that fires no hook.
import { isSpawn } from './transcripts.mjs';

/** The guard's idle time. It goes by the real clock, so the replay ends whoever has been silent for this long. */
const IDLE_MS = 30 * 60_000;

const byTime = (a, b) => a.time - b.time;

/** A call is logged when the model writes it, but waits for the caller's earlier ones. Only spawns run side by side. */
function callEvents(calls) {
  const free = new Map();
  return calls.flatMap((call) => {
    const { agent } = call;
    const start = Math.max(call.start, free.get(agent) ?? 0);
    const end = Math.max(start, call.end ?? 0);
    free.set(agent, isSpawn(call) ? start : end);
    const after = { ok: 'PostToolUse', failed: 'PostToolUseFailure' }[call.outcome];
    return [
      ...(call.tool === 'Read' ? [] : [{ name: 'PreToolUse', time: start, agent, call }]),
      ...(call.spawned ? [{ name: 'SubagentStart', time: start, agent: call.spawned }] : []),
      ...(call.spawned && call.outcome && !isBackground(call)
        ? [{ name: 'SubagentStop', time: end, agent: call.spawned, unsent: call.outcome === 'failed' }]
        : []),
      ...(after ? [{ name: after, time: end, agent, call }] : []),
      ...(after === 'PostToolUse' && call.tool === 'TaskStop' && call.input.task_id
        ? [{ name: 'SubagentStop', time: end, agent: call.input.task_id, unsent: true }]
        : []),
    ];
  });
}

const isBackground = ({ outcome, response, input }) =>
  outcome === 'ok' && (response ? !!response.isAsync : !!input.run_in_background);

/** All that the transcript shows. A subagent whose end it does not show stops after its last sign of life. */
function recordedEvents({ calls, reports }) {
  const stops = reports.map(({ id, time }) => ({ name: 'SubagentStop', time, agent: id }));
  const events = [...callEvents(calls), ...stops].sort(byTime);
  const lastOf = new Map(events.map((event) => [event.agent, event]));
  return events.flatMap((event) =>
    event.agent && event.name !== 'SubagentStop' && lastOf.get(event.agent) === event
      ? [event, { name: 'SubagentStop', time: event.time, agent: event.agent }]
      : [event],
  );
}

/** One session's events, with a start before anyone acts and an end after each long silence. */
function eventsOf(session) {
  const spawns = new Map(session.calls.filter((call) => call.spawned).map((call) => [call.spawned, call]));
  const events = [];
  /** When each live subagent was last heard, and under `undefined` the session as a whole. */
  const heard = new Map();
  function emit(event) {
    const spawn = spawns.get(event.agent);
    const type = event.agent && (spawn?.input.subagent_type ?? 'general-purpose');
    events.push({ ...event, session: session.id, type, spawn });
  }
  function start(agent, time) {
    if (!heard.has(agent))
      emit({ name: agent ? 'SubagentStart' : 'SessionStart', time, agent, again: !!events.length });
    heard.set(agent, time);
  }
  function stop(agent, time, unsent) {
    if (heard.delete(agent)) emit({ name: agent ? 'SubagentStop' : 'SessionEnd', time, agent, unsent });
  }
  const subagentsFirst = () => [...heard].reverse();

  const recorded = recordedEvents(session);
  start(undefined, Math.min(session.first, recorded[0].time));
  for (const event of recorded) {
    const { name, time, agent } = event;
    for (const [who, last] of subagentsFirst()) if (time - last > IDLE_MS) stop(who, last + IDLE_MS);
    if (name === 'SubagentStop') stop(agent, time, event.unsent);
    else {
      start(undefined, time);
      start(agent, time);
      if (event.call) emit(event);
    }
  }
  for (const [who, last] of subagentsFirst()) stop(who, Math.min(Math.max(session.last, last), last + IDLE_MS));
  return events;
}

/** The sessions' events, merged, and cut into spells of work: between two, nobody is live or has acted for a while. */
export function spellsOf(sessions) {
  const spells = [];
  const live = new Set();
  let active = -Infinity;
  for (const event of sessions.flatMap(eventsOf).sort(byTime)) {
    if (!live.size && event.time - active > IDLE_MS) spells.push([]);
    spells.at(-1).push(event);
    if (event.name === 'SessionStart') live.add(event.session);
    if (event.name === 'SessionEnd') live.delete(event.session);
    else if (event.name !== 'SubagentStop') active = event.time;
  }
  return spells;
}
