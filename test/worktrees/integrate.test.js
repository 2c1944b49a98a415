import { expect, test } from 'vitest';
import { killedAfter } from '../support/kill.js';
import { agent, brief, Repo, sweep } from '../support/repo.js';
import { FILES, isolated, PAIR, work } from '../support/worktrees.js';

function finished(agents, top, files = (id) => ({ [`${id}.txt`]: 'new\n' })) {
  const repo = isolated(agents, top);
  for (const { id } of agents) work(repo, id, files(id));
  return repo;
}
const scratchIn = ({ stdout }) => / in (\/\S+\.worktrees\/[\w-]+)/.exec(stdout)[1];

test('branches that are red together leave the target green, and a fix in the scratch worktree goes in', () => {
  const repo = finished(PAIR, { gates: '! cmp -s a.txt b.txt' });
  const stopped = repo.cli('run', 'integrate');
  expect([stopped.status, repo.read('a.txt'), repo.read('b.txt'), repo.git('status', '--porcelain')]).toEqual([
    1,
    'new\n',
    'b\n',
    '',
  ]);
  repo.write(`${scratchIn(stopped)}/b.txt`, 'fixed\n');
  expect(repo.cli('run', 'integrate').stdout).toContain('uncommitted');
  repo.commit(scratchIn(stopped)).must('run', 'integrate');
  expect([repo.read('b.txt'), repo.has(scratchIn(stopped))]).toEqual(['fixed\n', false]);
});

test.each([
  [
    'the scratch worktree',
    (repo, scratch) => repo.write(`${scratch}/a.txt`, 'both\n').git('-C', scratch, 'add', 'a.txt'),
  ],
  [
    'the agent’s own',
    (repo) =>
      repo.sh('git merge main || true; echo both > a.txt; git commit -qam merge', { cwd: repo.status('b').dir }),
  ],
])('a conflict can be resolved in %s', (_, resolve) => {
  const repo = finished([PAIR[0], agent('b', 'a.txt')], {}, (id) => ({ 'a.txt': `from ${id}\n` }));
  const stopped = repo.cli('run', 'integrate');
  expect([stopped.status, repo.cli('run', 'integrate').status, repo.read('a.txt')]).toEqual([1, 1, 'from a\n']);
  resolve(repo, scratchIn(stopped));
  repo.must('run', 'integrate');
  repo.must('run', 'end');
  expect([repo.read('a.txt'), repo.git('branch', '--format=%(refname:short)'), repo.has('../repo.worktrees')]).toEqual([
    'both\n',
    'main',
    false,
  ]);
});

test.each([
  ['uncommitted', 'a.txt'],
  ['ignored', 'private.key'],
])('the user’s %s file is never touched', (_, file) => {
  const repo = finished([agent('a', file)], {}, () => ({ [file]: 'theirs\n' }));
  repo.write(file, 'mine\n').git('config', 'merge.autoStash', 'true');
  expect([repo.cli('run', 'integrate').status, repo.read(file), repo.git('stash', 'list')]).toEqual([1, 'mine\n', '']);
});

test('old text that a branch brings back after a sweep is found', () => {
  const repo = finished([sweep('s', '*.html'), agent('n', 'new.html')], {}, (id) =>
    id === 's' ? { 'old.html': 'v2' } : { 'new.html': 'v1' },
  );
  repo.must('run', 'integrate');
  expect(brief(repo.audit())).toEqual(['error unverified-sweep s new.html']);
});

test('no work is lost when start, done, integrate or end is killed before any one write', () => {
  const manifest = { isolation: 'worktree', gates: 'true', agents: [PAIR[0], { ...PAIR[1], after: 'a' }] };
  for (let writes = 0, killed = true; killed; writes += 1) {
    const repo = new Repo({ ...FILES, 'dispatch.json': manifest }).write('notes.txt', 'mine\n');
    const tree = (id) => `${repo.dir}.worktrees/${id}`;
    killed = false;
    for (const args of [['start'], ['done', 'a'], ['done', 'b'], ['integrate'], ['end']]) {
      const [verb, id] = args;
      if (id) repo.write(`${tree(id)}/${id}.txt`, 'new\n').commit(tree(id));
      if (verb === 'end') repo.write(`${tree('b')}/draft.txt`, 'unsaved\n');
      killed = killedAfter(repo, writes, ['run', ...args]) || killed;
      repo.must('run', ...args);
    }
    expect(['a.txt', 'b.txt', 'notes.txt', `${tree('b')}/draft.txt`, `${tree('b')}/.env`].map(repo.read)).toEqual([
      'new\n',
      'new\n',
      'mine\n',
      'unsaved\n',
      'X=1\n',
    ]);
    expect(repo.git('worktree', 'list').split('\n')).toHaveLength(2);
  }
});
