// Times commands at a usual size and at ten times that. Node's own start is taken off before the two are compared.
// Usage: node bench/growth.mjs [files] [agents] [plan] [log]
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { alternate, BIN, cli, makeRepo, peakMemory } from './support.mjs';
import { collidingAgents, longPlans, project, sourceAt } from './synthetic.mjs';

const run = (cwd, ...args) => ({ cwd, command: [process.execPath, BIN, ...args] });
const writer = (cwd, file, agents) => () => writeFileSync(`${cwd}/${file}`, JSON.stringify({ agents }, null, 2));
const edit = (cwd, hook_event_name) => ({
  ...run(cwd, 'guard'),
  input: JSON.stringify({
    cwd,
    hook_event_name,
    agent_type: 'a0',
    tool_name: 'Edit',
    tool_input: { file_path: `${cwd}/${sourceAt(0)}` },
  }),
});
const apart = (agents) =>
  Array.from({ length: agents }, (_, n) => ({ id: `a${n}`, task: 'Fix it.', owns: sourceAt(n) }));
const running = (cwd) => ({
  'guard before': edit(cwd, 'PreToolUse'),
  'guard after': edit(cwd, 'PostToolUse'),
  'run status': run(cwd, 'run', 'status'),
  'run audit': run(cwd, 'run', 'audit'),
});
const starting = (cwd, file) => ({
  'run start': { ...run(cwd, 'run', 'start', file), before: () => cli(cwd, 'run', 'end'), accept: [0] },
});

const DIMENSIONS = {
  /** 10,000 and 100,000. */
  files(scale) {
    const cwd = makeRepo(project(10_000 * scale));
    const sweep = { id: 'sweep', task: 'Rename it everywhere.', owns: 'src/**/*.ts', find: 'const', replace: 'let' };
    writer(cwd, 'dispatch.json', [sweep, ...apart(7).map((agent) => ({ ...agent, after: 'sweep' }))])();
    console.log(`  check on ${10_000 * scale} files peaks at ${peakMemory(cwd, 'check')} MiB`);
    return { check: run(cwd), ...starting(cwd, 'dispatch.json'), ...running(cwd) };
  },
  /** 100 and 1,000. */
  agents(scale) {
    const cwd = makeRepo(project(10_000));
    const before = writer(cwd, 'dispatch.json', collidingAgents(100 * scale, 10_000));
    writer(cwd, 'apart.json', apart(100 * scale))();
    return {
      check: { ...run(cwd), before },
      'check --fix': { ...run(cwd, '--fix'), before },
      plan: run(cwd, 'plan'),
      compile: { ...run(cwd, 'compile'), accept: [0] },
      ...starting(cwd, 'apart.json'),
      ...running(cwd),
    };
  },
  /** 100 KB and 1 MB. */
  plan(scale) {
    const plans = longPlans(100_000 * scale, 2000);
    const cwd = makeRepo({ ...project(2000), ...plans });
    return Object.fromEntries(Object.keys(plans).map((file) => [`check ${file}`, run(cwd, file)]));
  },
  /** 10,000 and 100,000 records. */
  log(scale) {
    const cwd = makeRepo(project(1000));
    writer(cwd, 'dispatch.json', apart(100))();
    cli(cwd, 'run', 'start');
    const log = `${cwd}/.git/lint-briefs/run/ledger.log`;
    const record = (n) =>
      `\x1e${JSON.stringify(n % 2 ? { type: 'read', path: sourceAt(n % 100), by: `a${n % 100}` } : { type: 'call', agent: 'a0', call: `c${n}`, began: n, ended: n })}\n`;
    appendFileSync(log, Array.from({ length: 10_000 * scale }, (_, n) => record(n)).join(''));
    console.log(`  the log has ${readFileSync(log).length} bytes`);
    return running(cwd);
  },
};

const { node } = alternate({ node: { command: [process.execPath, '-e', '0'] } });
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(DIMENSIONS)) {
  console.log(name);
  const [usual, tenfold] = [1, 10].map((scale) => alternate(DIMENSIONS[name](scale), 3));
  for (const command of Object.keys(usual)) {
    const growth = (tenfold[command] - node) / (usual[command] - node);
    console.log(
      `  ${command.padEnd(24)} ${usual[command].toFixed(0).padStart(6)} ms ${tenfold[command].toFixed(0).padStart(6)} ms  ${growth.toFixed(1)}x`,
    );
  }
}
