import { expect, test } from 'vitest';
import { agent, Repo, sweep } from '../support/repo.js';

const FILES = { 'a.js': 'v1\n', 'b.js': '', 'c.js': '', 'b.test.js': "import './a.js';\nimport './b.js';\n" };
const AGENTS = [
  sweep('first', 'a.js'),
  agent('next', 'a.js', { after: 'first', task: 'Fix line 1.' }),
  agent('apart', 'c.js', { isolation: 'worktree' }),
  { id: 'look', task: 'Review it.', op: 'read-only', reads: 'a.js', after: 'next' },
];

function compiled(agents) {
  const repo = new Repo(FILES).write('dispatch.json', { agents });
  repo.must('compile');
  return { repo, briefOf: (id) => repo.read(`briefs/${id}.md`) };
}

function inRun(agents) {
  const repo = new Repo(FILES).start({ agents });
  return { repo, briefOf: (id) => repo.read(`.git/lint-briefs/run/briefs/${id}.md`) };
}

const having = ({ briefOf }, text, agents = AGENTS) =>
  agents.map(({ id }) => id).filter((id) => briefOf(id).includes(text));

test('only a writer in the shared tree is told not to commit, and how to if it must', () => {
  const run = inRun(AGENTS);
  expect(having(run, '**Do not commit** unless')).toEqual(['first', 'next']);
  expect(run.briefOf('next')).toContain('`lint-briefs run commit next -m "<message>"`');
  expect(run.briefOf('dispatcher')).toMatch(/run commit <id> -m[\s\S]*run report`[\s\S]*run end /);
});

test('outside a run, the brief’s way to commit leaves a sibling’s staged file alone', () => {
  const { repo, briefOf } = compiled([agent('a', 'new.js'), agent('c', 'c.js')]);
  repo.write('new.js', 'mine\n').write('c.js', 'theirs\n').git('add', 'c.js');
  const [, command] = /Do not commit.*`(git add .*)`/.exec(briefOf('a'));
  repo.sh(command.replaceAll('<path>', 'new.js'));
  expect([repo.git('show', '--name-only', '--format='), repo.git('diff', '--cached', '--name-only')]).toEqual([
    'new.js',
    'c.js',
  ]);
});

test.each([
  ['in a run', inRun, 'read earlier content with `lint-briefs run show next <path>`'],
  ['outside one', compiled, 'before your first edit, copy your files'],
])('a successor %s is given one baseline, and a worktree no danger of the shared tree', (_, make, method) => {
  const made = make(AGENTS);
  expect(made.briefOf('next')).toContain(`**Baseline.** You come after \`first\`, so ${method}`);
  expect(having(made, 'Read earlier content with `git show HEAD:<path>`')).toEqual(['first', 'apart']);
  expect(having(made, 'Never use `git stash`')).toEqual(['first', 'next', 'apart', 'look']);
  for (const danger of ['they take other agents’ work', 'The tree is shared'])
    expect(having(made, danger)).toEqual(['first', 'next', 'look']);
});

test('in a run the list of files is not final, and `run done` comes before the last message', () => {
  const run = inRun(AGENTS);
  expect(having(run, 'nothing else')).toEqual([]);
  expect(run.briefOf('next')).toMatch(/run grant next <path>` \(`--wait`.*run release next <path>`/);
  expect(run.briefOf('next')).toMatch(/run done next .*Then end by listing the files/);
});

test('an agent that is asked for tests and has no test file is told how to get one', () => {
  // The test that covers `a.js` is named after `b.js`, and nothing covers `c.js`.
  const task = 'Fix the rounding, and add tests.';
  const agents = [
    agent('a', 'a.js', { task }),
    agent('b', 'b.js', { task, tests: 'b.test.js' }),
    agent('c', 'c.js', { task }),
    agent('d', 'd.js', { task: 'Fix the rounding. Run the tests.' }),
  ];
  expect(having(compiled(agents), 'you may also create one test file', agents)).toEqual(['a', 'c']);
  const run = inRun(agents);
  expect(having(run, 'choose a new test file, and claim it with `lint-briefs run grant', agents)).toEqual(['a', 'c']);
  run.repo.must('run', 'grant', 'a', 'a.test.js');
  expect(run.repo.asksToWrite('a', 'a.test.js')).toBeNull();
});

test('the run’s permissions cover every command that a brief tells an agent to run', () => {
  const { repo, briefOf } = inRun(AGENTS);
  repo.write('a.js', 'v2\n').must('run', 'done', 'first', '--note', 'word '.repeat(500));
  repo.write('a.js', 'half\n').must('run', 'reopen', 'next');
  const allowed = repo
    .json('run', 'status')
    .permissions.allow.flatMap((rule) => /^Bash\((.*) \*\)$/.exec(rule)?.[1] ?? []);
  const commands = AGENTS.flatMap(({ id }) => [
    ...briefOf(id)
      .replace(/Never use .*/, '')
      .matchAll(/(?:^|`)((?:git|grep|lint-briefs|mktemp) [^`\n]*)/gm),
  ]).flatMap(([, command]) => command.split(' && '));
  expect(commands).toEqual(expect.arrayContaining(['lint-briefs run diff next', 'grep -n <pattern> <path>']));
  const unasked = commands.filter((command) => !allowed.some((start) => `${command} `.startsWith(`${start} `)));
  expect(unasked).toEqual([]);
});
