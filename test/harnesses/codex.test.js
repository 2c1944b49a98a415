import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { mockModel } from '../support/mock-model.js';
import { agent, BIN, brief, env, Repo, scratchDir } from '../support/repo.js';

/** The path of the `codex` command of @openai/codex, which is too large to be a dependency. */
const { CODEX } = process.env;

const call = (name, input, namespace) => ({ type: 'function_call', name, namespace, arguments: JSON.stringify(input) });
const shell = (cmd) => call('exec_command', { cmd });
const patch = (file) => ({
  type: 'custom_tool_call',
  name: 'apply_patch',
  input: `*** Begin Patch\n*** Update File: ${file}\n@@\n-old\n+new\n*** End Patch\n`,
});
const DONE = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
const outputsIn = ({ input }) =>
  input.filter(({ type }) => /_call_output$/.test(type)).map(({ output }) => JSON.stringify(output));

test.skipIf(!CODEX)('Codex loads a compiled subagent, and the guard holds it to its claim', async () => {
  const repo = new Repo({ 'a.txt': 'old\n', 'b.txt': 'old\n' });
  repo.must('install', 'codex');
  repo.start({ agents: [agent('a', 'a.txt'), agent('b', 'b.txt')] }, '--target', 'codex');

  const isSubagent = (request) => JSON.stringify(request.input).includes('You are the agent `a`');
  const model = await mockModel((request) => {
    const outputs = outputsIn(request);
    const steps = isSubagent(request)
      ? [
          shell(`${process.execPath} ${BIN} run join a`),
          patch('a.txt'),
          patch('b.txt'),
          shell('git stash'),
          shell('cat b.txt'),
          shell(`${process.execPath} ${BIN} run done a`),
        ]
      : [
          patch('a.txt'),
          call('spawn_agent', { agent_type: 'a', message: 'Begin.' }, 'multi_agent_v1'),
          call('wait_agent', { targets: /[\da-f-]{36}/.exec(outputs[1] ?? '')?.slice(0, 1) }, 'multi_agent_v1'),
        ];
    const step = steps[outputs.length];
    return step ? { ...step, call_id: `call-${outputs.length}` } : DONE;
  });
  onTestFinished(model.close);

  const home = scratchDir();
  repo.write(
    `${home}/config.toml`,
    `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
[model_providers.mock]
name = "mock"
base_url = "${model.url}/v1"
`,
  );
  // Whatever else it might ask for goes to the mock too.
  const proxies = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' };
  const running = promisify(execFile)(
    CODEX,
    ['exec', '--trust', '--dangerously-bypass-hook-trust', '--sandbox', 'workspace-write', 'Dispatch.'],
    { cwd: repo.dir, env: { ...env, ...proxies, CODEX_HOME: home }, timeout: 25_000 },
  );
  running.child.stdin.end();
  await running;

  const says = (text) => expect.stringContaining(text);
  expect(outputsIn(model.requests.findLast(isSubagent))).toEqual([
    says('You are `a`'),
    says('M a.txt'),
    says('outside the claim of `a`'),
    says('`git show HEAD:a.txt`'),
    says('old'),
    says('Give your report to the dispatcher'),
  ]);
  expect(outputsIn(model.requests.at(-1))[0]).toContain('which `a` owns');
  expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['new\n', 'old\n']);
  for (const id of ['a', 'b']) repo.must('run', 'done', id);
  expect(brief(repo.write('a.txt', 'old\n').audit())).toEqual(['error lost-update a a.txt']);
});
