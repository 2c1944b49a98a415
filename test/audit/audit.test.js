import { expect, test } from 'vitest';
import { AFTER, agent, brief, Repo, sweep } from '../support/repo.js';

const page = (title, version, end = '\n') => [title, 'one', 'two', 'three', version, ''].join(end);
const lost = (repo) => brief(repo.audit().filter(({ rule }) => rule === 'lost-update'));

/** `first` and `second` have a turn each at p.html; null removes it. */
function inTurn(start, afterFirst, afterSecond, second = agent('second', 'p.html')) {
  const repo = new Repo(start === null ? {} : { 'p.html': start }).start({
    agents: [agent('first', 'p.html'), { ...second, after: 'first' }],
  });
  for (const [id, content] of [
    ['first', afterFirst],
    ['second', afterSecond],
  ]) {
    (content === null ? repo.remove('p.html') : repo.write('p.html', content)).must('run', 'done', id, '--force');
  }
  return repo;
}

test.each([
  ['a changed line', page('Old', 'v1'), page('New', 'v1'), page('Old', 'v2'), page('New', 'v2')],
  [
    'CRLF and Latin-1',
    ...[
      ['Olé', 'v1'],
      ['Néw', 'v1'],
      ['Olé', 'v2'],
      ['Néw', 'v2'],
    ].map(([a, b]) => Buffer.from(page(a, b, '\r\n'), 'latin1')),
  ],
  ['an added line', 'a\nb\nc\nd\n', 'a\nnew\nb\nc\nd\n', 'a\nb\nc\nD\n', 'a\nnew\nb\nc\nD\n'],
  ['a removed line', 'a\nx\nb\nc\nd\n', 'a\nb\nc\nd\n', 'a\nx\nb\nc\nD\n', 'a\nb\nc\nD\n'],
  ['one hunk of two', page('Old', 'v1'), page('New', 'v2'), page('Old', 'v3'), page('New', 'v3')],
  ['a binary file', '\0old', '\0new', '\0old', '\0new'],
  ['a new file', null, 'new\n', null, 'new\n'],
  ['a deletion', 'old\n', null, 'old\n', null],
])('the loss of %s is found, recovered, and then no longer reported', (_, start, first, second, recovered) => {
  const repo = inTurn(start, first, second);
  expect(lost(repo)).toEqual(['error lost-update first p.html']);
  repo.must('run', 'recover', 'p.html');
  expect(repo.has('p.html') ? repo.read('p.html') : null).toBe(recovered?.toString() ?? null);
  expect(repo.audit()).toEqual([]);
});

test.each([
  ['an edit elsewhere', page('Old', 'v1'), page('New', 'v1'), page('New', 'v2')],
  ['a further edit', page('Old', 'v1'), page('New', 'v1'), page('Newer', 'v1')],
  ['a rewrite of added lines', 'a\nb\n', 'a\nconst total = 1;\nb\n', 'a\nlet total = sum();\nlog(total);\nb\n'],
  ['a move of added lines', 'a\nb\nc\n', 'a\nadded\nb\nc\n', 'a\nb\nc\nadded\n'],
  ['other line ends', page('Old', 'v1'), page('New', 'v1'), page('New', 'v1', '\r\n')],
])('%s is no loss', (_, ...contents) => expect(inTurn(...contents).audit()).toEqual([]));

test('a successor that deletes the file may have meant to', () =>
  expect(lost(inTurn('old\n', 'new\n', null))).toEqual(['warning lost-update first p.html']));

test('a stale sweep of the same line is a loss; its conflict leaves the file alone', () => {
  const repo = inTurn('Old v1\n', 'New v1\n', 'Old v2\n', sweep('second', '*.html'));
  expect(lost(repo)).toEqual(['error lost-update first p.html']);
  const { status, stdout } = repo.cli('run', 'recover', 'p.html');
  expect([status, repo.read('p.html')]).toEqual([1, 'Old v2\n']);
  expect(repo.read(/is in (\S+):/.exec(stdout)[1])).toMatch(/<<<<<<<[\s\S]*Old v2[\s\S]*New v1/);
});

const two = () => new Repo(['a.ts', 'b.ts', 'free.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });

test('an edit that was made and erased within a turn is known, and nobody is blamed without evidence', () => {
  const repo = two().edits('a', 'a.ts', '// two\n');
  repo.git('stash');
  repo.asksToRun('b', 'ls', AFTER);
  repo.must('run', 'done', 'a');
  expect(lost(repo)).toEqual(['error lost-update a a.ts']);
  repo.must('run', 'end');
  repo.must('run', 'recover', 'a.ts');
  expect(repo.read('a.ts')).toBe('// two\n');
});

test('an agent that undoes its own edit has lost nothing, even through an unknown program', () => {
  const repo = two().edits('a', 'a.ts', '// debug\n').edits('a', 'a.ts', '// one\n').edits('b', 'b.ts', '// debug\n');
  repo.asksToRun('b', './tidy b.ts');
  repo.write('b.ts', '// one\n').asksToRun('b', './tidy b.ts', AFTER);
  expect(lost(repo)).toEqual([]);
});

test('a stash during the victim’s own test run is still a loss', () => {
  const repo = two().edits('a', 'a.ts', '// two\n');
  repo.asksToRun('a', 'npm test');
  repo.git('stash');
  repo.asksToRun('a', 'npm test', AFTER);
  expect(lost(repo)).toEqual(['error lost-update a a.ts']);
});

test('a wide restore by a caller with no identity is a loss, though the owner may have made it', () => {
  const repo = two();
  const after = (tool_name, tool_input) =>
    repo.guard({ cwd: repo.dir, hook_event_name: 'AfterTool', tool_name, tool_input });
  repo.write('a.ts', '// two\n');
  after('replace', { file_path: 'a.ts' });
  repo.git('restore', '.');
  after('run_shell_command', { command: 'git restore a.ts b.ts' });
  expect(lost(repo)).toEqual(['warning lost-update a a.ts']);
});

test('when two agents changed one line in turn, the later version is the one put back', () => {
  const repo = inTurn(page('Old', 'v1'), page('First', 'v1'), page('Second', 'v1'));
  repo.git('reset', '--hard');
  expect(lost(repo)).toEqual(['error lost-update second p.html', 'error lost-update first p.html']);
  repo.must('run', 'recover', 'p.html');
  expect([repo.read('p.html'), lost(repo)]).toEqual([page('Second', 'v1'), []]);
});

test('an added line with an unrelated one in its place is a warning', () => {
  expect(lost(inTurn('# Log\n', '# Log\n- Fix the login\n', '# Log\n- Add CSV export\n'))).toEqual([
    'warning lost-update first p.html',
  ]);
});

test('the user’s own uncommitted work is looked after too', () => {
  const repo = new Repo({ 'a.ts': 'old\n', 'dispatch.json': { agents: [agent('a', 'a.ts')] } })
    .write('a.ts', 'mine\n')
    .write('notes.txt', 'mine\n');
  repo.must('run', 'start');
  repo.git('stash', '-u');
  expect(lost(repo)).toEqual(['error lost-update a.ts', 'error lost-update notes.txt']);
  repo.must('run', 'recover', 'a.ts', 'notes.txt');
  expect([repo.read('a.ts'), repo.read('notes.txt')]).toEqual(['mine\n', 'mine\n']);
});

test('a change after its owner has finished is reported', () => {
  const repo = inTurn('old\n', 'new\n', 'newer\n').write('p.html', 'newer\nand more\n');
  expect(brief(repo.audit())).toEqual(['warning unclaimed-change p.html']);
});

test('a damaged snapshot is no all-clear', () => {
  const repo = inTurn('old\n', 'new\n', 'old\n');
  repo.sh('for pack in .git/lint-briefs/run/snapshots/*; do echo junk > "$pack"; done');
  expect(repo.cli('run', 'audit')).toMatchObject({ status: 2, stderr: expect.stringContaining('damaged') });
});

test('a recorded call is blamed for what it wrote outside its claim, and for what it erased', () => {
  const repo = two().edits('a', 'a.ts', '// two\n').writes('b', 'a.ts', '// one\n');
  repo.runs('b', 'echo x > free.ts');
  for (const id of ['a', 'b']) repo.must('run', 'done', id);
  expect(brief(repo.audit())).toEqual(['error lost-update a,b a.ts', 'error unclaimed-change b free.ts']);
});

test('what was uncommitted at the start is nobody’s change, and a commit hides none', () => {
  const repo = new Repo(['a.ts', 'draft.ts', 'free.ts']).write('draft.ts', 'mine').write('notes.txt', 'mine');
  repo.write('dispatch.json', { agents: [agent('a', 'a.ts')] }).must('run', 'start');
  repo.write('a.ts', 'new').must('run', 'done', 'a', '--note', 'All well.');
  expect(repo.json('run', 'audit')).toMatchObject({ findings: [], notes: [{ agent: 'a', note: 'All well.' }] });
  expect(brief(repo.write('free.ts', 'x').commit().audit())).toEqual(['error unclaimed-change free.ts']);
});

test('a change inside a submodule is audited too', () => {
  const repo = new Repo();
  repo.git('submodule', 'add', '-q', new Repo(['own.ts', 'free.ts']).dir, 'sub');
  repo.start({ agents: [agent('a', 'sub/own.ts')] });
  expect(repo.asksToEdit('a', 'sub/free.ts', { cwd: repo.path('sub') })).not.toBeNull();
  repo.write('sub/own.ts', 'x').write('sub/free.ts', 'x').must('run', 'done', 'a');
  expect(brief(repo.audit())).toEqual(['error unclaimed-change sub/free.ts']);
});

test('an ignored file is kept only when a claim names it, and a secret setting is not printed', () => {
  const repo = new Repo({ '.gitignore': '.env*', '.env': 'SECRET', '.env.test': 'a\n' }).start({
    agents: [agent('a', '.env.test')],
  });
  repo.edits('a', '.env', 'SECRET2').edits('a', '.env.test', 'b\n').write('.env.test', 'a\n');
  repo.git('config', 'http.extraHeader', 'Bearer SECRET');
  expect(repo.sh('grep -rl SECRET .git/lint-briefs').stdout).toBe('');
  const { stdout } = repo.cli('run', 'audit');
  expect([/lost-update/.test(stdout), /config-drift/.test(stdout), /SECRET/.test(stdout)]).toEqual([true, true, false]);
});

test('a test case that is dropped is reported in any language, and one that is moved is not', () => {
  const repo = new Repo({
    'test_a.py': 'def test_one():\n  pass\ndef test_two():\n  assert 2\n',
    'a.test.ts': "it('x', () => {});\nit('y', () => {});\n",
  });
  repo.start({ agents: [agent('a', ['test_a.py', 'a.test.ts', 'b.test.ts'])] });
  repo
    .write('test_a.py', 'def test_one():\n  pass\n')
    .write('a.test.ts', "it('x', () => {});\n")
    .write('b.test.ts', "it('y', () => {});\n")
    .must('run', 'done', 'a');
  expect(repo.audit()).toMatchObject([
    { rule: 'removed-test', paths: ['test_a.py'], message: expect.stringContaining('test_two') },
  ]);
});

test('an agent’s own edit is lost while it sits in that agent’s stash', () => {
  const repo = new Repo({ 'a.txt': 'old\n' }).start({ agents: [agent('a', 'a.txt')] });
  const runs = (command) => {
    repo.sh(command);
    repo.asksToRun('a', command, { hook_event_name: 'PostToolUse' });
    return brief(repo.audit().filter(({ rule }) => rule === 'lost-update'));
  };
  repo.edits('a', 'a.txt', 'new\n');
  expect([runs('git stash'), runs('git stash pop')]).toEqual([['error lost-update a a.txt'], []]);
});

test('a report may give a pattern', () => {
  const repo = new Repo(['src/a.js', 'src/b/c.js']).start({ agents: [agent('a', 'src/')] });
  repo.write('src/a.js', 'new\n').write('src/b/c.js', 'new\n').must('run', 'done', 'a', '--changed', 'src/**/*.js');
  expect(repo.audit()).toEqual([]);
});
