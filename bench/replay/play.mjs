// Sends the events of one directory's sessions to the guard, and keeps a throwaway repository in step with them.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Session } from '../../dist/index.js';
import { scratch } from '../support.mjs';
import { Mirror } from './mirror.mjs';
import { applyShell } from './shell.mjs';
import { spellsOf } from './timeline.mjs';
import { isShell } from './transcripts.mjs';
import { Tree } from './tree.mjs';

function fieldsOf({ name, call, again }) {
  if (name === 'SessionStart') return { source: again ? 'resume' : 'startup' };
  if (name === 'SessionEnd') return { reason: 'other' };
  if (name === 'SubagentStop') return { stop_hook_active: false };
  if (!call) return {};
  return {
    tool_name: call.tool,
    tool_input: call.input,
    tool_use_id: call.id,
    ...(name === 'PostToolUse' && {
      tool_response: { ...call.response, ...(call.spawned && { agentId: call.spawned }) },
    }),
    ...(name === 'PostToolUseFailure' && { error: call.text, is_interrupt: false }),
  };
}

const logOf = ({ base }, session) => join(base, 'transcripts', encodeURIComponent(session));

const payloadOf = (event, tree) => ({
  hook_event_name: event.name,
  session_id: event.session,
  transcript_path: `${logOf(tree, event.session)}.jsonl`,
  cwd: (event.call ?? event.spawn)?.cwd ?? tree.root,
  ...(event.agent && { agent_id: event.agent, agent_type: event.type }),
  ...fieldsOf(event),
});

/** The file in which Claude Code says which call started a subagent. It appears just after SubagentStart. */
function writeMeta(tree, { session, agent, type, spawn }) {
  const meta = { agentType: type, description: spawn?.input.description, toolUseId: spawn?.id };
  tree.write(`${logOf(tree, session)}/subagents/agent-${agent}.meta.json`, JSON.stringify(meta));
}

/** Does what a call did, whatever the guard said of it. False if an edit did not fit. */
function apply(tree, { name, call }) {
  if (!name.startsWith('PostToolUse')) return true;
  if (isShell(call)) applyShell(tree, call);
  return name !== 'PostToolUse' || tree.apply(call);
}

/**
 * Yields `{event, judgement, company, fits, shorten}` for each event that is sent. `company` is whoever else is live,
 * but for the caller's own lead.
 */
export async function* play(root, sessions, makeGuard = (options) => new Session(options)) {
  const mirror = new Mirror(mkdtempSync(join(scratch, 'replay-')), root);
  const tree = new Tree(mirror);
  const guard = makeGuard({ env: {}, project: tree.root, waitMs: 0 });
  const moved = sessions.map((session) => ({ ...session, calls: session.calls.map((call) => mirror.call(call)) }));
  const live = new Map();
  for (const spell of spellsOf(moved)) {
    tree.prepare([...new Set(spell.flatMap(({ call }) => call ?? []))]);
    for (const event of spell) {
      const { name, session, agent } = event;
      if (name.endsWith('Start')) live.set(`${session} ${agent}`, event);
      if (name === 'SubagentStop' || name === 'SessionEnd') live.delete(`${session} ${agent}`);
      if (event.unsent) continue;
      const fits = apply(tree, event);
      const payload = payloadOf(event, tree);
      tree.mkdir(payload.cwd);
      const judgement = await guard.judge(payload).catch((failure) => ({ failure }));
      if (name === 'SubagentStart') writeMeta(tree, event);
      const company = [...live.values()].filter((one) => one.session !== session || (one.agent && one.agent !== agent));
      yield { event, judgement, company, fits, shorten: mirror.shorten };
    }
  }
  rmSync(mirror.base, { recursive: true, force: true });
}
