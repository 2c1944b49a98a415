// The file that `install opencode` writes. It only translates; all that is decided, the guard decides.

import type { Extension, HookLine } from '../harness.ts';

export const pluginSource = ({ command, runsOnly, runDir, markerDir, seconds }: HookLine, harmless: string[]): string =>
  `// Hands OpenCode's tool calls to the lint-briefs guard. \`lint-briefs uninstall opencode\` takes it out.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const HOOK = ${JSON.stringify(command)};
const RUNS_ONLY = ${runsOnly};
const MARKER = ${JSON.stringify(markerDir ?? null)};
const HARMLESS = ${JSON.stringify(harmless)};
const SHELL = process.platform === 'win32' ? ['powershell', '-NoProfile', '-Command'] : ['sh', '-c'];

/** The git common directories of the checkouts that hold a folder, the nearest first. */
function clonesAround(dir) {
  const above = dirname(dir) === dir ? [] : clonesAround(dirname(dir));
  let git = resolve(dir, '.git');
  if (!existsSync(git)) return above;
  if (statSync(git).isFile()) git = resolve(dir, readFileSync(git, 'utf8').slice('gitdir:'.length).trim());
  return [existsSync(git + '/commondir') ? resolve(git, '../..') : git, ...above];
}

export const LintBriefs = async ({ client, directory }) => {
  const clones = clonesAround(directory);
  const agents = new Map();
  const calls = new Map();
  // OpenCode does not wait for its event handlers, so the next call does.
  let events = Promise.resolve();

  /** An agent that is alone only leaves a sign of life. */
  function isNeeded(agent, isTool) {
    if (clones.some((git) => existsSync(git + '/${runDir}'))) return true;
    if (RUNS_ONLY || !clones.length) return false;
    if (!MARKER || !isTool || agent.who.agent_id) return true;
    try {
      utimesSync(resolve(clones[0], MARKER, String(process.pid)), new Date(), new Date());
      return false;
    } catch {
      return existsSync(resolve(clones[0], MARKER));
    }
  }

  /** Resolves to the reason for a refusal, if there is one. */
  async function send(agent, hook_event_name, fields) {
    if (!isNeeded(agent, !!fields?.tool_name)) return undefined;
    const { systemMessage, hookSpecificOutput: said } = await new Promise((done) => {
      const options = { cwd: directory, timeout: ${seconds * 1000}, windowsHide: true };
      const { stdin } = execFile(SHELL[0], [...SHELL.slice(1), HOOK], options, (error, stdout) => {
        try {
          if (error) throw new Error(error.killed ? 'it took too long' : String(error.code));
          done(JSON.parse(stdout || '{}'));
        } catch ({ message }) {
          done({ systemMessage: 'lint-briefs: the guard did not answer, and a call passed unchecked: ' + message });
        }
      });
      stdin.on('error', () => {}).end(JSON.stringify({ hook_event_name, cwd: directory, ...agent.who, ...fields }));
    });
    if (systemMessage) client.tui?.showToast({ body: { message: systemMessage, variant: 'warning' } }).catch(() => {});
    agent.notices.push(...[systemMessage, said?.additionalContext].filter(Boolean));
    return said?.permissionDecisionReason;
  }

  /** A subagent is a session with a parent. */
  async function agentOf(id) {
    if (!agents.has(id)) {
      const { parentID, agent } = (await client.session.get({ path: { id } }).catch(() => {}))?.data ?? {};
      const lead = parentID && (await agentOf(parentID)).who.session_id;
      const who = lead ? { session_id: lead, agent_id: id, agent_type: agent } : { session_id: id };
      if (!agents.has(id)) agents.set(id, { who, notices: [] });
    }
    return agents.get(id);
  }

  async function end(agent) {
    if (!agent?.live) return;
    agent.live = false;
    // A subagent cannot be sent back to work from here.
    await send(agent, agent.who.agent_id ? 'SubagentStop' : 'SessionEnd', { stop_hook_active: true });
  }

  function finish(id, event) {
    const call = calls.get(id);
    calls.delete(id);
    return call && send(call.agent, event, call.fields);
  }

  const tell = (agent, text) => [text, ...agent.notices.splice(0)].join('\\n\\n');
  const leads = () => [...agents.values()].filter(({ who }) => !who.agent_id);

  function onEvent({ type, properties: { sessionID, part, info } = {} }) {
    const agent = agents.get(sessionID ?? info?.id);
    // A tool that throws gets no hook afterwards.
    if (part?.state?.status === 'error') return finish(part.sessionID + part.callID, 'PostToolUseFailure');
    if (type === 'session.idle' && agent) agent.idle = true;
    if (type === 'session.deleted' || (type === 'session.idle' && agent?.who.agent_id)) return end(agent);
  }

  return {
    async 'chat.message'({ sessionID }, { parts }) {
      await events;
      const agent = await agentOf(sessionID);
      const prompt = parts.find(({ type }) => type === 'text');
      agent.idle = false;
      if (agent.live) return;
      agent.live = true;
      if (agent.who.agent_id) agent.who.opening_prompt ??= prompt?.text;
      // Nothing says that the user has left a session, except that another begins.
      else for (const other of leads()) if (other.idle) await end(other);
      await send(agent, agent.who.agent_id ? 'SubagentStart' : 'SessionStart');
      if (prompt) prompt.text = tell(agent, prompt.text);
    },
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      if (HARMLESS.includes(tool)) return;
      await events;
      const agent = await agentOf(sessionID);
      const fields = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const refusal = tool !== 'read' && (await send(agent, 'PreToolUse', fields));
      if (refusal) throw new Error(refusal);
      calls.set(sessionID + callID, { agent, fields });
    },
    async 'tool.execute.after'({ sessionID, callID }, result) {
      await events;
      await finish(sessionID + callID, 'PostToolUse');
      const agent = await agentOf(sessionID);
      if (typeof result?.output === 'string') result.output = tell(agent, result.output);
    },
    event({ event }) {
      events = events.then(() => onEvent(event)).catch(() => {});
      return events;
    },
    async dispose() {
      await events;
      for (const lead of leads()) await end(lead);
    },
  };
};`;

export const trialSource: Extension['trial'] = (url, cwd, agentType, command) => `
const { LintBriefs } = await import(${JSON.stringify(url)});
const [directory, agent, command] = ${JSON.stringify([cwd, agentType, command])};
const get = async ({ path }) => ({ data: path.id === 'subagent' ? { parentID: 'lead', agent } : {} });
const hooks = await LintBriefs({ directory, client: { session: { get } } });
await hooks['tool.execute.before']({ tool: 'bash', sessionID: 'subagent', callID: 'test' }, { args: { command } })
  .catch(({ message }) => console.log(JSON.stringify({ deny: message })));`;
