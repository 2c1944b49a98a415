// Claude Code's or Codex's JSONL as sessions, with their calls and subagents. What several files repeat is read once.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addRollout, parsed } from './codex.mjs';

const HOOKED = /^(?:Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|Read|Agent|Task|TaskStop|mcp__.*)$/;
const NOTIFICATION = /<task-notification>\s*<task-id>([^<]+)<\/task-id>[\s\S]*?<status>/g;
// The client turned these down before any hook ran, and these after the first one.
const INVALID = /^<tool_use_error>/;
const DENIED = /^(?:The user doesn|Permission (?:for|to)|Tool permission|Hook |PreToolUse)/;

export const isShell = ({ tool }) => /^(?:Bash|PowerShell|Monitor)$/.test(tool);
export const isSpawn = ({ tool }) => tool === 'Agent' || tool === 'Task';

const blocksOf = (entry) => (Array.isArray(entry.message?.content) ? entry.message.content : []);
const textOf = (content) =>
  Array.isArray(content) ? content.map(({ text }) => text ?? '').join('\n') : `${content ?? ''}`;

/** Claude Code's entries. A log of Codex's goes to `onRollout`, whole. */
function* entriesIn(folder, onRollout) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.jsonl'));
  for (const file of files.sort()) {
    const lines = readFileSync(join(folder, file), 'utf8').split('\n');
    const entries = lines.map(parsed).filter((entry) => Date.parse(entry?.timestamp));
    if (entries.some(({ type }) => type === 'session_meta')) onRollout(entries);
    else yield* entries.filter(({ sessionId }) => sessionId);
  }
}

/** The subagent that an entry belongs to, if any. Early versions give a sidechain no id, only its chain of parents. */
function agentOf(entry, chains) {
  if (entry.data?.type === 'agent_progress') return entry.data.agentId;
  if (!entry.isSidechain) return undefined;
  chains.set(entry.uuid, entry.agentId ?? chains.get(entry.parentUuid) ?? entry.uuid);
  return chains.get(entry.uuid);
}

function resultOf(block, { toolUseResult }, end) {
  const text = textOf(block.content);
  const failure = INVALID.test(text) ? 'invalid' : DENIED.test(text) ? 'denied' : 'failed';
  const response = typeof toolUseResult === 'object' && toolUseResult ? toolUseResult : undefined;
  return { end, text, response, outcome: block.is_error ? failure : 'ok' };
}

/** When each background task was reported to have ended. A report is logged when it is queued and again when read. */
function noteEnds(entry, time, session) {
  const text = textOf(entry.content ?? entry.attachment?.prompt ?? (entry.type === 'user' && entry.message?.content));
  for (const [, id] of text.matchAll(NOTIFICATION)) session.reports.push({ id, time });
}

/**
 * A session is `{id, root, first, last, calls, reports}`. A call is `{id, tool, input, cwd, branch, agent, start}`,
 * with `{end, outcome, text, response}` if its result was logged, and `spawned` if it is known to have started a subagent.
 */
export function readSessions(folder) {
  const [sessions, calls, results, spawned, chains, ofCodex] = Array.from({ length: 6 }, () => new Map());
  const seen = new Set();
  for (const entry of entriesIn(folder, (entries) => addRollout(entries, sessions, ofCodex))) {
    const agent = agentOf(entry, chains);
    const key = entry.uuid ?? `${entry.timestamp} ${entry.type} ${entry.operation}`;
    if (seen.has(key)) continue;
    seen.add(key);

    const logged = Date.parse(entry.timestamp);
    const id = entry.sessionId;
    if (!sessions.has(id)) sessions.set(id, { id, first: logged, last: logged, calls: [], reports: [] });
    const session = sessions.get(id);
    session.first = Math.min(session.first, logged);
    session.last = Math.max(session.last, logged);
    if (entry.cwd && !(session.rootTime <= logged)) Object.assign(session, { root: entry.cwd, rootTime: logged });
    noteEnds(entry, logged, session);

    const isProgress = entry.data?.type === 'agent_progress';
    if (isProgress) spawned.set(entry.parentToolUseID, agent);
    const inner = isProgress ? (entry.data.message ?? {}) : entry;
    const time = Date.parse(inner.timestamp) || logged;
    for (const block of blocksOf(inner)) {
      if (block.type === 'tool_result' && !results.get(block.tool_use_id)?.response)
        results.set(block.tool_use_id, resultOf(block, inner, time));
      if (block.type !== 'tool_use' || !HOOKED.test(block.name)) continue;
      // A subagent's own file has its directory; a progress entry has only the lead's.
      if (calls.has(block.id)) {
        if (entry.isSidechain && entry.cwd) calls.get(block.id).cwd = entry.cwd;
        continue;
      }
      const call = { id: block.id, tool: block.name, input: block.input ?? {}, cwd: entry.cwd, agent, start: time };
      calls.set(call.id, Object.assign(call, { branch: entry.gitBranch }));
      session.calls.push(call);
    }
  }
  for (const call of calls.values()) {
    Object.assign(call, results.get(call.id));
    if (isSpawn(call))
      call.spawned = call.response?.agentId ?? spawned.get(call.id) ?? /^agentId: (\w+)/m.exec(call.text ?? '')?.[1];
  }
  // A read has a hook only after it succeeds.
  const reachedHook = ({ tool, outcome }) => (tool === 'Read' ? outcome === 'ok' : outcome !== 'invalid');
  return [...sessions.values()]
    .map((session) => ({ ...session, calls: session.calls.filter(reachedHook).sort((a, b) => a.start - b.start) }))
    .filter(({ root, calls }) => root?.startsWith('/') && calls.length);
}
