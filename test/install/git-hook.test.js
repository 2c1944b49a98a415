import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';

const BROKEN = { agents: [agent('a', 'a.ts'), agent('b', 'a.ts')] };
const commits = (repo, manifest) =>
  repo.write('dispatch.json', manifest).sh('git add -A; git commit -qm plan').status === 0;

function withHook(path, text) {
  const repo = new Repo(['a.ts']).write(path, text);
  chmodSync(repo.path(path), 0o755);
  return repo;
}

test.each([
  ['a shell hook', '#!/bin/sh\ntouch ../ran\nexit 0\n'],
  ['a hook in another language', '#!/usr/bin/env node\nrequire("fs").writeFileSync("../ran", "");\n'],
])('a real commit is stopped, and %s is kept and can be had back', (_, hook) => {
  const repo = withHook('.git/hooks/pre-commit', hook);
  repo.must('install', 'git');
  const installed = repo.read('.git/hooks/pre-commit');
  repo.must('install', 'git');
  expect(repo.read('.git/hooks/pre-commit')).toBe(installed);
  expect([commits(repo, BROKEN), commits(repo, { agents: [agent('a', 'a.ts')] }), repo.has('../ran')]).toEqual([
    false,
    true,
    true,
  ]);
  repo.must('uninstall', 'git');
  expect(repo.read('.git/hooks/pre-commit')).toBe(hook);
});

test('core.hooksPath is respected, and `git commit -a` is judged by its own index', () => {
  const repo = new Repo({ 'a.ts': '', 'dispatch.json': { agents: [agent('a', 'a.ts')] } });
  repo.git('config', 'core.hooksPath', 'hooks');
  repo.must('install', 'git');
  expect([repo.has('hooks/pre-commit'), repo.write('dispatch.json', BROKEN).sh('git commit -qam plan').status]).toEqual(
    [true, 1],
  );
});

test('with husky it edits the hook that husky keeps', () => {
  const repo = withHook('.husky/_/pre-commit', '#!/bin/sh\nsh -e "$(dirname "$0")/../pre-commit"\n').write(
    '.husky/pre-commit',
    'true\n',
  );
  repo.git('config', 'core.hooksPath', '.husky/_');
  repo.must('install', 'git');
  expect([repo.read('.husky/pre-commit').endsWith('true\n'), commits(repo, BROKEN)]).toEqual([true, false]);
});
