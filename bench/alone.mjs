// Times the installed hook with no run open: for an agent that is alone, and for one that has company.
// Usage: node bench/alone.mjs
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { alternate, cli, env, makeRepo, report } from './support.mjs';

const cwd = makeRepo(
  Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`src/m${n}.ts`, `export const m${n} = 1;\n`])),
);
cli(cwd, 'install', 'claude');
const { hooks } = JSON.parse(readFileSync(join(cwd, '.claude/settings.json'), 'utf8'));

const shell = (command, input) => ({ cwd, command: ['sh', '-c', command], input, accept: [0] });
const hook = (hook_event_name, fields) =>
  shell(
    hooks[hook_event_name][0].hooks[0].command,
    JSON.stringify({ session_id: 's', cwd, hook_event_name, ...fields }),
  );
const fire = ({ command, input }) => spawnSync(command[0], command.slice(1), { cwd, env, input });
const write = (bytes) =>
  hook('PreToolUse', {
    tool_name: 'Write',
    tool_input: { file_path: join(cwd, 'src/new.ts'), content: 'x'.repeat(bytes) },
  });

const subagent = { agent_id: 'a', agent_type: 'general-purpose' };
fire(hook('SessionStart'));
for (const when of ['Alone', 'Alone again after a subagent']) {
  for (const [size, bytes] of [
    ['100 bytes', 100],
    ['200 KB', 200_000],
  ]) {
    const cases = { 'cat >/dev/null': shell('cat >/dev/null', write(bytes).input), 'our hook': write(bytes) };
    report(`${when}, a payload of ${size}`, alternate(cases, 401), 'cat >/dev/null');
  }
  for (const event of ['SubagentStart', 'SubagentStop']) fire(hook(event, subagent));
}

fire(hook('SubagentStart', subagent));
const command = (text) => hook('PreToolUse', { ...subagent, tool_name: 'Bash', tool_input: { command: text } });
const edit = { file_path: join(cwd, 'src/m1.ts'), old_string: '1', new_string: '2' };
report(
  'With company, before',
  alternate(
    {
      'node -e 0': { command: [process.execPath, '-e', '0'] },
      'a reading command': command('git diff --stat && grep -rn TODO src | head'),
      'an edit': hook('PreToolUse', { ...subagent, tool_name: 'Edit', tool_input: edit }),
      'git stash': command('git stash'),
    },
    41,
  ),
  'node -e 0',
);
