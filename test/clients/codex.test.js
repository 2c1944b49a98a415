import { expect, test } from 'vitest';
import { brief } from '../support/repo.js';
import { codex } from './adapters/codex.js';
import { play } from './driver/play.js';
import { edit, shell, spawn } from './driver/steps.js';
import { guarded, PAIR, says, scenarios } from './scenarios.js';

scenarios(codex);

test('in its sandbox, a compiled subagent is held to its claim, and leaves `run done` to the dispatcher', async () => {
  const repo = guarded(codex).start({ agents: PAIR }, '--target', 'codex');
  const scripts = {
    lead: [edit('a.txt', 'old', 'new'), spawn('a', { type: 'a' })],
    a: [
      shell('lint-briefs run join a'),
      edit('a.txt', 'old', 'new'),
      edit('b.txt', 'old', 'new'),
      shell('git stash'),
      shell('lint-briefs run done a'),
    ],
  };
  const { shown, requests } = await play(codex, repo, scripts, { sandbox: 'workspace-write' });
  expect(JSON.stringify(requests.find(({ who }) => who === 'a').body)).toContain('You are the agent `a`');
  expect(shown.a).toEqual([
    says('You are `a`'),
    says('Updated the following files'),
    says('outside the claim of `a`'),
    says('`git show HEAD:a.txt`'),
    says('Give your report to the dispatcher'),
  ]);
  expect(shown.lead[0]).toContain('which `a` owns');
  expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['new\n', 'old\n']);
  for (const id of ['a', 'b']) repo.must('run', 'done', id);
  expect(brief(repo.write('a.txt', 'old\n').audit())).toEqual([
    'error lost-update a a.txt',
    'warning empty-turn a new.txt',
    'warning empty-turn b',
  ]);
});

test('a comment in its hooks file switches the guard off, as `install` says', async () => {
  const repo = guarded(codex).start({ agents: PAIR });
  repo.write('.codex/hooks.json', `// Ours.\n${repo.read('.codex/hooks.json')}`);
  await play(codex, repo, { lead: [edit('a.txt', 'old', 'new')] });
  expect([repo.read('a.txt'), repo.cli('install', 'codex').status]).toEqual(['new\n', 2]);
});
