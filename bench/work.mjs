// Times `run diff` and `run status` beside git's own, during a run in which eight agents have changed five files each.
// Usage: node bench/work.mjs <repository>. It is cloned first.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { planEightAgents } from './eight-agents.mjs';
import { alternate, BIN, cli, git, report, scratch } from './support.mjs';

const cwd = join(scratch, 'clone');
git(scratch, 'clone', '-q', '--shared', process.argv[2], cwd);
const { files, agents } = await planEightAgents(cwd);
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
