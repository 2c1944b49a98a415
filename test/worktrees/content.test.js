import { beforeAll, describe, expect, test } from 'vitest';
import { agent } from '../support/repo.js';
import { isolated, PAIR, work } from '../support/worktrees.js';

const SETUP = 'mkdir deps.key; echo one > deps.key/lib.js; echo one > made.key; echo one > made.txt';
const backdated = (file) => `echo new > ${file}; touch -t 200101010000 ${file} "$(dirname ${file})"`;
/** Other bytes, with the size, inode and modification time that the file had. */
const disguised = (file) =>
  `touch -r ${file} ../time; tr 'a-zX' 'b-zaY' < ${file} > ../text; cat ../text > ${file}; touch -r ../time ${file}`;

const KEPT = [
  ['a new file dated in the past', 'draft.txt', backdated],
  ['a new ignored file dated in the past', 'mine.key', backdated],
  ['a new file in an ignored folder of setup, dated in the past', 'deps.key/patch.js', backdated],
  ['a tracked file changed and dated in the past', 'a.txt', backdated],
  ['a tracked file changed under its old time', 'b.txt', disguised],
  ['an included file changed under its old time', '.env', disguised],
  ['an ignored file of setup changed under its old time', 'made.key', disguised],
  ['a file in an ignored folder of setup changed under its old time', 'deps.key/lib.js', disguised],
  ['an untracked file of setup changed under its old time', 'made.txt', disguised],
];
const REMOVED = [
  ['nothing but the output of setup', 'true'],
  ['new times on the same files', 'touch -t 203701010000 a.txt .env made.key made.txt deps.key/lib.js deps.key'],
  ['the same bytes written again', 'rm made.key; echo one > made.key'],
];

describe('run end', () => {
  // One run serves every case: each has an agent, and so a worktree, of its own.
  const trees = new Map();
  let repo;
  let said;

  beforeAll(() => {
    const cases = [...KEPT.map(([name, file, change]) => [name, change(file), file]), ...REMOVED];
    repo = isolated(
      cases.map((_, n) => agent(`w${n}`, `new-${n}.txt`)),
      { setup: SETUP },
    );
    const { agents } = repo.json('run', 'status');
    for (const [n, [name, script, file]] of cases.entries()) {
      const { dir } = agents.find(({ id }) => id === `w${n}`);
      expect(repo.sh(script, { cwd: dir }).status, name).toBe(0);
      trees.set(name, { dir, text: file && repo.read(`${dir}/${file}`) });
    }
    said = repo.must('run', 'end').stdout.split('\n');
  });

  test.each(KEPT)('keeps a worktree with %s, and names it', (name, file) => {
    const { dir, text } = trees.get(name);
    expect(repo.read(`${dir}/${file}`)).toBe(text);
    expect(said.find((line) => line.startsWith(`Kept the worktree ${dir}:`))).toContain(file.split('/')[0]);
  });

  test.each(REMOVED)('removes a worktree with %s', (name) => expect(repo.has(trees.get(name).dir)).toBe(false));
});

test('run end in a copy of the repository leaves the worktrees of the original alone', () => {
  const repo = isolated(PAIR);
  work(repo, 'a', { 'a.txt': 'work\n' });
  const untouched = repo.status('b').dir;
  const state = () => [
    repo.git('worktree', 'list', '--porcelain'),
    repo.git('-C', untouched, 'rev-parse', '--absolute-git-dir'),
    repo.read(`${untouched}/.env`),
    repo.json('run', 'status').agents,
  ];
  const before = state();
  expect(repo.sh('cp -a . ../copy').status).toBe(0);
  repo.must('run', 'end', { cwd: '../copy' });
  expect([state(), repo.has('../copy/.git/lint-briefs/run')]).toEqual([before, false]);
  repo.must('run', 'integrate');
  repo.must('run', 'end');
  expect([repo.read('a.txt'), repo.has(untouched)]).toEqual(['work\n', false]);
});
