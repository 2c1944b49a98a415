import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { fencesOf } from '../support/markdown.js';
import { agent, Repo, sweep } from '../support/repo.js';

const reviewer = { id: 'review', task: 'Review it.', op: 'read-only', reads: 'a.html', after: 'copy' };
const MANIFEST = {
  context: 'The shop.',
  gates: 'npm test',
  dispatcher: { afterwards: 'CHANGELOG.md' },
  agents: [sweep('bump', '*.html'), agent('copy', 'a.html', { after: 'bump', task: 'Fix line 3.' }), reviewer],
};
const fresh = (manifest = MANIFEST) => new Repo({ 'a.html': 'v1' }).write('dispatch.json', manifest);

test('each brief has the baseline line, and only the other rules that apply to it', () => {
  const repo = fresh();
  repo.must('compile');
  const has = (pattern) => ['bump', 'copy', 'review'].filter((id) => pattern.test(repo.read(`briefs/${id}.md`)));
  expect(has(/The shop[\s\S]*git show HEAD:<path>.*Never use `git stash`/)).toEqual(['bump', 'copy', 'review']);
  expect([has(/## Grep-back/), has(/Search the whole file/), has(/You are read-only/), has(/You come after/)]).toEqual([
    ['bump'],
    ['copy'],
    ['review'],
    ['copy', 'review'],
  ]);
  expect(repo.read('briefs/copy.md').split(/\s+/).length).toBeLessThan(350);
  expect(repo.read('briefs/dispatcher.md')).toMatch(/Wait for every agent[\s\S]*CHANGELOG\.md[\s\S]*npm test/);
  expect(repo.findings('briefs').filter(({ rule }) => rule.startsWith('missing-'))).toEqual([]);
});

test.each([
  ['v1', 'v2'],
  ['v2.3', 'v2.3.1'],
  ['-e $(touch ran) `touch ran` \'"\\', 'new'],
  ['two\nlines', 'one line'],
])('the grep-back from %j to %j lists exactly the claim’s files', (find, replace) => {
  const repo = new Repo({
    'app/[id]/old one.html': find,
    'app/top.html': replace,
    'app/skip/a.html': find,
    'outside.html': find,
  });
  repo
    .write('app/untracked.html', find)
    .write('dispatch.json', { agents: [sweep('s', ['app/**/*.html', '!app/skip/**'], { find, replace })] })
    .must('compile');
  const outputs = fencesOf(repo.read('briefs/s.md').split('## Grep-back')[1]).map(({ body }) =>
    repo.sh(body, { cwd: 'app' }).stdout.trim().split('\n').sort(),
  );
  expect(outputs).toEqual([['app/[id]/old one.html', 'app/untracked.html'], ['app/top.html']]);
  expect(repo.has('ran')).toBe(false);
});

test('nothing is written for a plan with an error', () => {
  const repo = fresh({ agents: [agent('a', 'a.html'), agent('b', 'a.html')] });
  expect([repo.cli('compile').status, repo.has('briefs')]).toEqual([1, false]);
});

test('it removes only its own stale briefs, and never writes over anyone’s words', () => {
  const repo = fresh().write('briefs/notes.md', 'mine');
  repo.must('compile');
  repo.must('compile', '--check');
  repo.write('dispatch.json', { agents: [sweep('bump', '*.html')] });
  expect(repo.cli('compile', '--check').status).toBe(1);
  repo.must('compile');
  expect(readdirSync(repo.path('briefs'))).toEqual(['bump.md', 'dispatcher.md', 'notes.md']);
  const edited = `Extra.\n${repo.read('briefs/bump.md')}`;
  expect([repo.write('briefs/bump.md', edited).cli('compile').status, repo.read('briefs/bump.md')]).toEqual([
    2,
    edited,
  ]);
});

test('subagent definitions keep the task as text, and give a reviewer no edit tools', () => {
  const task = 'Say "hi": --- \\ """ <b>';
  const repo = fresh({ agents: [agent('Copy_1', 'a.html', { task }), { ...reviewer, after: 'Copy_1' }] });
  for (const target of ['claude', 'codex']) repo.must('compile', '--target', target);
  const front = (id) => parse(repo.read(`.claude/agents/${id}.md`).split('---')[1]);
  expect(front('Copy_1')).toEqual({ name: 'copy-1', description: expect.stringContaining(task) });
  expect(front('review').tools).not.toMatch(/Edit|Write/);
  const [, body] = repo.read('.codex/agents/Copy_1.toml').split('"""');
  expect(JSON.parse(`"${body.replaceAll('\n', '\\n')}"`)).toContain(task);
  expect(repo.read('.codex/agents/review.toml')).toContain('sandbox_mode = "read-only"');
});
