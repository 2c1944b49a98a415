import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agent, brief, Repo, sweep } from '../support/repo.js';

const overlapOf = (findings) =>
  findings
    .filter(({ rule }) => rule.endsWith('-overlap'))
    .map(({ severity }) => severity)
    .sort()[0] ?? 'none';

test.each([
  ['lib/auth/', 'lib/auth/login.ts', 'error', []],
  ['lib/auth', 'lib/auth/login.ts', 'error', []],
  ['lib/auth', 'lib/authors.ts', 'none', []],
  ['lib/**', 'lib/deep/*.ts', 'error', []],
  ['lib/*', 'lib/deep/a.ts', 'error', ['lib/deep/a.ts']],
  ['lib/*.ts', 'lib/deep/a.ts', 'none', ['lib/deep/a.ts']],
  ['lib/**/*.ts', '**/api/*', 'warning', []],
  ['**/*.css', '**/*.ts', 'none', []],
  ['{web,api}/a.ts', 'api/a.ts', 'error', []],
  ['x/{**/*.ts,y}', 'x/b.ts', 'error', ['x/b.ts']],
  [['lib/**', '!lib/gen/**'], 'lib/gen/a.ts', 'none', ['lib/gen/a.ts']],
  [['lib/**', '!lib/gen/**'], 'docs/a.md', 'none', ['docs/a.md']],
  ['app/[id]/(shop)/**', 'app/[id]/(shop)/page.tsx', 'error', ['app/[id]/(shop)/page.tsx']],
  ['app/[id]/*.tsx', 'app/i/page.tsx', 'none', ['app/i/page.tsx']],
  ['*.json', '.eslintrc.json', 'error', ['.eslintrc.json']],
  ['.\\lib\\\\a.ts', './lib/a.ts', 'error', ['lib/a.ts']],
  ['Lib/A.ts', 'lib/a.ts', 'error', ['lib/a.ts']],
  ['caf\u00e9.md', 'cafe\u0301.md', 'error', []],
])('%j beside %j: %s', (a, b, expected, tree) => {
  const repo = new Repo(tree);
  expect(overlapOf(repo.check({ agents: [agent('a', a), agent('b', b)] }))).toBe(expected);
  expect(overlapOf(repo.check({ agents: [agent('a', b), agent('b', a)] }))).toBe(expected);
});

test('a symlink and an absolute path are the file that they lead to', () => {
  const repo = new Repo(['real.md']);
  symlinkSync('real.md', repo.path('link.md'));
  expect(brief(repo.check({ agents: [agent('a', 'link.md'), agent('b', repo.path('real.md'))] }))).toEqual([
    'error write-overlap a,b real.md',
  ]);
});

test('the tree has untracked files and submodules, and lacks ignored and deleted files and manifests', () => {
  const inner = new Repo(['inside.json']);
  const repo = new Repo({ '.gitignore': 'ignored.json\n', 'kept.json': '{}', 'deleted.json': '{}' });
  repo.git('submodule', 'add', '-q', inner.dir, 'sub');
  repo.remove('deleted.json').write('ignored.json', '{}').write('new.json', '{}');
  expect(repo.plan({ agents: [sweep('all', '**/*.json')] }).agents[0].files).toEqual([
    'kept.json',
    'new.json',
    'sub/inside.json',
  ]);
});

test('order is transitive, and a missing wave orders nothing', () => {
  const repo = new Repo(['a.ts']);
  const chain = [agent('a', 'a.ts'), agent('b', 'b.ts', { after: 'a' }), agent('c', 'a.ts', { after: 'b' })];
  expect(repo.check({ agents: chain })).toEqual([]);
  expect(repo.check({ agents: [agent('a', 'a.ts', { wave: 1 }), agent('b', 'a.ts', { wave: 2 })] })).toEqual([]);
  expect(overlapOf(repo.check({ agents: [agent('a', 'a.ts', { wave: 1 }), agent('b', 'a.ts')] }))).toBe('error');
});

test('many agents on one file are one finding, which shows each claim', () => {
  const [finding, ...rest] = new Repo(['a.ts']).check({ agents: ['a', 'b', 'c'].map((id) => agent(id, 'a.ts')) });
  expect([finding.agents, finding.related.length, rest]).toEqual([['a', 'b', 'c'], 2, []]);
});

test('`find` does not narrow a sweep', () => {
  const repo = new Repo({ 'a.html': 'v1', 'b.html': 'none' });
  expect(brief(repo.check({ agents: [sweep('s', '*.html'), agent('b', 'b.html')] }))).toEqual([
    'error sweep-overlap s,b b.html',
  ]);
});
