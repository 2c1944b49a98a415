import { describe, expect, test } from 'vitest';
import { agent, brief, errorsOf, Repo } from '../support/repo.js';

const FILES = {
  'a.js': '',
  'b.js': '',
  'c.js': "import './old.js';\n",
  'old.js': '',
  'migrations/001_start.sql': '',
  'x.js': '',
  'y.js': '',
  'test/both.test.js': "import '../x.js';\nimport '../y.js';\n",
};
const [ONE, TWO] = ['one.dispatch.json', 'two.dispatch.json'];
const plans = (one, two) => new Repo({ ...FILES, [ONE]: one, [TWO]: two });
const of = (...agents) => ({ agents });
const kinds = ({ outcomes }) => outcomes.map(({ kind }) => kind);
const states = (repo) => repo.json('run', 'status').agents.map(({ id, state }) => `${id} ${state}`);

function both(one, two) {
  const repo = plans(one, two);
  for (const plan of [ONE, TWO]) repo.must('run', 'start', plan);
  return repo;
}

describe.each([
  ['write-overlap', agent('a', 'a.js'), agent('b', 'a.js')],
  ['sweep-overlap', agent('a', '*.js', { op: 'sweep' }), agent('b', 'b.js')],
  ['read-write-overlap', agent('a', [], { op: 'read-only', reads: 'b.js' }), agent('b', 'b.js')],
  ['broken-import', agent('a', 'c.js'), agent('b', [], { deletes: 'old.js' })],
  ['shared-test', agent('a', 'x.js'), agent('b', 'y.js')],
  ['sequence-collision', agent('a', 'migrations/002_a.sql'), agent('b', 'migrations/002_b.sql')],
  ['resource-collision', agent('a', 'a.js', { uses: 'port:3000' }), agent('b', 'b.js', { uses: 'port:3000' })],
  ['tree-wide-command', agent('a', 'a.js', { run: 'npm ci' }), agent('b', 'b.js')],
])('two plans that are sound alone, and together have a %s', (rule, first, second) => {
  test.each([[[ONE, TWO]], [[TWO, ONE]]])(
    'it is found by --together and by the second start: %s',
    ([earlier, later]) => {
      const repo = plans(of(first), of(second));
      const rules = (findings) => errorsOf(findings).map((finding) => finding.rule);
      expect(rules(repo.findings('check', earlier, later))).toEqual([]);
      expect(rules(repo.findings('check', '--together', earlier, later))).toEqual([rule]);
      repo.must('run', 'start', earlier);
      const refused = repo.json('run', 'start', later);
      expect([refused.status, kinds(refused), rules(refused.findings)]).toEqual([1, ['plan-collides'], [rule]]);
      expect(repo.json('run', 'status').plans).toEqual([earlier]);
    },
  );
});

test('a collision points into the later plan, names the earlier, and is not offered to --fix', () => {
  const repo = plans(of(agent('a', 'a.js')), of(agent('b', 'a.js')));
  const [finding] = repo.findings('check', '--together');
  expect(finding).toMatchObject({
    location: { file: TWO },
    related: [{ file: ONE }],
    help: expect.stringContaining(`start \`${TWO}\` once \`a\` has finished`),
  });
  expect(finding.fixable).toBeUndefined();
});

test('order holds within a plan only, and ids may repeat in a check', () => {
  const waves = (early, late) => of(agent('first', early, { wave: 1 }), agent('second', late, { wave: 2 }));
  expect(brief(plans(waves('a.js', 'x.txt'), waves('b.js', 'a.js')).findings('check', '--together'))).toEqual([
    `error write-overlap 2-second,first a.js`,
  ]);
  const repo = both(of(agent('a', 'a.js', { wave: 1 })), of(agent('b', 'b.js', { wave: 2 })));
  expect(states(repo)).toEqual(['a ready', 'b ready']);
});

test('a plan may have the files of an agent that has finished, but not its id', () => {
  const repo = plans(of(agent('a', 'a.js')), of(agent('a', 'b.js')));
  repo.must('run', 'start', ONE);
  repo.must('run', 'done', 'a');
  expect(repo.json('run', 'start', TWO).outcomes).toEqual([{ kind: 'id-in-use', plan: TWO, agents: ['a'] }]);
  expect(kinds(repo.write(TWO, of(agent('b', 'a.js', { run: 'npm ci' }))).json('run', 'start', TWO))).toEqual([
    'plan-joined',
    'ready',
  ]);
  repo.edits('b', 'a.js', 'from b\n');
  expect(kinds(repo.json('run', 'reopen', 'a'))).toEqual(['claim-in-use']);
});

test('plans that start in the same instant end up in one run', async () => {
  const repo = plans(of(agent('a', 'a.js')), of(agent('b', 'b.js')));
  const results = await Promise.all([ONE, TWO].map((plan) => repo.background(['run', 'start', plan])));
  expect([results.map(({ status }) => status), states(repo).sort()]).toEqual([
    [0, 0],
    ['a ready', 'b ready'],
  ]);
});

test('each plan keeps its own agents, brief and gates when the other is edited', () => {
  const repo = both({ gates: ['false'], ...of(agent('a', 'a.js')) }, { gates: ['true'], ...of(agent('b', 'b.js')) });
  repo.write(ONE, { gates: ['false'], ...of(agent('a', 'a.js'), agent('c', 'b.js')) });
  expect(kinds(repo.json('run', 'start', ONE))).toEqual(['plan-collides']);
  expect(
    kinds(
      repo.write(ONE, { gates: ['false'], ...of(agent('a', 'a.js'), agent('c', 'c.js')) }).json('run', 'start', ONE),
    ),
  ).toEqual(['replanned', 'ready']);
  expect([repo.asksToEdit('b', 'b.js'), repo.asksToEdit('b', 'c.js')]).toEqual([
    null,
    expect.stringContaining('`c` is at work'),
  ]);
  expect(repo.read('.git/lint-briefs/run/briefs/dispatcher+2.md')).toContain(`run end ${TWO}`);
  repo.edits('b', 'b.js', 'new').must('run', 'done', 'b');
  expect(repo.findings('run', 'audit', TWO)).toEqual([]);
  expect(brief(repo.audit())).toEqual(['error unfinished-agent a', 'error unfinished-agent c', 'error gate-failed']);
});

test('one dispatcher cannot end the run under another’s agents, and ends its own plan', () => {
  const repo = both(of(agent('a', 'a.js', { isolation: 'worktree' }), agent('c', 'c.js')), of(agent('b', 'b.js')));
  repo.edits('c', 'c.js', 'from c\n');
  for (const id of ['a', 'c']) repo.must('run', 'done', id);
  expect(repo.json('run', 'end')).toMatchObject({
    status: 1,
    outcomes: [{ kind: 'other-plans-at-work', agents: ['b'] }],
  });
  expect(kinds(repo.json('run', 'end', ONE))).toEqual(['removed', 'plan-ended']);
  expect([states(repo), repo.asksToEdit('b', 'x.js')]).toEqual([
    ['b ready'],
    expect.stringContaining('outside the claim'),
  ]);
  repo.runs('b', 'node tidy.js', () => repo.git('checkout', '--', 'c.js')).must('run', 'done', 'b');
  expect(brief(repo.audit())).toContain('error lost-update c c.js');
  expect(kinds(repo.json('run', 'end'))).toEqual(['ended']);
});

test('the audit of one plan shows the work of another that it erased, and an ended plan can start again', () => {
  const repo = both(of(agent('a', 'a.js')), of(agent('b', 'b.js')));
  repo.edits('a', 'a.js', 'from a\n').must('run', 'done', 'a');
  repo.runs('b', 'node tidy.js', () => repo.git('checkout', '--', 'a.js')).must('run', 'done', 'b');
  expect(brief(repo.findings('run', 'audit', TWO))).toContain('error lost-update a a.js');
  repo.must('run', 'end', ONE);
  expect([kinds(repo.json('run', 'start', ONE)), states(repo)]).toEqual([
    ['plan-joined', 'ready'],
    ['b done', 'a ready'],
  ]);
});

test('a plan is named from the working directory, and cannot relax the rules for the others', () => {
  const repo = new Repo({
    ...FILES,
    'dispatch.json': of(agent('a', 'a.js')),
    'sub/dispatch.json': of(agent('b', 'b.js')),
    'lax.json': { rules: { 'write-overlap': 'off' } },
  });
  repo.must('run', 'start', 'dispatch.json');
  repo.must('run', 'start', 'sub/dispatch.json', '--config', 'lax.json');
  expect(repo.cli('run', 'grant', 'a', 'b.js').status).toBe(1);
  repo.must('run', 'end', 'dispatch.json', { cwd: 'sub' });
  expect(states(repo)).toEqual(['a ready']);
});

test('a plan with worktrees does not join from another branch', () => {
  const repo = plans(of(agent('a', 'a.js')), { isolation: 'worktree', ...of(agent('b', 'b.js')) });
  repo.must('run', 'start', ONE);
  repo.git('switch', '-qc', 'other');
  expect(kinds(repo.json('run', 'start', TWO))).toEqual(['other-branch']);
});

test('task lists that number their tasks alike share a run', () => {
  const repo = new Repo({
    ...FILES,
    'one/tasks.md': '- [ ] T001 [P] Update a.js\n',
    'two/tasks.md': '- [ ] T001 [P] Update b.js\n',
  });
  for (const plan of ['one', 'two', 'two']) repo.must('run', 'start', plan);
  expect(states(repo)).toEqual(['T001 ready', '2-T001 ready']);
});
