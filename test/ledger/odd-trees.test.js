import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EDITED, found, pair, source } from '../support/ledger.js';
import { agent, brief, Repo } from '../support/repo.js';

const inFolder = () => new Repo(['lib/a.js']).start({ agents: [agent('a', 'lib/**'), agent('b', 'b.js')] });
const asideIn = ({ stdout }) => / is in (\S+?)[:.](?:\s|$)/.exec(stdout)[1];

test('a link in the place of a folder hides no loss, and is neither read nor written through', () => {
  const repo = inFolder().writes('a', 'lib/new/n.js', source('new')).write('../outside/n.js', 'hunter2\n');
  repo.runs('b', './tool', () => repo.sh('rm -r lib/new; ln -s ../../outside lib/new'));
  expect(found(repo)).toEqual(['error lost-update a lib/new/n.js']);
  expect(repo.read(asideIn(repo.cli('run', 'recover', 'lib/new/n.js')))).toBe(source('new'));
  expect([repo.read('../outside/n.js'), repo.sh('grep -r hunter2 .git').stdout]).toEqual(['hunter2\n', '']);
});

test('a folder in the place of a lost file is left alone', () => {
  const repo = inFolder().writes('a', 'lib/new', source('new'));
  repo.runs('b', './tool', () => repo.remove('lib/new').write('lib/new/other', 'other\n'));
  expect(repo.read(asideIn(repo.cli('run', 'recover', 'lib/new')))).toBe(source('new'));
  expect(repo.read('lib/new/other')).toBe('other\n');
});

test('a claimed repository inside the tree is not called clean', () => {
  expect(found(inFolder().runs('a', 'git init -q lib/own'), 'unreadable-file')).toEqual([
    'warning unreadable-file lib/own',
  ]);
});

test('a second recovery keeps a resolution that was made of the first', () => {
  const changed = (to) => source('a').replace("save('a')", to);
  const repo = pair().edits('a', 'a.js', changed('store(item)')).runs('b', 'git checkout -- a.js');
  const merge = asideIn(repo.edits('a', 'a.js', changed('keep(all)')).cli('run', 'recover', 'a.js'));
  const again = asideIn(repo.write(merge, 'resolved\n').cli('run', 'recover', 'a.js'));
  expect([repo.read(merge), repo.read(again)]).toEqual(['resolved\n', expect.stringContaining('store(item)')]);
});

test('an executable bit that is reverted is a loss', () => {
  const repo = pair().runs('a', 'chmod +x a.js').runs('b', 'git checkout -- .');
  expect(found(repo)).toEqual(['error lost-update a,b a.js']);
  repo.must('run', 'recover', 'a.js');
  expect(statSync(repo.path('a.js')).mode & 0o100).toBe(0o100);
});

test('an agent with no hook keeps the credit for its file while another’s program runs', () => {
  const repo = pair();
  repo.runs('b', './tool', () => repo.write('a.js', EDITED)).runs('b', 'git checkout -- .');
  expect(found(repo)).toEqual(['error lost-update a,b a.js']);
});

test('a loss and a recovery after the last turn leave no finding of their own', () => {
  const repo = pair().write('a.js', EDITED);
  for (const id of ['a', 'b']) repo.must('run', 'done', id);
  repo.git('checkout', '--', '.');
  repo.must('run', 'recover', 'a.js');
  expect(brief(repo.audit())).toEqual(['warning empty-turn a new.js', 'warning empty-turn b']);
});

test('files that a rebase brings in are nobody’s change', () => {
  const repo = pair({}, (early) => {
    early.git('switch', '-qc', 'upstream');
    early.write('news.txt', 'News\n').commit().git('switch', '-q', 'main');
  });
  repo.write('a.js', EDITED).commit();
  for (const id of ['a', 'b']) repo.must('run', 'done', id);
  repo.git('rebase', '-q', 'upstream');
  expect(brief(repo.audit())).toEqual(['warning empty-turn a new.js', 'warning empty-turn b']);
});

test('in a large tree, files that appear, change and go are all seen', () => {
  const repo = pair(
    Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`${'deep/'.repeat(16)}${n % 40}/${n}.txt`, 'x\n'])),
  );
  const [old, fresh] = ['39/1499.txt', '38/new.txt'].map((name) => `${'deep/'.repeat(16)}${name}`);
  repo.runs('a', './tool', () => {});
  repo.runs('a', './tool', () => repo.write(old, 'changed by a\n').write(fresh, 'made by a\n'));
  expect(repo.has('.git/lint-briefs/run/indexes')).toBe(true);
  repo.runs('b', './tool', () => repo.git('stash', '-u'));
  expect(
    repo
      .audit()
      .flatMap((finding) => finding.paths)
      .sort(),
  ).toEqual([fresh, old]);
});
