import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { TEXT, team } from '../support/agents.js';
import { agent, BIN, env, Repo, ROOT } from '../support/repo.js';

/** The server as a client starts it. `hook` gives the reply to a payload, with its parts as text, as hooks pass them. */
async function served(repo) {
  const child = spawn(process.execPath, [BIN, 'guard', '--serve'], { cwd: repo.dir, env });
  onTestFinished(() => child.kill('SIGKILL'));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (request) => {
    child.stdin.write(
      `${typeof request === 'string' ? request : JSON.stringify({ jsonrpc: '2.0', id: 1, ...request })}\n`,
    );
    return JSON.parse((await lines.next()).value);
  };
  await ask({ method: 'initialize', params: { protocolVersion: '2025-06-18' } });
  const { result } = await ask({ method: 'tools/list' });
  await ask({ method: 'ping' });
  async function hook(payload) {
    const input = { agent_id: '', agent_type: '', ...payload, tool_input: JSON.stringify(payload.tool_input) };
    return JSON.parse(
      (await ask({ method: 'tools/call', params: { name: 'hook', arguments: input } })).result.content[0].text,
    );
  }
  return { child, ask, hook, tools: result.tools };
}

const planned = () => new Repo(['a.ts', 'b.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });

test('it answers as the command does, lists no tool, and outlives bad input', async () => {
  const repo = planned();
  const stash = repo.payload('a', 'Bash', { command: 'git stash' });
  const expected = repo.guard(stash);
  const { ask, hook, tools } = await served(repo);
  expect([tools, (await ask('{')).error.code, (await ask({ method: 'other' })).error.code]).toEqual([
    [],
    -32_700,
    -32_601,
  ]);
  expect([await hook(stash), await hook(repo.payload('a', 'Bash', { command: 'ls' }))]).toEqual([expected, {}]);
});

test('the command stands down while the server lives, and judges a payload once after that', async () => {
  const repo = planned();
  const { child } = await served(repo);
  const stash = repo.payload('a', 'Bash', { command: 'git stash' });
  expect(repo.guard(stash)).toBeNull();
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect([!!repo.guard(stash, { flags: ['--plugin'] }), !!repo.guard(stash)]).toEqual([true, false]);
});

test('what it finds after a call is recorded, and told with that caller’s next reply', async () => {
  const { repo, a } = team();
  const { hook, child } = await served(repo);
  const call = (hook_event_name) =>
    hook({ ...a.identity, cwd: repo.dir, hook_event_name, tool_name: 'Bash', tool_input: { command: 'ls' } });
  await call('PreToolUse');
  repo.write('src/a.txt', TEXT);
  expect(await call('PostToolUse')).toEqual({});
  expect((await call('PreToolUse')).hookSpecificOutput).toEqual({
    hookEventName: 'PreToolUse',
    additionalContext: expect.stringContaining('run recover src/a.txt'),
  });
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('it keeps to the mode that the project’s hook asks for', async () => {
  const { repo, a } = team();
  const { hook } = await served(repo);
  const stash = {
    ...a.identity,
    cwd: repo.dir,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'git stash' },
  };
  expect(await hook(stash)).not.toEqual({});
  repo.must('install', 'claude', '--runs-only');
  expect(await hook(stash)).toEqual({});
});

test('the package holds all that the plugin names', () => {
  const { files } = JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8'));
  const named = readFileSync(`${ROOT}.claude-plugin/plugin.json`, 'utf8').match(/(?<=PLUGIN_ROOT\}\/)[\w./-]+/g);
  const isPacked = (path) => existsSync(ROOT + path) && files.some((pattern) => path.startsWith(pattern.split('*')[0]));
  expect([...named, 'skill/SKILL.md', '.claude-plugin/marketplace.json'].filter((path) => !isPacked(path))).toEqual([]);
});
