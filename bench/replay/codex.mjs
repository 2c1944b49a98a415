// Codex's rollout logs, whose lines are `{timestamp, type, payload}`, as the calls that Claude Code would have made.
import { resolve } from 'node:path';

const SHELLS = /^(?:exec_command|shell_command|shell|container\.exec)$/;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const SCRIPTED = new RegExp(
  String.raw`tools\.(?:exec|shell)_command\(\{((?:${STRING}|[^"}])*)\}|(?="\*\*\* Begin Patch)(${STRING})`,
  'g',
);
const FIELD = new RegExp(String.raw`"?(\w+)"?\s*:\s*(${STRING})`, 'g');
const EXIT = /^(?:Process exited with code|Exit code:) (-?\d+)/m;
const RUNNING = /^Process running with session ID (\d+)/m;

export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const quoted = (word) => (/^[\w./=:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function shellCalls({ cmd, command = cmd, workdir, working_directory: dir = workdir }, cwd) {
  if (!command) return [];
  const line = !Array.isArray(command)
    ? command
    : /^-l?c$/.test(command[1])
      ? command[2]
      : command.map(quoted).join(' ');
  return [{ tool: 'Bash', input: { command: line }, cwd: resolve(cwd, dir ?? '.') }];
}

/** One call for each file. A deletion is a write that `removes`, and a move is an edit with `movedTo`. */
function patchCalls(patch, cwd) {
  const sections = patch.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m).slice(1);
  return sections.map((section) => {
    const [, verb, path, body] = /^(\w+) File: ([^\n]*)(.*)/s.exec(section);
    const file_path = resolve(cwd, path.trim());
    const side = (text, marks) =>
      text
        .split('\n')
        .flatMap((line) => (line && marks.includes(line[0]) ? `${line.slice(1)}\n` : []))
        .join('');
    if (verb !== 'Update') {
      const kind = verb === 'Add' ? { response: { type: 'create' } } : { removes: true };
      return { tool: 'Write', input: { file_path, content: side(body, '+') }, cwd, ...kind };
    }
    const edits = body.split(/^@@.*/m).flatMap((chunk) => {
      const [old, added] = [side(chunk, ' -'), side(chunk, ' +')];
      // An empty old text would mean a new file.
      return old === added ? [] : { old_string: old || '\n', new_string: old ? added : `\n${added}` };
    });
    const to = /^\*\*\* Move to: (.+)/m.exec(body)?.[1];
    return { tool: 'MultiEdit', input: { file_path, edits, ...(to && { movedTo: resolve(cwd, to.trim()) }) }, cwd };
  });
}

/** In code mode the model writes a script that calls the tools. Only its literal commands and patches are found. */
const scriptCalls = (script, cwd) =>
  [...script.matchAll(SCRIPTED)].flatMap(([, fields, patch]) => {
    if (patch) return patchCalls(parsed(patch) ?? '', cwd);
    const entries = [...fields.matchAll(FIELD)].map(([, key, value]) => [key, parsed(value)]);
    return shellCalls(Object.fromEntries(entries), cwd);
  });

function callsOf({ type, name, input, action }, args, cwd) {
  if (type === 'local_shell_call') return shellCalls(action ?? {}, cwd);
  if (name === 'apply_patch') return patchCalls(input ?? args.input ?? '', cwd);
  if (name === 'exec') return scriptCalls(input ?? '', cwd);
  return SHELLS.test(name) ? shellCalls(args, cwd) : [];
}

/** `running` is the id of a process whose end a later `write_stdin` reports. */
function resultOf(output, end) {
  const whole = Array.isArray(output) ? output.map(({ text }) => text ?? '').join('\n') : `${output ?? ''}`;
  const data = parsed(whole);
  const [head, ...rest] = whole.split(/^Output:\n/m);
  const exit = data?.metadata?.exit_code ?? EXIT.exec(head)?.[1];
  const running = RUNNING.exec(head)?.[1];
  const isOk = exit === undefined ? running || /^(?:Script (?:completed|running)|Success)/.test(head) : !Number(exit);
  const failure = head.startsWith('apply_patch verification')
    ? 'invalid'
    : /rejected/i.test(head)
      ? 'denied'
      : 'failed';
  return { end, text: data?.output ?? (rest.join('') || head), outcome: isOk ? 'ok' : failure, running };
}

/** Adds one log to `sessions`. `known` has the calls of each id so far: a fork or a later copy repeats them. */
export function addRollout(entries, sessions, known) {
  const meta = entries.find(({ type }) => type === 'session_meta').payload;
  const parent = meta.parent_thread_id ?? meta.source?.subagent?.thread_spawn?.parent_thread_id;
  const [id, agent, branch] = [parent ?? meta.id, parent && meta.id, meta.git?.branch];
  if (!sessions.has(id)) sessions.set(id, { id, root: meta.cwd, first: Infinity, last: 0, calls: [], reports: [] });
  const session = sessions.get(id);
  const [processes, polls] = [new Map(), new Map()];
  let { cwd } = meta;
  for (const { type, timestamp, payload } of entries) {
    const time = Date.parse(timestamp);
    Object.assign(session, { first: Math.min(session.first, time), last: Math.max(session.last, time) });
    if (type === 'turn_context') cwd = payload.cwd ?? cwd;
    const key = type === 'response_item' && payload?.call_id;
    if (!key) continue;
    if (payload.type.endsWith('_output')) {
      const { running, ...result } = resultOf(payload.output, time);
      if (running && !polls.has(key)) processes.set(running, known.get(key));
      for (const call of known.get(key) ?? []) if (!call.outcome) Object.assign(call, result);
      if (EXIT.test(payload.output))
        for (const call of polls.get(key) ?? [])
          Object.assign(call, { outcome: result.outcome, text: call.text + result.text });
    } else if (!known.has(key)) {
      const args = parsed(payload.arguments) ?? {};
      if (payload.name === 'write_stdin') polls.set(key, processes.get(`${args.session_id}`));
      const calls = callsOf(payload, args, cwd).map((call, n) => ({
        ...call,
        id: `${key}-${n}`,
        agent,
        branch,
        start: time,
      }));
      known.set(key, calls);
      session.calls.push(...calls);
    }
  }
}
