import { chmodSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { agent, brief, Repo, rulesOf } from '../support/repo.js';
import { FILES, isolated, PAIR, work } from '../support/worktrees.js';

const CHAIN = [PAIR[0], { ...PAIR[1], after: 'a' }];
const tree = (repo, name) => `${repo.dir}.worktrees/${name}`;

function inConflict() {
  const repo = isolated([agent('a', 'a.txt'), agent('b', 'a.txt')]);
  for (const id of ['a', 'b']) work(repo, id, { 'a.txt': `from ${id}\n` });
  expect(repo.cli('run', 'integrate').status).toBe(1);
  return repo;
}

test('a resolution in a scratch worktree that an earlier branch used outlives the run', () => {
  const repo = inConflict();
  repo.write(`${tree(repo, 'integration')}/a.txt`, 'an hour of work\n');
  expect(repo.must('run', 'end').stdout).toContain(`Kept the worktree ${tree(repo, 'integration')}`);
  expect(repo.read(`${tree(repo, 'integration')}/a.txt`)).toBe('an hour of work\n');
});

test('conflict markers that are staged as they are do not reach the target', () => {
  const repo = inConflict();
  const scratch = tree(repo, 'integration');
  repo.git('-C', scratch, 'add', 'a.txt');
  expect(repo.cli('run', 'integrate').stdout).toContain('conflict markers in `a.txt`');
  expect(repo.read('a.txt')).toBe('from a\n');
  repo.write(`${scratch}/a.txt`, 'Heading\n=======\n').commit(scratch).must('run', 'integrate');
  expect(repo.read('a.txt')).toBe('Heading\n=======\n');
});

test('a reset after the turn is refused, and else reported and kept from the clean-up', () => {
  const repo = isolated(PAIR);
  const cwd = tree(repo, 'a');
  expect(repo.asksToRun('a', 'git reset --hard HEAD~1', { cwd })).toBeNull();
  for (const id of ['a', 'b']) work(repo, id, { [`${id}.txt`]: 'new\n' });
  expect(repo.asksToRun('a', 'git reset --hard HEAD~1', { cwd })).toContain('is over');
  repo.git('-C', cwd, 'reset', '--hard', 'HEAD~1');
  repo.git('-C', tree(repo, 'b'), 'commit', '--amend', '-m', 'reworded');
  const findings = repo.audit();
  expect(brief(findings)).toEqual(['error lost-update a a.txt']);
  repo.must('run', 'end');
  repo.sh(/`(git .*)`/.exec(findings[0].help)[1]);
  expect(repo.read(`${cwd}/a.txt`)).toBe('new\n');
});

test('a run in a linked worktree keeps its agents out of the main checkout', () => {
  const repo = new Repo({ ...FILES, 'dispatch.json': { agents: PAIR } });
  const cwd = `${repo.dir}-linked`;
  repo.git('worktree', 'add', '-q', cwd);
  repo.must('run', 'start', { cwd });
  expect(repo.asksToEdit('a', `${cwd}/a.txt`, { cwd })).toBeNull();
  expect(repo.asksToEdit('a', 'a.txt', { cwd })).toContain('not this agent’s');
  expect(repo.asksToRun('a', `git -C ${repo.dir} reset --hard`, { cwd })).toContain('not this agent’s');
});

test('a kill in the middle of the fast-forward leaves the target whole', async () => {
  const repo = isolated(PAIR);
  work(repo, 'a', { 'a.txt': 'new\n' });
  const slow = `[ "$PWD" = '${repo.dir}' ] && [ "$1" = prepared ] && grep -q refs/heads/main && touch .git/midway && sleep 1; exit 0`;
  chmodSync(
    repo.write('.git/hooks/reference-transaction', `#!/bin/sh\n${slow}\n`).path('.git/hooks/reference-transaction'),
    0o755,
  );
  const running = repo.background(['run', 'integrate']);
  await vi.waitFor(() => expect(repo.has('.git/midway')).toBe(true), 10_000);
  process.kill(-running.child.pid, 'SIGKILL');
  await vi.waitFor(() => expect(repo.git('show', 'HEAD:a.txt')).toBe('new'), 10_000);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a branch that is built on reopened work is held back', () => {
  const repo = isolated(CHAIN);
  for (const id of ['a', 'b']) work(repo, id, { [`${id}.txt`]: 'new\n' });
  repo.must('run', 'reopen', 'a');
  expect(repo.must('run', 'integrate').stdout).toContain('Built on unfinished work, and so left out: `b`');
  expect(repo.read('a.txt')).toBe('a\n');
});

test('an agent that has not begun gets the correction of its predecessor, and no blame for it', () => {
  const repo = isolated(CHAIN);
  work(repo, 'a', { 'a.txt': 'first\n' });
  repo.must('run', 'reopen', 'a');
  expect(repo.status('b').state).toBe('waiting');
  work(repo, 'a', { 'a.txt': 'second\n' });
  expect(repo.read(`${tree(repo, 'b')}/a.txt`)).toBe('second\n');
  work(repo, 'b', { 'b.txt': 'new\n' });
  expect(repo.audit()).toEqual([]);
});

test('stashing a predecessor’s work does not count as committing it', () => {
  const repo = isolated([{ ...CHAIN[0], isolation: 'shared' }, CHAIN[1]]);
  repo.write('a.txt', 'new\n').must('run', 'done', 'a');
  repo.git('stash');
  expect(repo.status('b').problem).toContain('neither in the tree nor in a commit');
  repo.git('stash', 'pop');
  expect(repo.commit().status('b').state).toBe('ready');
  expect(repo.read(`${tree(repo, 'b')}/a.txt`)).toBe('new\n');
});

test.each([['reopen', 'a'], ['start']])('`run %s` makes a deleted worktree again, with its commits', (...args) => {
  const repo = isolated(PAIR, { setup: 'touch ready.key' });
  const dir = tree(repo, 'a');
  repo
    .write(`${dir}/a.txt`, 'new\n')
    .commit(dir)
    .remove(dir)
    .must('run', ...args);
  expect(['a.txt', '.env', 'ready.key'].map((file) => repo.read(`${dir}/${file}`))).toEqual(['new\n', 'X=1\n', '']);
});

test('a removal that was cut short is finished', () => {
  const repo = isolated(PAIR);
  const { id } = JSON.parse(repo.read('.git/lint-briefs/run/plan.json'));
  for (const who of ['a', 'b']) repo.must('run', 'done', who);
  repo.sh(`mv '${tree(repo, 'a')}' '${tree(repo, 'a')}.removed-${id}'`);
  repo.must('run', 'end');
  expect(repo.has(`${repo.dir}.worktrees`)).toBe(false);
});

test('commits that a rebase brought in are not the agent’s', () => {
  const repo = isolated([PAIR[0]], { dispatcher: { owns: 'b.txt' } });
  work(repo, 'a', { 'a.txt': 'new\n' });
  repo.write('b.txt', 'the dispatcher’s\n').commit().git('-C', tree(repo, 'a'), 'rebase', 'main');
  expect(repo.audit()).toEqual([]);
  repo.must('run', 'integrate');
  expect(repo.audit()).toEqual([]);
});

test.each([
  ['.husky/_', []],
  ['"$PWD/hooks"', ['config-drift']],
])('`setup` that sets core.hooksPath to %s', (value, rules) => {
  const repo = isolated([PAIR[0]], { setup: `git config core.hooksPath ${value}` });
  work(repo, 'a', { 'a.txt': 'new\n' });
  expect(rulesOf(repo.audit())).toEqual(rules);
});

test('a session that has taken its worktree no longer holds the checkout', () => {
  const repo = new Repo(FILES);
  const edit = (session_id) => repo.asksToEdit(null, 'a.txt', { session_id }, { flags: ['--one-writer'] });
  expect(edit('first')).toBeNull();
  const [, prepare] = /`(.* worktree .*)`/.exec(edit('second'));
  repo.sh(prepare);
  repo.guard({ session_id: 'first', cwd: repo.dir, hook_event_name: 'SessionEnd' }, { flags: ['--one-writer'] });
  expect([edit('third'), edit('second')]).toEqual([null, expect.stringContaining(prepare)]);
});

test('a worktree agent is kept out of a main checkout whose git directory lies elsewhere', () => {
  const repo = new Repo(FILES);
  repo.git('init', '-q', `--separate-git-dir=${repo.dir}-git`);
  repo.start({ isolation: 'worktree', agents: PAIR });
  expect(repo.asksToEdit('a', 'a.txt', { cwd: tree(repo, 'a') })).toContain('not this agent’s');
});
