import { chmodSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { EDITED, found, pair, source } from '../support/ledger.js';

const DAMAGE = {
  revert: (repo) => repo.write('a.js', source('a')),
  deletion: (repo) => repo.remove('a.js'),
  overwrite: (repo) => repo.write('a.js', 'Generated output.\nDo not change by hand.\n'),
  truncation: (repo) => repo.write('a.js', ''),
};
const MEANS = {
  'an unknown program': (repo, act) => repo.runs('b', './tool', act),
  'an MCP tool': (repo, act) => repo.calls('b', 'mcp__files__tidy', {}, act),
  'no call at all': (_, act) => act(),
};

describe.each(Object.entries(DAMAGE))('a %s', (_, damage) => {
  test.each(Object.entries(MEANS))('through %s is reported without a culprit, and recovered', (_, means) => {
    const repo = pair().edits('a', 'a.js', EDITED);
    means(repo, () => damage(repo));
    expect(found(repo)).toEqual(['error lost-update a a.js']);
    repo.must('run', 'recover', 'a.js');
    expect([repo.read('a.js'), found(repo)]).toEqual([EDITED, []]);
  });
});

test('a deleted file has not moved, just because its eraser wrote a similar one', () => {
  const repo = pair().writes('a', 'new.js', `${source('new')}first();\n`);
  repo.writes('b', 'like.js', source('new')).runs('b', './tool', () => repo.remove('new.js'));
  expect(found(repo)).toEqual(['error lost-update a new.js']);
});

test('a command that names the file is blamed', () => {
  const repo = pair().edits('a', 'a.js', EDITED).runs('b', 'git checkout -- a.js');
  expect(found(repo)).toEqual(['error lost-update a,b a.js']);
});

test('a call that was only open at the time is not blamed', () => {
  const repo = pair().edits('a', 'a.js', EDITED);
  repo.runs('b', 'cat b.js', () => repo.write('a.js', source('a')));
  expect(found(repo)).toEqual(['error lost-update a a.js']);
});

test('a revert is found while its victim’s own program runs too', () => {
  const repo = pair().edits('a', 'a.js', EDITED);
  const end = repo.begins('a', 'Bash', { command: './test' });
  repo.runs('b', './tool', () => repo.write('a.js', source('a')));
  end();
  expect(found(repo)).toEqual(['warning lost-update a a.js']);
});

test.each([
  ['a script', (repo) => repo.runs('a', './codemod', () => repo.write('a.js', EDITED)), 'a,b'],
  ['a person', (repo) => repo.runs('a', 'ls').write('a.js', EDITED), 'b'],
])('an edit by %s is looked after', (_, edit, agents) => {
  const repo = pair();
  edit(repo).runs('b', 'git checkout -- .');
  expect(found(repo)).toEqual([`error lost-update ${agents} a.js`]);
  repo.must('run', 'recover', 'a.js');
  expect(repo.read('a.js')).toBe(EDITED);
});

test('a recovery keeps what was written since the loss', () => {
  const repo = pair().edits('a', 'a.js', EDITED).runs('b', 'git checkout -- a.js');
  repo.edits('a', 'a.js', `${source('a')}start();\n`).must('run', 'recover', 'a.js');
  expect(repo.read('a.js')).toBe(`${EDITED}start();\n`);
});

test('a deleted script comes back executable', () => {
  const repo = pair();
  repo.runs('a', './make', () => chmodSync(repo.write('new.js', 'run();\n').path('new.js'), 0o755));
  repo.runs('b', 'git clean -fq').must('run', 'recover', 'new.js');
  expect([repo.read('new.js'), statSync(repo.path('new.js')).mode & 0o100]).toEqual(['run();\n', 0o100]);
});

test('a file under a clean and smudge filter is recovered as it was on the disk', () => {
  const repo = pair({}, (early) => {
    for (const way of ['clean', 'smudge']) early.git('config', `filter.rot.${way}`, 'tr a-z n-za-m');
    early.write('.gitattributes', '*.js filter=rot\n').git('add', '--renormalize', '.');
    early.commit();
  });
  repo.edits('a', 'a.js', EDITED).runs('b', 'git checkout -- .').must('run', 'recover', 'a.js');
  expect([repo.read('a.js'), found(repo)]).toEqual([EDITED, []]);
});

test.each([
  ['an agent drops its own edit', (repo) => repo.runs('a', 'git checkout -- a.js')],
  [
    'a failed agent’s edit is dropped',
    (repo) => repo.must('run', 'done', 'a', '--failed') && repo.runs(null, 'git checkout -- a.js'),
  ],
  [
    'a formatter rewrites it',
    (repo) => repo.runs('b', './format', () => repo.write('a.js', EDITED.replaceAll('  ', '\t'))),
  ],
  ['its file is renamed', (repo) => repo.runs('b', 'git mv a.js moved.js')],
  ['a stash is popped again', (repo) => repo.runs('b', 'git stash').runs('b', 'git stash pop')],
])('nothing is lost when %s', (_, act) => {
  const repo = pair().edits('a', 'a.js', EDITED);
  act(repo);
  expect(found(repo)).toEqual([]);
});

test('an edit that removes a line is no loss, though another change lands before its second hook', () => {
  const repo = pair().edits('a', 'a.js', EDITED);
  const input = { file_path: repo.path('a.js'), old_string: '  checkQuota(user);\n', new_string: '' };
  repo.calls('a', 'Edit', input, () => repo.write('a.js', `${source('a')}start();\n`));
  expect(found(repo)).toEqual([]);
});

test('what an agent’s own program removed is listed, and can be recovered', () => {
  const repo = pair().edits('a', 'a.js', EDITED);
  repo.runs('a', './tool', () => repo.write('a.js', source('a')));
  expect([found(repo), repo.json('run', 'audit').dropped]).toEqual([[], ['a.js']]);
  repo.must('run', 'recover', 'a.js');
  expect(repo.read('a.js')).toBe(EDITED);
});

test('`run show --restore` puts a baseline back, and leaves a file alone that has none', () => {
  const repo = pair().edits('a', 'a.js', EDITED);
  expect([repo.cli('run', 'show', 'nobody', 'a.js', '--restore').status, repo.read('a.js')]).toEqual([2, EDITED]);
  repo.must('run', 'show', 'a', 'a.js', '--restore');
  expect(repo.read('a.js')).toBe(source('a'));
});
