import { expect, test } from 'vitest';
import { createGraph, openRepo } from '../../dist/index.js';
import { compilerEdges } from '../support/compiler-oracle.js';
import { agent, brief, Repo, sweep } from '../support/repo.js';

const SOURCES = { 'src/a.ts': 'export const a = 1; export type A = 1;', 'src/b.ts': 'export const b = 2;' };
const pair = [agent('a', 'src/a.ts'), agent('b', 'src/b.ts')];
const sharedTests = (files, agents = pair) =>
  brief(new Repo({ ...SOURCES, ...files }).check({ agents }).filter(({ rule }) => rule === 'shared-test'));
const both = (text, more = {}) =>
  sharedTests({ 'test/flow.test.ts': `import { b } from '../src/b';\n${text}`, ...more });

test.each([
  ['an import', "import { a } from '../src/a';"],
  ['.js for .ts', "import { a } from '../src/a.js';"],
  ['require', "const { a } = require('../src/a');"],
  ['import = require', "import a = require('../src/a');"],
  ['a dynamic import', "await import('../src/a');"],
  ['a mock', "vi.mock('../src/a');"],
  ['an import after a regular expression', "const r = /['\"`]/;\nimport { a } from '../src/a';"],
  ['a star barrel', "import { a } from '../src';", { 'src/index.ts': "export * from './a';" }],
  ['a renaming barrel', "import { z } from '../src';", { 'src/index.ts': "export { a as z } from './a';" }],
  ['import, then export', "import { a } from '../src';", { 'src/index.ts': "import { a } from './a';\nexport { a };" }],
  [
    'a cycle of barrels',
    "import { a } from '../src/x';",
    { 'src/x.ts': "export * from './y';", 'src/y.ts': "export * from './x';\nexport * from './a';" },
  ],
  [
    'inherited tsconfig paths',
    "import { a } from '@/a';",
    {
      'tsconfig.json': '{ "extends": "./base.json", } // comment',
      'base.json': { compilerOptions: { paths: { '@/*': ['./src/*'] } } },
    },
  ],
  ['#imports', "import { a } from '#a';", { 'package.json': { imports: { '#a': './src/a.ts' } } }],
  [
    'its own package’s dist',
    "import { a } from 'app/a';",
    { 'package.json': { name: 'app', exports: { './a': './dist/a.js' } } },
  ],
])('a test covers a file through %s', (_, text, more) =>
  expect(both(text, more)).toEqual(['error shared-test a,b test/flow.test.ts']),
);

test.each([
  ['types alone', "import type { A } from '../src/a';"],
  ['a comment or a string', "// import '../src/a'\nconst s = \"require('../src/a')\";"],
  [
    'another name from the barrel',
    "import { c } from '../src';",
    { 'src/index.ts': "export * from './a';\nexport * from './c';", 'src/c.ts': 'export const c = 3;' },
  ],
  [
    'a module in between',
    "import { c } from '../src/c';",
    { 'src/c.ts': "import { a } from './a';\nexport const c = a + 1;" },
  ],
])('a test does not cover a file through %s', (_, text, more) => expect(both(text, more)).toEqual([]));

test('a test goes to the agent it is assigned to, else by its name, else to the only one it covers', () => {
  const imports = "import { a } from './a';\nimport { b } from './b';";
  const repo = new Repo({
    ...SOURCES,
    'src/a.test.ts': imports,
    'src/flow.test.ts': imports,
    'src/only.test.ts': "import './b';",
  });
  const manifest = { agents: [pair[0], { ...pair[1], tests: 'src/flow.test.ts' }] };
  expect(repo.plan(manifest).agents.map(({ tests }) => tests)).toEqual([
    ['src/a.test.ts'],
    ['src/flow.test.ts', 'src/only.test.ts'],
  ]);
  expect(brief(repo.check(manifest))).toEqual(['warning shared-test a,b src/a.test.ts']);
});

test('a sweep has no say in tests, and a file that is yet to be made does', () => {
  const files = { 'test/flow.test.ts': "import '../src/a';\nimport '../src/b';\nimport '../src/new';" };
  expect(sharedTests(files, [sweep('s', 'src/a.*'), pair[1]])).toEqual([]);
  expect(sharedTests(files, [agent('n', 'src/new.ts'), pair[1]])).toEqual(['error shared-test n,b test/flow.test.ts']);
});

test.each([
  ['pkg/cart.py', 'tests/test_cart.py'],
  ['pkg/cart.go', 'pkg/cart_test.go'],
  ['src/cart.rs', 'tests/cart.rs'],
  ['src/main/java/shop/Cart.java', 'src/test/java/shop/CartTest.java'],
  ['lib/cart.rb', 'spec/cart_spec.rb'],
])('%s is paired with %s', (source, testFile) => {
  expect(new Repo({ [source]: '', [testFile]: '' }).plan({ agents: [agent('a', source)] }).agents[0].tests).toEqual([
    testFile,
  ]);
});

test('`symbols` claims the files that refer to an export, and no others', () => {
  const repo = new Repo({
    ...SOURCES,
    'src/index.ts': "export * from './a';",
    'src/user.ts': "import { a } from '.';\nconsole.log(a);",
    'src/other.ts': 'export const a = 5;',
  });
  expect(repo.plan({ agents: [{ id: 'r', task: 'Rename it.', symbols: 'src/a.ts#a' }] }).agents[0].files).toEqual([
    'src/a.ts',
    'src/user.ts',
  ]);
});

test('a deletion breaks the import in a Vue file’s script, and the finding shows it', () => {
  const repo = new Repo({
    ...SOURCES,
    'src/App.vue': "<template><p/></template>\n<script setup lang='ts'>\nimport { a } from './a';\n</script>",
  });
  const [finding] = repo.check({
    agents: [{ id: 'd', task: 'Remove it.', deletes: 'src/a.ts' }, agent('v', 'src/App.vue')],
  });
  expect(finding).toMatchObject({ rule: 'broken-import', related: [{ file: 'src/App.vue', line: 3 }] });
});

test.each([
  ['too deep', `const x = ${'['.repeat(20_000)}${']'.repeat(20_000)};\nrequire('../src/a');`],
  ['too large', `import '../src/a';\n${'// padding\n'.repeat(250_000)}`],
])('a file that is %s is named, and crashes nothing', (_, text) => {
  expect(brief(new Repo({ ...SOURCES, 'test/flow.test.ts': text }).check({ agents: pair }))).toEqual([
    'warning unreadable-file test/flow.test.ts',
  ]);
});

test('the edges of a workspace agree with the TypeScript compiler’s', async () => {
  const { dir } = new Repo({
    'package.json': { workspaces: ['packages/*'] },
    'tsconfig.json': {
      compilerOptions: { moduleResolution: 'bundler', module: 'esnext', paths: { '~/*': ['./packages/app/src/*'] } },
    },
    'packages/core/package.json': { name: '@x/core', exports: { '.': './src/index.ts', './*': './src/*.ts' } },
    'packages/core/src/index.ts':
      "export * from './one';\nexport { two as dos } from './two';\nexport type { T } from './types';",
    'packages/core/src/one.ts': 'export const one = 1;',
    'packages/core/src/two.ts': 'export const two = 2;',
    'packages/core/src/three.ts': 'export default 3;',
    'packages/core/src/types.ts': 'export type T = 1;',
    'packages/app/package.json': { name: 'app' },
    'packages/app/src/ui/index.tsx': "export const Ui = () => <p>it's</p>;",
    'packages/app/test/a.test.ts':
      "import { one, type T } from '@x/core';\nimport { Ui } from '~/ui';\nconsole.log(one, Ui);",
    'packages/app/test/b.test.ts':
      "import { dos } from '@x/core';\nimport three from '@x/core/three';\nconsole.log(dos, three);",
  });
  const repo = await openRepo(dir);
  const tests = repo.files.filter((file) => file.includes('.test.'));
  const focus = createGraph(repo).focusOn(() => true);
  const ours = tests.flatMap((file) =>
    focus.linksFrom(file).flatMap(({ target, typeOnly }) => (typeOnly ? [] : `${file} -> ${target}`)),
  );
  expect(new Set(ours)).toEqual(new Set(compilerEdges(dir, tests, repo.files, ['packages/core', 'packages/app'])));
  expect(ours).toContain('packages/app/test/b.test.ts -> packages/core/src/two.ts');
});
