// Times whole tool calls in the real Claude Code, with a run open: with no hook, with ours, and with cc-safety-net.
// Usage: node bench/client.mjs [repository]. A given repository is cloned first. The model is a mock on loopback.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isolated } from '../test/clients/driver/isolation.js';
import { install } from '../test/clients/driver/packages.js';
import { cli, git, makeRepo, peers, scratch } from './support.mjs';

const [CALLS, ROUNDS] = [20, 3];
const [source = '', modules] = process.argv.slice(2);

if (!process.env.CLIENTS_ISOLATED) {
  install('claude');
  const args = [fileURLToPath(import.meta.url), source && resolve(source), peers('cc-safety-net@2.4.5')];
  process.exit(isolated([process.execPath, ...args], { stdio: 'inherit' }).status ?? 1);
}

process.env.TEST_HOME = scratch;
const { claude } = await import('../test/clients/adapters/claude.js');
const { play } = await import('../test/clients/driver/play.js');
const { edit, read, shell, write } = await import('../test/clients/driver/steps.js');

const dir = source
  ? join(scratch, 'clone')
  : makeRepo(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`src/m${n}.ts`, ''])));
if (source) git(scratch, 'clone', '-q', '--shared', source, dir);
const repo = {
  dir,
  path: (file) => resolve(dir, file),
  write(file, content) {
    mkdirSync(dirname(repo.path(file)), { recursive: true });
    writeFileSync(repo.path(file), typeof content === 'string' ? content : JSON.stringify(content));
  },
};
for (const own of ['.claude', '.mcp.json']) rmSync(repo.path(own), { recursive: true, force: true });
repo.write('out/a.txt', 'n0\n');
repo.write('dispatch.json', { agents: ['out', 'other'].map((id) => ({ id, task: 'Write it.', owns: `${id}/` })) });
git(dir, 'add', '-A');
git(dir, 'commit', '-qm', 'Plan');

const KINDS = {
  write: (n) => write(`out/${n}.txt`, 'x\n'),
  edit: (n) => edit('out/a.txt', `n${n}`, `n${n + 1}`),
  'reading command': () => shell('grep -rn n out | head -1'),
  'unknown command': () => shell('sh /dev/null'),
};
const peer = `node ${modules}/cc-safety-net/dist/bin/cc-safety-net.js hook --claude-code`;
const SETUPS = {
  'no hook': () => ({}),
  plugin: () => ({ args: ['--plugin-dir', fileURLToPath(new URL('..', import.meta.url))] }),
  'project hook': () => cli(dir, 'install', 'claude') && {},
  'cc-safety-net': () => ({ settings: { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: peer }] }] } } }),
};

const times = {};
for (let round = 0; round < ROUNDS; round += 1) {
  for (const [name, setUp] of Object.entries(SETUPS)) {
    git(dir, 'reset', '-q', '--hard');
    git(dir, 'clean', '-qfd');
    rmSync(repo.path('.git/lint-briefs'), { recursive: true, force: true });
    // Git reads every file that is as new as the index, until a later status has refreshed that.
    await setTimeout(1100);
    git(dir, 'status');
    const options = setUp();
    cli(dir, 'run', 'start');
    const steps = Object.values(KINDS).flatMap((step) => Array.from({ length: CALLS }, (_, n) => step(n)));
    const { requests, shown } = await play(
      claude,
      repo,
      { lead: [read('out/a.txt'), ...steps] },
      { ...options, env: { LINT_BRIEFS_AGENT: 'out' } },
    );
    const refusal = shown.lead.find((text) => /hook error|tool_use_error/.test(text));
    if (refusal) throw new Error(`${name}: ${refusal}`);
    for (const [k, kind] of Object.keys(KINDS).entries()) {
      const own = requests.slice(1 + k * CALLS, 2 + (k + 1) * CALLS);
      times[kind] ??= {};
      times[kind][name] = [...(times[kind][name] ?? []), ...own.slice(1).map(({ at }, n) => at - own[n].at)];
    }
  }
}

const median = (all) => all.sort((a, b) => a - b)[all.length >> 1];
console.log('The median call with no hook, in ms, and what each hook adds to that');
console.table(
  Object.fromEntries(
    Object.entries(times).map(([kind, { 'no hook': bare, ...hooked }]) => {
      const added = Object.entries(hooked).map(([name, all]) => [
        name,
        Number((median(all) - median(bare)).toFixed(1)),
      ]);
      return [kind, { 'no hook': Number(median(bare).toFixed(1)), ...Object.fromEntries(added) }];
    }),
  ),
);
