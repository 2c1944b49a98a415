import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { agent, Repo } from '../support/repo.js';

const HOOK = '#!/bin/sh\nexit 0\n';

describe('a hook that other repositories run', () => {
  test.each([
    ['a global core.hooksPath', 'git config --global core.hooksPath "$SHARED"'],
    ['a global core.hooksPath under ~', 'git config --global core.hooksPath "~/hooks"'],
    ['an absolute core.hooksPath outside the repository', 'git config core.hooksPath "$SHARED"'],
    ['a relative core.hooksPath outside the repository', 'git config core.hooksPath ../repo-home/hooks'],
    ['a linked hooks folder', 'rm -rf .git/hooks; ln -s "$SHARED" .git/hooks'],
    ['a core.hooksPath that is a link', 'ln -s "$SHARED" hooks; git config core.hooksPath hooks'],
    ['a linked hook', 'mkdir -p .git/hooks; ln -s "$SHARED/pre-commit" .git/hooks/pre-commit'],
  ])('is left alone behind %s', (_, script) => {
    // The name begins with that of the repository, which must not make it count as inside.
    const repo = new Repo(['a.ts']).write('../repo-home/hooks/pre-commit', HOOK);
    const env = { HOME: repo.path('../repo-home'), SHARED: repo.path('../repo-home/hooks') };
    expect(repo.sh(`chmod +x "$SHARED/pre-commit"; ${script}`, { env }).status).toBe(0);
    expect(repo.cli('install', 'git', { env })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/other repositories.*lint-briefs check --staged/),
    });
    expect([readdirSync(env.SHARED), repo.read(`${env.SHARED}/pre-commit`)]).toEqual([['pre-commit'], HOOK]);
  });

  test('is not created where its folder is missing', () => {
    const repo = new Repo(['a.ts']);
    repo.git('config', 'core.hooksPath', '../hooks');
    expect([repo.cli('install', 'git').status, repo.has('../hooks')]).toEqual([2, false]);
  });
});

const LEFTHOOK = {
  file: 'lefthook.yml',
  commands: (config) => Object.values(config['pre-commit'].commands).map(({ run }) => run),
};
const PRE_COMMIT = {
  file: '.pre-commit-config.yaml',
  commands: (config) => config.repos.flatMap(({ hooks }) => hooks).flatMap(({ entry }) => entry ?? []),
};
const PLAIN = [
  [
    'lefthook',
    LEFTHOOK,
    '# Ours\npre-commit:\n  commands:\n    # Keep this quick\n    lint:\n      run: npm run lint # staged\n',
  ],
  [
    'lefthook with jobs',
    LEFTHOOK,
    '# Ours\npre-commit:\n  jobs:\n    - name: lint\n      run: npm run lint # staged\n',
  ],
  [
    'the pre-commit tool',
    PRE_COMMIT,
    '# Ours\nrepos:\n  - repo: https://example.com/hooks\n    rev: v1 # pinned\n    hooks:\n      - id: tidy\n',
  ],
];
const AWKWARD = [
  [
    'lefthook with its own spacing and a later hook',
    LEFTHOOK,
    `# Hooks of the team
pre-commit:
  parallel: true
  commands:
    # Keep this quick
    lint:
      run: 'npm run lint'   # staged files only

pre-push:
  commands:
    test: { run: npm test }
`,
  ],
  [
    'lefthook with another hook only',
    LEFTHOOK,
    '# Slow\npre-push:\n    commands:\n        test:\n            run: npm test\n',
  ],
  ['lefthook with comments only', LEFTHOOK, '# pre-commit:\n#   commands:\n#     lint:\n#       run: npm run lint\n'],
  ['lefthook with CRLF', LEFTHOOK, '# Ours\r\npre-commit:\r\n  commands:\r\n    lint:\r\n      run: npm run lint\r\n'],
  [
    'the pre-commit tool with its own spacing and a later key',
    PRE_COMMIT,
    `# Hooks of the team
repos:
  - repo: https://example.com/hooks
    rev: "v1.10"   # pinned
    hooks:
      - id: tidy

# For the slow machines
fail_fast: true
`,
  ],
  [
    'the pre-commit tool with a list that is not indented',
    PRE_COMMIT,
    'repos:\n-   repo: https://example.com/hooks # ours\n    rev: v1\n    hooks:\n    -   id: tidy\n',
  ],
];

/** The lines of `before` that `after` does not have, in their order. */
const dropped = (before, after) =>
  after.split('\n').reduce((left, line) => (line === left[0] ? left.slice(1) : left), before.split('\n'));

/** Runs our one entry of a config as its manager would, on a sound manifest and on a broken one. */
function verdicts(repo, { commands }, config) {
  const ours = commands(parse(config)).filter((command) => command.includes('lint-briefs'));
  expect(ours).toHaveLength(1);
  return [[agent('a', 'a.ts')], [agent('a', 'a.ts'), agent('b', 'a.ts')]].map(
    (agents) => repo.write('dispatch.json', { agents }).sh(`git add dispatch.json; ${ours[0]}`).status,
  );
}

test.each(PLAIN)('%s gets one working entry, keeps every line, and can be had back', (_, manager, text) => {
  const { file } = manager;
  const repo = new Repo({ 'a.ts': '', [file]: text });
  expect(repo.must('install', 'git').stdout).toContain(`Added the check to ${file}`);
  const installed = repo.read(file);
  expect([dropped(text, installed), repo.has('.git/hooks/pre-commit')]).toEqual([[], false]);
  repo.must('install', 'git');
  expect([repo.read(file), verdicts(repo, manager, installed)]).toEqual([installed, [0, 1]]);
  repo.must('uninstall', 'git');
  expect(repo.read(file)).toBe(text);
});

test.each(AWKWARD)('%s keeps every line, and a working entry is added or printed', (_, manager, text) => {
  const { file } = manager;
  const repo = new Repo({ 'a.ts': '', [file]: text });
  const { stdout } = repo.must('install', 'git');
  const after = repo.read(file);
  expect([dropped(text, after), repo.has('.git/hooks/pre-commit')]).toEqual([[], false]);
  repo.must('install', 'git');
  const config = after === text ? stdout.split(`${file}:\n`)[1] : after;
  expect([repo.read(file), verdicts(repo, manager, config)]).toEqual([after, [0, 1]]);
});

test.each([
  ['lefthook.yml', 'pre-commit: [\n'],
  ['.pre-commit-config.yaml', 'repos: [\n'],
])('a %s that is not valid YAML is left alone, and the entry is printed', (file, text) => {
  const repo = new Repo({ [file]: text });
  const { stdout, stderr } = repo.cli('install', 'git');
  expect([repo.read(file), stdout + stderr]).toEqual([text, expect.stringContaining('check --staged')]);
});
