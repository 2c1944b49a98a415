import { describe, expect, test } from 'vitest';
import { agent, brief, Repo } from '../support/repo.js';
import { FILES, isolated, PAIR, work } from '../support/worktrees.js';

test('each agent gets a locked tree from the pinned base, with included files, setup and its own resources', () => {
  const repo = isolated(PAIR, { setup: 'echo "$PORT" > port.key' });
  const [a, b] = [repo.status('a'), repo.status('b')];
  expect(a.dir).toBe(`${repo.dir}.worktrees/a`);
  expect([repo.read(`${a.dir}/.env`), repo.has(`${a.dir}/private.key`), repo.read(`${a.dir}/port.key`).trim()]).toEqual(
    [FILES['.env'], false, a.env.PORT],
  );
  expect(repo.git('worktree', 'list', '--porcelain').match(/^locked/gm)).toHaveLength(2);
  for (const name of ['PORT', 'TMPDIR', 'COMPOSE_PROJECT_NAME']) {
    expect(a.env[name]).not.toBe(b.env[name]);
    expect(repo.read(a.brief)).toContain(`${name}=${a.env[name]}`);
  }
});

test('a failed setup is reported with its output, and can be tried again', () => {
  const repo = new Repo({
    ...FILES,
    'dispatch.json': { isolation: 'worktree', setup: 'cat ../../go', agents: [PAIR[0]] },
  });
  expect(repo.cli('run', 'start')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/exited 1[\s\S]*No such file[\s\S]*reopen a/),
  });
  expect(repo.status('a').state).toBe('failed');
  repo.write('../go', '').must('run', 'reopen', 'a');
  expect(repo.status('a').state).toBe('ready');
});

test('linked dependencies get a warning, and an install through the link is refused', () => {
  const repo = new Repo({
    ...FILES,
    '.gitignore': 'node_modules\n.env',
    'node_modules/x.js': '',
    'dispatch.json': { isolation: 'worktree', setup: 'ln -s ../../repo/node_modules .', agents: PAIR },
  });
  expect(repo.must('run', 'start').stderr).toContain('is a link');
  expect(repo.asksToRun('a', 'npm ci', { cwd: repo.status('a').dir })).toContain('link');
  repo.must('run', 'end');
  expect(repo.has('node_modules/x.js')).toBe(true);
});

test('with no commit there are no worktrees', () => {
  const repo = new Repo({ 'dispatch.json': { isolation: 'worktree', agents: PAIR } }, { commit: false });
  expect(repo.cli('run', 'start')).toMatchObject({ status: 2, stderr: expect.stringContaining('need a commit') });
});

test('the guard keeps an agent in its tree, and Claude Code from making a second', () => {
  const repo = isolated(PAIR, {}, '--target', 'claude');
  const cwd = repo.status('a').dir;
  expect(repo.read('.claude/agents/a.md')).not.toContain('isolation:');
  expect(repo.hook(null, 'Agent', { subagent_type: 'a', isolation: 'worktree' })).toContain(cwd);
  expect([
    repo.asksToEdit(null, `${cwd}/a.txt`, { cwd }),
    repo.asksToRun('a', `cd ${cwd} && git add -A && git commit -m x`),
  ]).toEqual([null, null]);
  for (const command of [
    'git stash',
    'git config a.b c',
    `echo x > ${repo.path('a.txt')}`,
    `git -C ${repo.dir} add -A`,
    'rm ../b/b.txt',
  ])
    expect(repo.asksToRun('a', command, { cwd })).not.toBeNull();
  expect(repo.asksToEdit(null, `${cwd}/a.txt`)).toContain('`a`');
});

describe('a later agent', () => {
  const last = agent('c', 'c.txt', { after: ['a', 'b'] });

  test('starts from its predecessors’ work, merged', () => {
    const repo = isolated([...PAIR, last]);
    for (const id of ['a', 'b']) work(repo, id, { [`${id}.txt`]: `from ${id}\n` });
    expect(['a', 'b'].map((id) => repo.read(`${repo.status('c').dir}/${id}.txt`))).toEqual(['from a\n', 'from b\n']);
  });

  test('waits while they conflict', () => {
    const repo = isolated([PAIR[0], agent('b', 'a.txt'), last]);
    for (const id of ['a', 'b']) work(repo, id, { 'a.txt': `from ${id}\n` });
    expect(repo.status('c')).toMatchObject({
      state: 'waiting',
      problem: expect.stringContaining('conflicts in `a.txt`'),
    });
  });

  test('waits for a commit of the shared tree, or for a merge into it', () => {
    const shared = { isolation: 'shared' };
    const repo = isolated([
      agent('a', 'a.txt', shared),
      agent('b', 'a.txt', { after: 'a' }),
      agent('c', 'a.txt', { ...shared, after: 'b' }),
    ]);
    repo.write('a.txt', 'from a\n').must('run', 'done', 'a');
    expect(repo.status('b').problem).toContain('Commit them');
    expect(repo.read(`${repo.commit().status('b').dir}/a.txt`)).toBe('from a\n');
    work(repo, 'b', { 'a.txt': 'from a\nfrom b\n' });
    expect(repo.status('c').problem).toContain('run integrate');
    repo.must('run', 'integrate');
    repo.write('a.txt', 'from a\nfrom b\nfrom c\n').must('run', 'done', 'c');
    expect([repo.must('run', 'show', 'c', 'a.txt').stdout, repo.audit()]).toEqual(['from a\nfrom b\n', []]);
  });
});

test('uncommitted work is not done, and the audit reads each branch', () => {
  const repo = isolated([agent('a', ['a.txt', 'migrations/002_a.sql']), agent('b', ['b.txt', 'migrations/003_b.sql'])]);
  expect(repo.write(`${repo.status('a').dir}/a.txt`, 'x').cli('run', 'done', 'a').status).toBe(1);
  work(repo, 'a', { 'migrations/002_a.sql': '' });
  work(repo, 'b', { 'migrations/002_b.sql': '' });
  const expected = [
    'error unclaimed-change b migrations/002_b.sql',
    'warning empty-turn b migrations/003_b.sql',
    'error sequence-collision a,b migrations/002_a.sql,migrations/002_b.sql',
  ];
  expect(brief(repo.audit())).toEqual(expected);
  repo.must('run', 'integrate');
  expect(brief(repo.audit())).toEqual(expected);
});

test.each([
  [
    'an untracked file that status is set to hide',
    'git config status.showUntrackedFiles no; echo x > draft.txt',
    /uncommitted/,
  ],
  ['an ignored file made since setup', 'echo x > mine.key', /ignored/],
  ['an edited .env', 'echo Y=2 >> .env', /ignored/],
  ['a file marked assume-unchanged', 'git update-index --assume-unchanged a.txt; echo x >> a.txt', /a\.txt/],
  ['a detached commit', 'git checkout -q --detach; git commit -q --allow-empty -m x', /no branch/],
  ['an agent at work', 'lint-briefs run join a', /not finished/],
])('end keeps a worktree with %s, and removes the other', (_, script, why) => {
  const repo = isolated(PAIR, { setup: 'touch made.key made.txt' });
  const [a, b] = [repo.status('a').dir, repo.status('b').dir];
  expect(repo.sh(script, { cwd: a }).status).toBe(0);
  expect(repo.must('run', 'end').stdout).toMatch(why);
  expect([repo.has(a), repo.has(b), repo.git('branch', '--list', '*/b')]).toEqual([true, false, '']);
});

test('end keeps a branch that is not merged, and the next run goes round it', () => {
  const repo = isolated(PAIR);
  work(repo, 'a', { 'a.txt': 'work\n' });
  expect(repo.must('run', 'end').stdout).toContain('Kept the branch lint-briefs/a');
  repo.must('run', 'start');
  expect([repo.status('a').branch, repo.git('show', 'lint-briefs/a:a.txt')]).toEqual(['lint-briefs/a-2', 'work']);
});
