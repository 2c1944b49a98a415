import { expect, test } from 'vitest';
import { agent, Repo, sweep } from '../support/repo.js';

const states = (repo) => repo.json('run', 'status').agents.map(({ state }) => state);
const chain = [agent('a', 'a.ts'), agent('b', 'a.ts', { after: 'a' })];

test('a manifest with errors starts nothing', () => {
  const repo = new Repo({ 'a.ts': '', 'dispatch.json': { agents: [agent('a', 'a.ts'), agent('b', 'a.ts')] } });
  expect([repo.cli('run', 'start').status, repo.json('run', 'status').plans]).toEqual([1, []]);
});

test('turns follow `after` and waves, and a failure holds up those behind it', () => {
  const repo = new Repo(['a.ts']).start({
    agents: [agent('a', 'a.ts', { wave: 1 }), agent('b', 'b.ts', { wave: 1 }), agent('c', 'a.ts', { wave: 2 })],
  });
  expect(repo.read(repo.status('a').brief)).toMatch(/run join a[\s\S]*run done a/);
  expect([repo.git('status', '--porcelain'), repo.cli('run', 'done', 'c').status]).toEqual(['', 1]);
  repo.must('run', 'done', 'a');
  repo.must('run', 'done', 'b', '--failed');
  expect(states(repo)).toEqual(['done', 'failed', 'waiting']);
  repo.must('run', 'reopen', 'b');
  repo.must('run', 'done', 'b');
  expect(states(repo)).toEqual(['done', 'done', 'ready']);
});

test('--wait returns at the next change, or at the timeout', async () => {
  const repo = new Repo(['a.ts']).start({ agents: chain });
  expect(repo.json('run', 'status', '--wait', '--timeout', '0.2').agents[0].state).toBe('ready');
  const waiting = repo.background(['run', 'status', '--wait', '--timeout', '3', '--format', 'json']);
  await new Promise((resolve) => setTimeout(resolve, 300));
  repo.must('run', 'done', 'a');
  expect(JSON.parse((await waiting).stdout).agents[0].state).toBe('done');
});

test('show gives the bytes that a turn began with, even with no commit', () => {
  const repo = new Repo({ 'src/é f.ts': 'start\r\n', '.gitattributes': '* text' }, { commit: false });
  repo.write('dispatch.json', { agents: chain.map((one) => ({ ...one, owns: 'src/é f.ts' })) }).must('run', 'start');
  repo.write('src/é f.ts', 'from a\r\n').must('run', 'done', 'a');
  repo.write('src/é f.ts', 'from b\r\n');
  expect([
    repo.must('run', 'show', 'a', 'src/é f.ts').stdout,
    repo.must('run', 'show', 'b', 'é f.ts', { cwd: 'src' }).stdout,
  ]).toEqual(['start\r\n', 'from a\r\n']);
});

test('of many who ask for one file at once, one gets it', async () => {
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const repo = new Repo(['free.ts']).start({
    dispatcher: { afterwards: 'CHANGELOG.md' },
    agents: ids.map((id) => agent(id, `${id}.ts`)),
  });
  const results = await Promise.all(ids.map((id) => repo.background(['run', 'grant', id, 'free.ts'])));
  expect(results.map(({ status }) => status).sort()).toEqual([0, 1, 1, 1, 1, 1]);
  expect(['*.ts', 'CHANGELOG.md', '.git/config'].map((path) => repo.cli('run', 'grant', 'a', path).status)).toEqual([
    1, 1, 1,
  ]);
});

test('a sweep is done only when its old text is gone, not counting that inside the new', () => {
  const repo = new Repo({ 'a.html': 'v1', 'b.html': 'v1' }).start({
    agents: [sweep('s', '*.html', { replace: 'v1.1' })],
  });
  expect(repo.write('a.html', 'v1.1').cli('run', 'done', 's')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('`b.html`'),
  });
  repo.write('b.html', 'v1.1').must('run', 'done', 's');
});

test('a reopening never leaves two agents on one file', () => {
  const repo = new Repo(['a.ts']).start({ agents: chain });
  repo.must('run', 'done', 'a');
  repo.must('run', 'reopen', 'a');
  expect(states(repo)).toEqual(['ready', 'waiting']);
  repo.must('run', 'done', 'a');
  expect(repo.write('a.ts', 'from b').cli('run', 'reopen', 'a').status).toBe(1);
});

test('starting again takes in an edited manifest and keeps the state', () => {
  const repo = new Repo(['a.ts', 'c.ts']).start({ agents: chain });
  repo.write('a.ts', 'from a').must('run', 'done', 'a');
  repo.write('dispatch.json', { agents: [...chain, agent('c', 'c.ts')] }).must('run', 'start');
  expect([states(repo), repo.must('run', 'show', 'a', 'a.ts').stdout]).toEqual([
    ['done', 'ready', 'ready'],
    '// one\n',
  ]);
});

test('subagent definitions come with the run, are nobody’s change, and go with it', () => {
  const repo = new Repo(['a.ts']).start({ agents: [agent('A_1', 'a.ts')] }, '--target', 'claude');
  expect([repo.has('.claude/agents/A_1.md'), repo.asksToEdit('a-1', 'a.ts')]).toEqual([true, null]);
  repo.edits('a-1', 'a.ts', 'new').must('run', 'done', 'A_1');
  expect(repo.audit()).toEqual([]);
  repo.must('run', 'end');
  expect(repo.git('status', '--porcelain')).toBe('M a.ts');
});

test('a join warns if no hook saw it', () => {
  const repo = new Repo(['a.ts', 'b.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
  repo.asksToRun('general-purpose', 'lint-briefs run join a');
  expect(['a', 'b'].map((id) => repo.must('run', 'join', id).stdout.includes('no hook saw'))).toEqual([false, true]);
});

test('an old git is refused before a run starts', () => {
  const repo = new Repo({ 'a.ts': '', 'dispatch.json': { agents: [agent('a', 'a.ts')] } });
  const real = repo.sh('command -v git').stdout.trim();
  repo
    .write('../bin/git', `#!/bin/sh\n[ "$1" = --version ] && echo git version 2.30.2 || exec ${real} "$@"\n`)
    .sh('chmod +x ../bin/git');
  const { status, stderr } = repo.cli('run', 'start', { env: { PATH: `${repo.path('../bin')}:${process.env.PATH}` } });
  expect([status, stderr, repo.has('.git/lint-briefs/run')]).toEqual([
    2,
    expect.stringContaining('2.34 or later'),
    false,
  ]);
});
