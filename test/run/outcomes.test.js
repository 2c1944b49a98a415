import { expect, test } from 'vitest';
import { finishTurn, Session } from '../../dist/index.js';
import { agent, Repo, sweep } from '../support/repo.js';

test('each verb gives kinds and fields, and its lines are what the text form prints', async () => {
  const repo = new Repo({
    'a.html': 'v1\n',
    'b.txt': '',
    'dispatch.json': { agents: [sweep('s', '*.html'), agent('b', 'b.txt', { after: 's' })] },
  });
  expect(repo.json('run', 'start')).toMatchObject({
    ok: true,
    findings: [],
    outcomes: [
      { kind: 'started', agents: 2, waves: 2 },
      { kind: 'ready', agents: ['s'] },
    ],
  });
  const early = repo.json('run', 'done', 's');
  expect(early).toMatchObject({
    ok: false,
    status: 1,
    outcomes: [{ kind: 'old-text-left', agent: 's', find: 'v1', paths: ['a.html'] }],
  });
  expect(repo.cli('run', 'done', 's').stdout).toBe(`${early.lines.join('\n')}\n`);
  expect((await finishTurn('s', { cwd: repo.dir })).outcomes).toEqual(early.outcomes);
  repo.write('a.html', 'v2\n');
  const kinds = (...args) => repo.json('run', ...args).outcomes.map(({ kind }) => kind);
  expect([
    kinds('join', 'b'),
    kinds('show', 'b', 'b.txt', '--restore'),
    kinds('grant', 's', '.git/config'),
    kinds('done', 's'),
    kinds('grant', 's', 'c.html'),
    kinds('reopen', 'b'),
    kinds('recover', 'b.txt'),
    kinds('integrate'),
    kinds('end'),
    kinds('end'),
  ]).toEqual([
    ['joined', 'unguarded', 'brief'],
    ['restore-unclaimed'],
    ['grant-outside'],
    ['grep-back', 'done', 'ready'],
    ['grant-too-late'],
    ['vacated'],
    ['nothing-lost'],
    ['nothing-to-merge'],
    ['unfinished', 'ended'],
    ['no-run'],
  ]);
});

test('a refusal has a kind, fields and a next step: in the library, from the guard, and in the status', async () => {
  const repo = new Repo(['a.ts', 'b.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
  const payload = repo.payload('a', 'Bash', { command: 'rm b.ts' });
  const judged = await new Session().judge(payload);
  expect(judged.refusal).toMatchObject({
    kind: 'outside-claim',
    rule: 'command-outside-claim',
    action: 'delete',
    paths: ['b.ts'],
    next: { kind: 'leave-to-holders', agents: ['b'] },
  });
  expect(repo.guard(payload, { flags: ['--format', 'json'] })).toEqual(judged);
  expect(repo.guard(payload)).toEqual(judged.reply);
  expect(repo.json('run', 'status').refused[0]).toMatchObject({ agent: 'a', kind: 'outside-claim', paths: ['b.ts'] });
});

test('the guard reads our own commands as the command itself does', () => {
  const repo = new Repo(['a.ts', 'b.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
  const refused = (words) => !!repo.asksToRun('a', `lint-briefs ${words}`);
  const passing = [
    'run done --note b a',
    'run done --changed --note x a',
    'run grant --format json a c.ts',
    'compile --out x --check',
    'run end --help',
    'check --config init',
  ];
  const barred = [
    'run done --note a b',
    'run done a --changed --force',
    'run show b b.ts --restore',
    '--fix',
    'run "$verb"',
    'uninstall git',
  ];
  expect([passing.filter(refused), barred.filter(refused)]).toEqual([[], barred]);
});
