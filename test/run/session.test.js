import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Session } from '../../dist/index.js';
import { append, Log, readLog } from '../../src/repo/log.ts';
import { agent, Repo, scratchDir } from '../support/repo.js';

const bytesRead = vi.hoisted(() => []);
vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, readSync: (...args) => bytesRead[bytesRead.push(fs.readSync(...args)) - 1] };
});

test('a session sees new files, scripts, grants, turns, plans and runs', async () => {
  const repo = new Repo(['src/a.ts', 'b.ts', 'free.ts']);
  const session = new Session({ env: {} });
  const asks = async (command) =>
    (await session.judge(repo.payload('a', 'Bash', { command }))).refusal?.paths ?? 'passes';
  const agents = [agent('a', 'src/a.ts'), agent('b', 'b.ts')];
  expect(await asks('rm b.ts')).toBe('passes');
  repo.start({ agents });
  expect([await asks('rm b.ts'), await asks('prettier --write src'), await asks('npm run tidy')]).toEqual([
    ['b.ts'],
    'passes',
    'passes',
  ]);
  repo.write('src/new.ts', '').write('package.json', { scripts: { tidy: 'rm free.ts' } });
  expect([await asks('prettier --write src'), await asks('npm run tidy')]).toEqual([['src/new.ts'], ['free.ts']]);
  repo.must('run', 'grant', 'a', 'free.ts');
  repo.write('dispatch.json', { agents: [agent('a', 'src/'), agents[1]] }).must('run', 'start');
  expect([await asks('prettier --write src'), await asks('npm run tidy')]).toEqual(['passes', 'passes']);
  repo.must('run', 'done', 'a');
  expect(await asks('rm free.ts')).toEqual(['free.ts']);
  repo.must('run', 'end');
  repo.start({ agents: [agent('a', 'b.ts')] });
  expect([await asks('rm b.ts'), await asks('rm free.ts')]).toEqual(['passes', ['free.ts']]);
});

test('what a session records and what the command records are one history', async () => {
  const repo = new Repo({ 'a.txt': 'one\n' }).start({
    agents: [agent('a', 'a.txt'), agent('b', 'a.txt', { after: 'a' })],
  });
  const session = new Session({ env: {} });
  const writes = async (who) =>
    (await session.judge(repo.payload(who, 'Write', { file_path: repo.path('a.txt'), content: '' }))).refusal?.kind;
  expect(await writes('a')).toBeUndefined();
  repo.edits('a', 'a.txt', 'one\nfrom a\n').must('run', 'done', 'a');
  expect(await writes('b')).toBe('stale-write');
  repo.reads('b', 'a.txt');
  expect(await writes('b')).toBeUndefined();
});

test('a log is read from where it was left', () => {
  const file = `${scratchDir()}/log`;
  append(file, Array(5000).fill({ type: 'old' }), { create: true });
  const log = new Log(file).refresh();
  append(file, [{ type: 'new' }]);
  bytesRead.length = 0;
  expect([log.refresh().where('type', 'new').length, log.all().length]).toEqual([1, 5001]);
  expect(bytesRead).toHaveLength(1);
  expect(bytesRead[0]).toBeLessThan(300);
});

test('a long-lived reader agrees with a new one, through torn records and replaced files', () => {
  const file = `${scratchDir()}/log`;
  const record = fc.record({ type: fc.constantFrom('a', 'b'), path: fc.nat(40).map((n) => `é${n}`) });
  const step = fc.record({
    does: fc.constantFrom('append', 'append', 'append', 'tear', 'halves', 'rewrite', 'replace'),
    entry: record,
    all: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
      const textOf = (entry) => `\u001e${JSON.stringify(entry)}\n`;
      writeFileSync(file, textOf({ type: 'opened' }));
      const log = new Log(file);
      for (const [n, { does, entry, all }] of steps.entries()) {
        const text = textOf(entry);
        if (does === 'replace') rmSync(file);
        if (does === 'replace' || does === 'rewrite') writeFileSync(file, textOf({ type: 'opened', n }) + text);
        else appendFileSync(file, does === 'append' ? text : text.slice(0, 9));
        log.refresh();
        if (does === 'halves') appendFileSync(file, text.slice(9));
        const fresh = readLog(file);
        expect(log.refresh().where('path', entry.path)).toEqual(fresh.filter(({ path }) => path === entry.path));
        if (all) expect(log.all()).toEqual(fresh);
      }
    }),
    { seed: 13, numRuns: 60 },
  );
});
