import { expect, test } from 'vitest';
import { EDITED, found, pair, source } from '../support/ledger.js';

const bothEdited = () =>
  pair()
    .edits('a', 'a.js', EDITED)
    .edits('b', 'b.js', `${source('b')}start();\n`);

test('a commit that takes in a working agent’s lines is a warning', () => {
  expect(found(bothEdited().runs('b', 'git commit -qam mine'), 'mixed-commit')).toEqual([
    expect.stringMatching(/^warning mixed-commit (a,b|b,a) a.js$/),
  ]);
});

test('commits of one’s own files are not mixed', () => {
  const repo = bothEdited().runs('a', 'git commit -qm mine a.js').runs('b', 'git commit -qm mine b.js');
  expect(found(repo, 'mixed-commit')).toEqual([]);
});

test('a commit from a stale index undoes committed work, though the file on the disk is whole', () => {
  const repo = bothEdited().runs('a', 'git commit -qm mine a.js');
  repo.runs('b', 'git reset -q HEAD~ -- a.js && git add b.js && git commit -qm mine');
  expect([repo.read('a.js'), found(repo, 'mixed-commit')]).toEqual([
    EDITED,
    [expect.stringMatching(/^error mixed-commit (a,b|b,a) a.js$/)],
  ]);
});

test('commits that a pull brings in are not judged', () => {
  const repo = pair({}, (early) => {
    early.git('clone', '-q', '.', '../upstream');
    for (const text of [EDITED, `${source('a')}start();\n`])
      early.write('../upstream/a.js', text).commit(early.path('../upstream'));
  });
  repo.runs(null, 'git pull -q --ff-only ../upstream');
  expect([repo.read('a.js'), found(repo, 'mixed-commit')]).toEqual([`${source('a')}start();\n`, []]);
});
