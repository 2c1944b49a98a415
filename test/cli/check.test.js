import { expect, test } from 'vitest';
import { agent, BIN, brief, Repo, scratchDir } from '../support/repo.js';

const clash = (file = 'a.ts') => ({ agents: [agent('a', file), agent('b', file)] });

test('with no path it finds every manifest, from any directory', () => {
  const repo = new Repo({
    'a.ts': '',
    'dispatch.json': clash(),
    'sub dir/é.dispatch.yaml': clash(),
    '.github/workflows/dispatch.yml': 'on: push',
  });
  const { stdout, status } = repo.cli({ cwd: 'sub dir' });
  expect([status, stdout.match(/^\S.*?(?=:\d+:\d+: error)/gm)]).toEqual([1, ['../dispatch.json', 'é.dispatch.yaml']]);
});

test('standard input, --strict, a linked worktree and a repository with no commit', () => {
  const repo = new Repo(['src/a.ts']);
  const input = JSON.stringify({ agents: [agent('a', 'src/')] });
  expect([repo.cli('-', { input }).status, repo.cli('-', '--strict', { input }).status]).toEqual([0, 1]);
  repo.git('worktree', 'add', '-q', '../linked');
  expect(repo.cli('-', { input, cwd: '../linked' }).stdout).toContain('broad-claim');
  expect(brief(new Repo(['a.ts'], { commit: false }).check(clash()))).toEqual(['error write-overlap a,b a.ts']);
});

test('--staged judges the index', () => {
  const repo = new Repo(['a.ts']).write('dispatch.json', clash());
  expect(repo.cli('--staged').status).toBe(0);
  repo.git('add', '.');
  expect(repo.write('dispatch.json', { agents: [agent('a', 'a.ts')] }).cli('--staged').status).toBe(1);
});

test('it changes nothing, and runs none of the manifest’s commands', () => {
  const repo = new Repo({
    'dispatch.json': { gates: 'touch ran', setup: 'touch ran', agents: [agent('a', 'ran', { run: 'touch ran' })] },
  });
  const index = repo.sh('ls -i .git/index').stdout;
  for (const command of ['check', 'plan']) repo.must(command);
  expect([repo.has('ran'), repo.sh('ls -i .git/index').stdout]).toEqual([false, index]);
});

test.each([
  ['a missing file', ['nope.yaml'], /nope\.yaml: no such file/],
  ['no manifest', [], /lint-briefs init/],
  ['a misspelt option', ['--stict'], /Did you mean --strict/],
  ['a misspelt command', ['complie'], /Did you mean compile/],
  ['an unknown format', ['--format', 'xml'], /text, json, sarif or github/],
  ['no repository', [{ cwd: scratchDir() }], /not inside a git repository/],
  ['no git', ['-', { input: '{}', env: { PATH: '/nowhere' } }], /git was not found/],
  ['no run', ['run', 'done', 'a'], /no run is open/],
])('%s is exit 2 with a message', (_, args, stderr) => {
  expect(new Repo().cli(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(stderr) });
});

test('a closed pipe is no error', () => {
  const repo = new Repo().write('dispatch.json', {
    agents: Array.from({ length: 900 }, (_, n) => agent(`a${n}`, `f${n}.ts`)),
  });
  expect(repo.sh(`node '${BIN}' plan --format json | head -c 1`)).toMatchObject({ stdout: '{', stderr: '' });
});

test('a path stays text in the terminal, in annotations, in SARIF and in Mermaid', () => {
  const file = 'a"]<b>%,:\u202e.ts';
  const repo = new Repo([file]).write('a, b.json', clash(file));
  expect(repo.cli('a, b.json').stdout).not.toContain('\u202e');
  expect(repo.cli('a, b.json', '--format', 'github').stdout).toMatch(
    /^::error file=a%2C b\.json,line=\d+,.*title=write-overlap::.*%25.*\n$/,
  );
  const [result] = JSON.parse(repo.cli('a, b.json', '--format', 'sarif').stdout).runs[0].results;
  expect(result).toMatchObject({
    ruleId: 'write-overlap',
    locations: [{ physicalLocation: { artifactLocation: { uri: 'a%2C%20b.json' } } }],
  });
  repo.must('a, b.json', '--fix');
  expect(repo.must('plan', 'a, b.json', '--format', 'mermaid').stdout).toMatch(
    /a0 ==>\|"both write a#34;#93;#60;b#62;[^"]*"\| a1/,
  );
});

test('a sweep whose text is nowhere is reported, unless an earlier agent may write it', () => {
  const repo = new Repo({ 'a.html': 'V1\n', 'b.txt': '' });
  const bump = { id: 'bump', task: 'Bump it everywhere.', owns: '*.html', find: 'v1', replace: 'v2' };
  expect(brief(repo.check({ agents: [bump] }))).toEqual(['warning unmatched-claim bump']);
  expect(repo.check({ agents: [agent('first', 'a.html'), { ...bump, after: 'first' }] })).toEqual([]);
});

test('a backslash that was read as a line end is named', () => {
  const [finding] = new Repo(['lib/new.js']).check(
    'agents: [{ id: a, task: Fix it., owns: "lib\\new.js" }]',
    'dispatch.yaml',
  );
  expect(finding).toMatchObject({ rule: 'invalid-manifest', help: expect.stringContaining('backslash') });
});

test('a file in test/ with a helper’s name is a test if it has cases', () => {
  const repo = new Repo({
    'lib/utils.js': '',
    'lib/helpers.js': '',
    'test/utils.js': "require('../lib/utils');\ndescribe('utils', () => {});",
    'test/helpers.js': "require('../lib/helpers');",
  });
  expect(repo.plan({ agents: [agent('a', ['lib/utils.js', 'lib/helpers.js'])] }).agents[0].tests).toEqual([
    'test/utils.js',
  ]);
});

test('a sweep may be fed by a search for its own kind of file', () => {
  const run = [
    "grep -rl v1 --include='*.js' src | xargs sed -i s/v1/v2/",
    "rg -l v1 -g '*.js' | xargs sed -i s/v1/v2/",
  ];
  const agents = [{ id: 'a', task: 'Bump it everywhere.', owns: 'src/**/*.js', find: 'v1', replace: 'v2', run }];
  expect(new Repo({ 'src/a.js': 'v1', 'src/b.md': '' }).check({ agents })).toEqual([]);
});
