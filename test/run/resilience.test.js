import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { killedAfter } from '../support/kill.js';
import { AFTER, agent, brief, Repo } from '../support/repo.js';

const chain = { agents: [agent('a', 'a.ts'), agent('b', 'a.ts', { after: 'a' })] };
const STATE = '.git/lint-briefs/run';

test('32 guards at once lose no record', async () => {
  const ids = Array.from({ length: 32 }, (_, n) => `a${n}`);
  const repo = new Repo(ids.map((id) => `${id}.ts`)).start({ agents: ids.map((id) => agent(id, `${id}.ts`)) });
  const hooks = (fields) =>
    Promise.all(
      ids.map((id) => {
        const input = { file_path: `${id}.ts`, old_string: '// one', new_string: `// from ${id}` };
        return repo.background(['guard'], JSON.stringify(repo.payload(id, 'Edit', input, fields)));
      }),
    );
  await hooks();
  for (const id of ids) repo.write(`${id}.ts`, `// from ${id}\n`);
  await hooks(AFTER);
  repo.git('checkout', '--', '.');
  expect(repo.audit().filter(({ rule }) => rule === 'lost-update')).toHaveLength(32);
});

test('a kill before any one write leaves a run that the next command can open and finish', () => {
  const steps = [
    ['run', 'start'],
    ['run', 'done', 'a'],
    ['run', 'done', 'b'],
    ['run', 'end'],
  ];
  for (let writes = 0, killed = true; killed; writes += 1) {
    const repo = new Repo({ 'a.ts': 'start\n', 'dispatch.json': chain });
    killed = false;
    for (const args of steps) {
      if (args[2]) repo.write('a.ts', `${repo.read('a.ts')}${args[2]}\n`);
      if (args[1] === 'end')
        expect([repo.audit(), repo.must('run', 'show', 'b', 'a.ts').stdout]).toEqual([[], 'start\na\n']);
      killed = killedAfter(repo, writes, args) || killed;
      repo.must(...args);
    }
    expect(repo.read('a.ts')).toBe('start\na\nb\n');
  }
});

test('a record that was cut short does no harm', () => {
  const repo = new Repo(['a.ts']).start(chain);
  for (const log of ['turns', 'ledger', 'locks']) appendFileSync(repo.path(`${STATE}/${log}.log`), '\u001e{"type":"do');
  repo.must('run', 'done', 'a');
  expect(repo.status('b').state).toBe('ready');
});

test.each(['plan.json', 'turns.log', 'ledger.log'])(
  'with a corrupt %s writes are refused, reads pass, and the run can be ended',
  (file) => {
    const repo = new Repo(['a.ts']).start(chain).write('a.ts', 'work\n');
    writeFileSync(repo.path(`${STATE}/${file}`), 'garbage\n');
    expect(repo.asksToEdit('a', 'a.ts')).toMatch(/damaged.*started .* ago.*run end/);
    expect([
      repo.hook('a', 'Read', { file_path: 'a.ts' }),
      repo.asksToRun('a', 'cat a.ts'),
      repo.asksToRun(null, 'lint-briefs run end'),
    ]).toEqual([null, null, null]);
    expect(repo.cli('run', 'audit')).toMatchObject({ status: 2, stderr: expect.stringContaining(file) });
    repo.must('run', 'end');
    expect([repo.asksToEdit('a', 'a.ts'), repo.read('a.ts')]).toEqual([null, 'work\n']);
  },
);

test('with no room for a snapshot a command fails clearly, and the tree and the run are whole', () => {
  const big = 'line\n'.repeat(20_000);
  const repo = new Repo({ 'a.ts': big, 'dispatch.json': chain });
  const cramped = (args) => repo.sh(`trap '' XFSZ; ulimit -f 16; lint-briefs ${args}`);
  expect(cramped('run start')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('larger than the system allows'),
  });
  expect(readdirSync(repo.path('.git/lint-briefs'))).toEqual(['launch.sh']);
  repo.must('run', 'start');
  repo.write('a.ts', big.toUpperCase());
  expect([cramped('run done a').status, repo.read('a.ts')]).toEqual([2, big.toUpperCase()]);
  repo.must('run', 'done', 'a');
  expect(brief(repo.audit())).toEqual(['error unfinished-agent b']);
});
