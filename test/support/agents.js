import { Repo } from './repo.js';

let calls = 0;

export const TEXT = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n';

/** A session's main thread or a subagent, as Claude Code shows it to the hook. A refused call does not happen. */
export class Agent {
  /** What it has been told beside its calls. */
  heard = [];

  constructor(repo, { session = 'first', name, type = 'general-purpose', cwd = repo.dir, env } = {}) {
    Object.assign(this, { repo, name, cwd, env });
    this.identity = { session_id: session, ...(name && { agent_id: name, agent_type: type }) };
  }

  send(hook_event_name, fields) {
    const reply = this.repo.guard({ ...this.identity, cwd: this.cwd, hook_event_name, ...fields }, { env: this.env });
    const notice = reply?.hookSpecificOutput?.additionalContext;
    if (notice) this.heard.push(notice);
    return reply;
  }

  start() {
    this.send(this.name ? 'SubagentStart' : 'SessionStart');
    return this;
  }

  stop = (fields) => this.send(this.name ? 'SubagentStop' : 'SessionEnd', fields);

  /** Returns the reason for a refusal, or null. What `act` returns is the tool's response. */
  call(tool_name, tool_input, act = () => {}) {
    const call = { tool_name, tool_input, tool_use_id: `call-${++calls}` };
    const reason = this.send('PreToolUse', call)?.hookSpecificOutput?.permissionDecisionReason;
    if (!reason) this.send('PostToolUse', { ...call, tool_response: act() ?? {} });
    return reason ?? null;
  }

  reads = (file) => this.call('Read', { file_path: this.repo.path(file) });

  writes = (file, content) =>
    this.call('Write', { file_path: this.repo.path(file), content }, () => void this.repo.write(file, content));

  edits = (file, old_string, new_string) =>
    this.call('Edit', { file_path: this.repo.path(file), old_string, new_string }, () => {
      this.repo.write(file, this.repo.read(file).replace(old_string, new_string));
    });

  /** Has a command judged, and does not run it. */
  asks = (command) => this.call('Bash', { command });

  runs = (command) =>
    this.call('Bash', { command }, () => {
      const { status, stderr } = this.repo.sh(command, { cwd: this.cwd });
      if (status) throw new Error(`${command} failed: ${stderr}`);
    });

  /** A program that the guard does not know, and what it does. */
  runsUnknown = (act) => this.call('Bash', { command: './tool' }, () => void act());
}

/** A lead with two subagents that have each changed a file. */
export function team(files = {}, options) {
  const repo = new Repo({ 'src/a.txt': TEXT, 'src/b.txt': TEXT, 'src/c.txt': TEXT, ...files }, options);
  const [lead, a, b] = [undefined, 'a', 'b'].map((name) => new Agent(repo, { name, type: name }).start());
  a.edits('src/a.txt', 'two', 'two from a');
  b.edits('src/b.txt', 'two', 'two from b');
  for (const one of [a, b]) one.heard.length = 0;
  return { repo, lead, a, b };
}

/** The commands that a message tells its reader to run. */
export const commandsIn = (text) =>
  [...text.slice(text.search(/\. [A-Z]/)).matchAll(/`([^`]+)`/g)].flatMap(([, span]) =>
    span.includes(' ') ? span : [],
  );
