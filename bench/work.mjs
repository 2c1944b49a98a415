// Times `run diff` and `run status` beside git's own, during a run in which eight agents have changed five files each.
// Usage: node bench/work.mjs <repository>. It is cloned first.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { alternate, BIN, cli, git, report, scratch } from './support.mjs';

const cwd = join(scratch, 'clone');
git(scratch, 'clone', '-q', '--shared', process.argv[2], cwd);
// Git reads every file that is as new as the index, until a later status has refreshed that.
await setTimeout(1100);
git(cwd, 'status');
const files = git(cwd, 'ls-files', '-z').split('\0').slice(0, -1);
const sources = files.filter((file) => /src\/[\w/-]+\.ts$/.test(file));
const agents = Array.from({ length: 8 }, (_, n) => ({
  id: `a${n}`,
  task: 'Fix the error handling.',
  owns: sources.slice(n * 5, n * 5 + 5),
  allow: [{ rule: 'shared-test', reason: 'Only timed.' }],
}));
writeFileSync(join(cwd, 'dispatch.json'), JSON.stringify({ agents }));
const started = cli(cwd, 'run', 'start');
if (started.status) throw new Error(started.stdout + started.stderr);
for (const { id, owns } of agents) for (const file of owns) appendFileSync(join(cwd, file), `// ${id}\n`);
for (const { id } of agents.slice(0, 4)) cli(cwd, 'run', 'done', id);

for (const [verb, ...operands] of [['diff', 'a0'], ['status']]) {
  const reference = `git ${verb}; node -e 0`;
  const expect = ({ stdout }) => stdout.includes('a0');
  const cases = {
    [reference]: { cwd, command: ['sh', '-c', reference] },
    [`run ${verb}`]: { cwd, expect, command: [process.execPath, BIN, 'run', verb, ...operands] },
  };
  report(`${files.length} files`, alternate(cases, 21), reference);
}
