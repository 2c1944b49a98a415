// Times `--fix` against `check`, and a long plan of another tool's against a short manifest.
// Usage: node bench/plans.mjs
import { writeFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { alternate, BIN, makeRepo, report } from './support.mjs';
import { collidingAgents, longPlans, project } from './synthetic.mjs';

const cwd = makeRepo(project(2000));
const run = (...args) => ({ cwd, command: [process.execPath, BIN, ...args] });
const agents = collidingAgents(200, 2000);
const markdown = agents.map(({ id, task, owns }) => `## Agent: ${id}\n- owns: \`${owns.join('`, `')}\`\n\n${task}\n`);

for (const [file, text] of Object.entries({
  'dispatch.json': JSON.stringify({ agents }, null, 2),
  'dispatch.yaml': stringify({ agents }),
  'dispatch.md': markdown.join('\n'),
})) {
  const before = () => writeFileSync(`${cwd}/${file}`, text);
  const cases = {
    check: { ...run(file), before, accept: [1] },
    'check --fix': { ...run(file, '--fix'), before, accept: [0] },
  };
  report(`200 agents in ${file}`, alternate(cases, 21), 'check');
}

const plans = { 'short.dispatch.md': markdown.slice(0, 2).join('\n'), ...longPlans(100_000, 2000) };
for (const [file, text] of Object.entries(plans)) writeFileSync(`${cwd}/${file}`, text);
report(
  'Plans of 100 KB',
  alternate(Object.fromEntries(Object.keys(plans).map((file) => [file, run(file)])), 21),
  'short.dispatch.md',
);
