import { expect, test } from 'vitest';
import { agent, brief, Repo } from '../support/repo.js';

function after(script) {
  const repo = new Repo(['lib/a.js']).start({ isolation: 'worktree', agents: [agent('a', 'lib/**')] });
  const cwd = `${repo.dir}.worktrees/a`;
  expect(repo.sh(script, { cwd }).status).toBe(0);
  repo.must('run', 'done', 'a');
  return Object.assign(repo, { cwd });
}

test.each([
  ['a reset', 'git commit -qam work; git reset -q --hard HEAD~'],
  ['a stash', 'git stash -q'],
])('work that %s took from a worktree is reported, and the advice brings it back', (_, script) => {
  const repo = after(`echo work >> lib/a.js; ${script}`);
  const findings = repo.audit();
  expect(brief(findings)).toEqual(['warning lost-update a lib/a.js']);
  repo.sh(/`(.*)`/.exec(findings[0].help)[1]);
  expect(repo.read(`${repo.cwd}/lib/a.js`)).toContain('work');
});

test('an amended commit is not lost', () => {
  const repo = after('echo one >> lib/a.js; git commit -qam one; echo two >> lib/a.js; git commit -qa --amend -m two');
  expect([repo.audit(), repo.must('run', 'end').stdout]).toEqual([[], expect.stringContaining('Removed 1 worktree')]);
});

test.each([
  ['a commit that only its reflog has', 'echo work >> lib/a.js; git commit -qam work; git reset -q --hard HEAD~'],
  ['a repository in a tracked folder', 'git init -q lib'],
])('end keeps a worktree with %s', (_, script) => {
  const repo = after(script);
  expect([repo.must('run', 'end').stdout, repo.has(repo.cwd)]).toEqual([expect.stringContaining('Kept'), true]);
});
