// Times the installed hook, whole process, beside cc-safety-net.
// Usage: node bench/guard.mjs [repository]. A given repository is cloned first.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { planEightAgents } from './eight-agents.mjs';
import { alternate, cli, git, makeRepo, peers, report, scratch } from './support.mjs';

const [source] = process.argv.slice(2);
const cwd = source
  ? join(scratch, 'clone')
  : makeRepo(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`src/m${n}.ts`, `export const m${n} = 1;\n`])));
if (source) git(scratch, 'clone', '-q', '--shared', source, cwd);
const { files, sources } = await planEightAgents(cwd);
cli(cwd, 'install', 'claude');
const hook = JSON.parse(readFileSync(join(cwd, '.claude/settings.json'), 'utf8')).hooks.PreToolUse[0].hooks[0].command;
const peer = `${process.execPath} ${join(peers('cc-safety-net@2.4.5'), 'cc-safety-net/dist/bin/cc-safety-net.js')} hook --claude-code`;

const payload = (hook_event_name, tool_name, tool_input) =>
  JSON.stringify({
    session_id: 's',
    cwd,
    hook_event_name,
    agent_id: 'x',
    agent_type: 'a0',
    tool_name,
    tool_input,
    tool_use_id: 't',
  });
const shell = (command, event = 'PreToolUse') => payload(event, 'Bash', { command });
const edit = (event) => payload(event, 'Edit', { file_path: join(cwd, sources[0]), old_string: 'a', new_string: 'b' });
const call = (command, input, more) => ({ cwd, command: ['sh', '-c', command], input, accept: [0], ...more });
const change = { before: () => writeFileSync(join(cwd, sources[0]), `// ${Math.random()}\n`) };

const started = cli(cwd, 'run', 'start');
if (started.status) throw new Error(started.stdout + started.stderr);
const calls = {
  'a reading command': [shell('git diff --stat && grep -rn TODO src | head'), false],
  'a refused command': [shell('git reset --hard'), true],
  'a writing command': [shell(`sed -i s/a/b/ ${sources[0]}`), false],
  'an edit': [edit('PreToolUse'), false],
  'an unknown program': [shell('node tools/check.js'), false],
};
for (const [name, [input, refused]] of Object.entries(calls)) {
  const expect = ({ stdout }) => stdout.includes('"deny"') === refused;
  const cases = { 'our hook': call(hook, input, { expect }), 'cc-safety-net': call(peer, input, { expect }) };
  report(`Before ${name}, ${files.length} files`, alternate(cases, 41), 'our hook');
}
report(
  'After a call',
  alternate(
    {
      'an edit': call(hook, edit('PostToolUse'), change),
      'a reading command': call(hook, shell('git log -3', 'PostToolUse')),
      'an unknown program': call(hook, shell('node tools/check.js', 'PostToolUse'), change),
      'git status alone': call('git status --porcelain -uall'),
      'node -e 0': call(`${process.execPath} -e 0`),
    },
    41,
  ),
);
