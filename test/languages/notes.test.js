import { statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, openRepo, readManifest, viewPlan } from '../../dist/index.js';
import { agent, Repo, sweep } from '../support/repo.js';

const NOTES = '.git/lint-briefs/notes/facts.json';
const SOURCES = 6;
const TESTS = 200;

const source = (n) => `export const v${n} = ${n};\n`;
const barrel = (n) =>
  `export * from './s${n % SOURCES}';\nexport { v${(n + 1) % SOURCES} as other } from './s${(n + 1) % SOURCES}';\n`;
const testText = (n, id = '') =>
  [
    `import { v${n % SOURCES} } from '../src/s${n % SOURCES}';`,
    `import { v${n % SOURCES}, other } from '../src';`,
    `const all = require('../src');\nall.other;`,
    `import { v1 } from '@/s1';\nimport { v2 } from '../src/s2';`,
    `import { v1 } from '../src/s1'; import {`,
  ][n % 5].concat(`\n// ${n} ${id}\n`);

/** Enough tests for notes to be worth keeping, which are then written. */
async function project() {
  const repo = new Repo({
    'src/index.ts': barrel(0),
    ...Object.fromEntries(Array.from({ length: SOURCES }, (_, n) => [`src/s${n}.ts`, source(n)])),
    ...Object.fromEntries(Array.from({ length: TESTS }, (_, n) => [`test/t${n}.test.ts`, testText(n)])),
  });
  await setTimeout(100);
  await answer(repo, [0, 1]);
  expect(repo.has(NOTES)).toBe(true);
  return repo;
}

async function answer(repo, owned, { cold = false, staged = false } = {}) {
  const content = JSON.stringify({
    agents: [...owned.map((n) => agent(`a${n}`, `src/s${n}.ts`)), sweep('words', 'README.md', { find: 'edited' })],
  });
  const opened = await openRepo(repo.dir, { staged });
  const tree = cold
    ? { ...opened, notes: { ofFile: (_, learn) => learn, ofTree: (_, learn) => learn(), keep() {} } }
    : opened;
  const { plan, findings } = await check(await readManifest({ file: 'dispatch.json', content }), tree);
  return { plan: viewPlan(plan), findings };
}

const CHANGES = [
  (repo, n) => repo.write(`test/t${n}.test.ts`, testText(n + 1, 'edited')),
  (repo, n) => repo.write(`test/new${n}.test.ts`, testText(n)),
  (repo, n) => repo.write('src/index.ts', barrel(n)),
  (repo, n) => repo.write(`src/s${n % SOURCES}.ts`, `export * from './s${(n + 2) % SOURCES}';\n`),
  (repo, n) => repo.sh(`rm -f src/s${n % SOURCES}.ts`),
  (repo, n) => repo.write('tsconfig.json', { compilerOptions: { paths: { '@/*': [n % 2 ? './src/*' : './no/*'] } } }),
  (repo, n) => repo.git('update-index', '--assume-unchanged', `test/t${n}.test.ts`),
  (repo) => repo.git('add', '-A'),
];

test('answers are the same with notes and without, whatever has changed since they were taken', async () => {
  const repo = await project();
  const step = fc.record({
    changes: fc.array(fc.tuple(fc.nat(CHANGES.length - 1), fc.nat(9)), { maxLength: 3 }),
    owned: fc.constantFrom([0, 1], [1, 2, 3]),
    staged: fc.boolean(),
  });
  for (const { changes, owned, staged } of await fc.sample(step, { seed: 1, numRuns: 25 })) {
    for (const [kind, n] of changes) CHANGES[kind](repo, n);
    // Notes are kept only of a tree that has settled.
    await setTimeout(30);
    expect(await answer(repo, owned, { staged })).toEqual(await answer(repo, owned, { staged, cold: true }));
  }
});

test('a test that is checked out again with other line ends is quoted at the right line', async () => {
  const repo = await project();
  repo.write('test/both.test.ts', "\n\n\nimport { v0 } from '../src/s0';\nimport { v1 } from '../src/s1';\n").commit();
  await setTimeout(30);
  await answer(repo, [0, 1]);
  repo.sh('git config core.autocrlf true && rm test/both.test.ts && git checkout -q -- test');
  expect(await answer(repo, [0, 1])).toEqual(await answer(repo, [0, 1], { cold: true }));
});

test('notes are private, spare reading tests, and may be damaged', async () => {
  const repo = await project();
  expect(statSync(repo.path(NOTES)).mode & 0o77).toBe(0);
  const opened = await openRepo(repo.dir);
  expect(opened.notes.ofFile('imports', () => 'learned anew')('test/t0.test.ts')).toEqual([['../src/s0', '{ v0 }']]);
  const cold = await answer(repo, [1, 2], { cold: true });
  for (const damage of [repo.read(NOTES).slice(0, 500), '', '[]', '{"version":"0"}']) {
    repo.write(NOTES, damage);
    expect(await answer(repo, [1, 2])).toEqual(cold);
  }
});

test('nothing is noted of a file that changed after git had looked at it', async () => {
  const repo = (await project()).remove(NOTES);
  const opened = await openRepo(repo.dir);
  repo.write('test/t0.test.ts', 'for a moment');
  const firstLine = (tree) => tree.notes.ofFile('first line', (path) => tree.read(path).split('\n')[0]);
  for (const file of opened.files) firstLine(opened)(file);
  opened.notes.keep();
  repo.git('checkout', '--', 'test');
  expect(firstLine(await openRepo(repo.dir))('test/t0.test.ts')).toContain('import');
});

test('the same question of the same tree is not looked into again, though the manifest is edited', async () => {
  const repo = await project();
  const ask = async (answer) => {
    await setTimeout(30);
    const { notes } = await openRepo(repo.dir);
    const given = await notes.ofTree(
      'question',
      async () => answer,
      (path) => path === 'dispatch.json',
    );
    notes.keep();
    return given;
  };
  repo.write('dispatch.json', '{}').write('draft.ts', 'a');
  expect(await ask(1)).toBe(1);
  repo.write('dispatch.json', '{ }');
  expect(await ask(2)).toBe(1);
  repo.write('draft.ts', 'b');
  expect(await ask(3)).toBe(3);
});
