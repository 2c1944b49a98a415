import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EDITED, found, pair } from '../support/ledger.js';
import { agent, Repo, rulesOf, sweep } from '../support/repo.js';

const stored = (repo) => {
  const dir = repo.path('.git/lint-briefs/run');
  return [dir, ...readdirSync(dir, { recursive: true }).map((file) => `${dir}/${file}`)];
};
const storedText = (repo) =>
  stored(repo)
    .map((file) => (statSync(file).isFile() ? readFileSync(file, 'latin1') : ''))
    .join('\n');

test('the state is private, and holds no token from the git configuration or from a command', () => {
  const repo = pair({}, (early) => early.git('remote', 'add', 'origin', 'https://u:TOKEN1@example.com/r.git'));
  expect(repo.asksToRun('a', 'KEY=TOKEN2 git stash push -m TOKEN3')).not.toBeNull();
  repo.begins('b', 'Bash', { command: './deploy --key TOKEN4' });
  expect(storedText(repo)).not.toMatch(/TOKEN/);
  expect(statSync(stored(repo)[0]).mode & 0o077).toBe(0);
});

test('no output quotes a line of .env', () => {
  const repo = new Repo({ '.gitignore': '.env\n' }).write('.env', 'KEY=one\n');
  repo.start({ agents: [agent('a', '.env'), agent('b', 'b.js')] });
  repo.edits('a', '.env', 'KEY=one\nSECRET=hunter2\n').writes('b', '.env', 'KEY=one\n');
  expect(found(repo)).toEqual(['error lost-update a,b .env']);
  for (const format of ['text', 'json', 'sarif', 'github'])
    expect(repo.cli('run', 'audit', '--format', format).stdout).not.toMatch(/hunter2|KEY=/);
});

test('a file that was ignored at the start does not appear, and is never copied', () => {
  const repo = pair({ '.gitignore': 'local.key\n' }, (early) => early.write('local.key', 'hunter2\n'));
  repo.runs('a', './tool', () => repo.write('.gitignore', ''));
  expect(repo.audit().flatMap(({ paths }) => paths)).not.toContain('local.key');
  expect(storedText(repo)).not.toContain('hunter2');
});

test('a growing log is stored once', () => {
  const repo = pair().write('server.log', 'request served\n'.repeat(70_000));
  for (let n = 0; n < 8; n += 1) repo.runs('a', './serve', () => appendFileSync(repo.path('server.log'), `${n}\n`));
  expect(storedText(repo).length).toBeLessThan(statSync(repo.path('server.log')).size * 1.1);
});

test('a file that cannot be kept is reported, and the others are recorded all the same', () => {
  const repo = pair();
  repo.runs('a', './tool', () =>
    truncateSync(repo.write('a.js', EDITED).write('0.bin', '').path('0.bin'), 3 * 2 ** 30),
  );
  repo.runs('b', 'git checkout -- a.js');
  expect([found(repo), found(repo, 'unreadable-file')]).toEqual([
    ['error lost-update a,b a.js'],
    ['warning unreadable-file 0.bin'],
  ]);
});

test('a sweep is not verified over files that a sparse checkout hides', () => {
  const repo = new Repo({ 'in/a.txt': 'v1\n', 'out/b.txt': 'v1\n' });
  repo.git('sparse-checkout', 'set', 'in');
  repo.start({ agents: [sweep('bump', '**/*.txt')] }).write('in/a.txt', 'v2\n');
  expect(repo.cli('run', 'done', 'bump')).toMatchObject({ status: 1, stdout: expect.stringContaining('out/b.txt') });
  repo.must('run', 'done', 'bump', '--force');
  expect(rulesOf(repo.audit())).toEqual(['unverified-sweep']);
});

test('every version comes back byte for byte, however much it shares with the last', async () => {
  const draws = await fc.sample(fc.noBias(fc.nat()), { seed: 1, numRuns: 100 });
  const upTo = (max) => draws.pop() % (max + 1);
  const bytes = (length) => Buffer.alloc(length, `\0${upTo(1e9)}`);
  const ids = Array.from({ length: 10 }, (_, n) => `a${n}`);
  const versions = [bytes(200_000)];
  const repo = new Repo({ 'data.bin': versions[0] });
  repo.start({ agents: ids.map((id, n) => agent(id, 'data.bin', { after: ids[n - 1] })) });
  for (const id of ids) {
    const last = versions.at(-1);
    const from = [0, upTo(last.length), last.length][upTo(2)];
    versions.push(Buffer.concat([last.subarray(0, from), bytes(upTo(9000)), last.subarray(from + upTo(9000))]));
    repo.write('data.bin', versions.at(-1)).must('run', 'done', id);
  }
  for (const [n, id] of ids.entries()) {
    repo.sh(`lint-briefs run show ${id} data.bin > ../shown`);
    expect(readFileSync(repo.path('../shown')).equals(versions[n]), id).toBe(true);
  }
});

test('no output quotes a file that its owner had kept out of git', () => {
  const repo = pair({}, (early) => early.write('tokens.txt', 'hunter2\n')).runs('b', 'git clean -fq');
  expect(found(repo)).toEqual(['error lost-update b tokens.txt']);
  expect(repo.cli('run', 'audit').stdout).not.toContain('hunter2');
});
