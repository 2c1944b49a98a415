import { expect, test } from 'vitest';
import { EDITED, found, pair, source } from '../support/ledger.js';
import { brief } from '../support/repo.js';

test('editing a line does not make another’s work one’s own to revert', () => {
  const repo = pair().edits('a', 'a.js', EDITED).edits('b', 'a.js', EDITED.replace('checkQuota', 'checkLimit'));
  expect(found(repo.runs('b', 'git checkout -- a.js'))).toEqual(['error lost-update a,b a.js']);
  repo.must('run', 'recover', 'a.js');
  expect(repo.read('a.js')).toContain('checkLimit');
});

test('nor does moving a file make it one’s own to delete', () => {
  const repo = pair().writes('a', 'new.js', source('new')).runs('b', 'mv new.js moved.js').runs('b', 'rm moved.js');
  expect(found(repo)).toEqual(['error lost-update a,b new.js']);
  repo.must('run', 'recover', 'new.js');
  expect(repo.read('new.js')).toBe(source('new'));
});

test('a copy over another’s file is a loss, however like it the lines are', () => {
  expect(found(pair().edits('a', 'a.js', EDITED).runs('b', 'cp b.js a.js'))).toEqual(['error lost-update a,b a.js']);
});

test.each([
  ['a stray file', 'report.json', 'rm report.json'],
  ['an unclaimed change', 'lock.json', 'git checkout -- lock.json'],
])('the dispatcher loses nothing by undoing %s, as the audit advises', (_, file, command) => {
  const repo = pair({ 'lock.json': '{"version": 1}\n' });
  repo.runs('a', './tool', () => repo.write(file, '{"passed": true}\n')).runs(null, command);
  for (const id of ['a', 'b']) repo.must('run', 'done', id);
  expect(brief(repo.audit())).toEqual(['warning empty-turn a new.js', 'warning empty-turn b']);
});

test('nor by undoing what an agent wrote in another’s file', () => {
  expect(found(pair().edits('b', 'a.js', EDITED).runs(null, 'git checkout -- a.js'))).toEqual([]);
});

test('a report that each test run writes anew is nobody’s work', () => {
  const repo = pair();
  for (const [id, run] of [
    ['a', 'aa81'],
    ['b', 'fc02'],
  ])
    repo.runs(id, './tool', () => repo.write('report.json', `{"passed": 3, "id": "${run}"}\n`));
  expect(found(repo)).toEqual([]);
});

test('a wide reset by the dispatcher is a loss of what a person may have typed during a call', () => {
  const repo = pair({ 'notes.md': 'Notes\n' });
  repo.runs('a', './tool', () => repo.write('notes.md', 'Notes\nCall the bank.\n')).runs(null, 'git reset -q --hard');
  expect(found(repo)).toEqual([expect.stringMatching(/^error .* notes.md$/)]);
});

test('work on a branch that was left is said to be there', () => {
  const repo = pair().edits('a', 'a.js', EDITED).runs('a', 'git commit -qam mine');
  expect(repo.runs(null, 'git switch -qc hotfix HEAD~').audit()).toContainEqual(
    expect.objectContaining({ rule: 'lost-update', severity: 'warning', help: 'Switch back to `main`, or merge it.' }),
  );
});

test('the markers of a resolved conflict are not lost work', () => {
  const repo = pair({}, (early) => {
    early.git('switch', '-qc', 'other');
    early.write('a.js', EDITED.replace('checkQuota(user)', 'log()')).commit().git('switch', '-q', 'main');
  });
  repo.edits('a', 'a.js', EDITED).runs('a', 'git commit -qam mine').runs(null, 'git merge other');
  expect(repo.read('a.js')).toContain('<<<<<<<');
  repo.runs(null, 'git checkout --ours a.js');
  expect([found(repo), repo.cli('run', 'recover', 'a.js').status, repo.read('a.js')]).toEqual([[], 1, EDITED]);
});
