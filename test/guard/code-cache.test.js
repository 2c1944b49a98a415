import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { agent, Repo, ROOT, scratchDir } from '../support/repo.js';

// The cache lies beside the command, so the damage is done to a copy that no other test runs.
const dist = `${scratchDir()}/dist`;
const repo = new Repo(['a.ts', 'b.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
let cache;
let sound;

function verdict(command) {
  const { status, stdout, stderr } = repo.spawn(process.execPath, [`${dist}/lint-briefs.cjs`, 'guard'], {
    input: JSON.stringify(repo.payload('a', 'Bash', { command })),
  });
  expect([status, stderr]).toEqual([0, '']);
  if (!stdout) return 'pass';
  const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
  return `${permissionDecision} ${permissionDecisionReason}`;
}

const REFUSED = expect.stringMatching(/^deny .*`git stash` moves uncommitted work/);

/** Inverts one byte in every `step`, between two fractions of the length. */
const flipped = (from, to, step) => (bytes) => {
  const copy = Buffer.from(bytes);
  for (let at = Math.floor(copy.length * from); at < copy.length * to; at += step) copy[at] ^= 0xff;
  return copy;
};

beforeAll(() => {
  cpSync(`${ROOT}dist`, dist, { recursive: true, filter: (path) => !/\.cache(\.\d+)?$/.test(path) });
  expect(verdict('git stash')).toEqual(REFUSED);
  const caches = readdirSync(dist).filter((name) => /^guard\..*\.cache$/.test(name));
  expect(caches).toHaveLength(1);
  cache = `${dist}/${caches[0]}`;
  sound = readFileSync(cache);
});

test.each([
  ['emptied', () => ''],
  ['cut to its header', (bytes) => bytes.subarray(0, 32)],
  ['cut in half', (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ['one byte short', (bytes) => bytes.subarray(0, -1)],
  ['filled with zeros', (bytes) => Buffer.alloc(bytes.length)],
  ['zeroed after its first block', (bytes) => Buffer.from(bytes).fill(0, 4096)],
  ['changed in one byte', flipped(0.1, 1, Infinity)],
  ['changed all over its first half', flipped(0.01, 0.5, 101)],
  ['changed all over its second half', flipped(0.51, 1, 101)],
])('with a code cache that is %s, the guard judges as before', (_, damage) => {
  const judged = (command) => {
    writeFileSync(cache, damage(sound));
    return verdict(command);
  };
  expect([judged('git stash'), judged('echo x > a.ts')]).toEqual([REFUSED, 'pass']);
});

test('a damaged cache is replaced by one that works', () => {
  writeFileSync(cache, 'garbage');
  expect([verdict('git stash'), readFileSync(cache).length > 1000, verdict('git stash')]).toEqual([
    REFUSED,
    true,
    REFUSED,
  ]);
});

test('a cache that can be neither read nor written does no harm, and leaves no litter', () => {
  rmSync(cache);
  mkdirSync(cache);
  const before = readdirSync(dist);
  expect([verdict('git stash'), readdirSync(dist)]).toEqual([REFUSED, before]);
});
