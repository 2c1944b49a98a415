import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';

const FILES = {
  'src/tax.ts': 'export const addTax = (n) => n;\nexport function rate() {}\n',
  'src/index.ts': "export * from './tax';\n",
  'src/cart.ts': "import { addTax, rate } from './index';\n",
  'src/other.ts': '',
};
const broken = (agents, more) =>
  new Repo(FILES).check({ agents, ...more }).filter(({ rule }) => rule === 'broken-import');
const dropping = (owns) => ({ id: 'a', task: 'Move it.', deletes: 'src/tax.ts', owns });

test('importers that nobody owns are reported, with their lines', () => {
  const [finding, ...rest] = broken([dropping()]);
  expect([finding.severity, finding.paths, rest]).toEqual([
    'warning',
    ['src/tax.ts', 'src/cart.ts', 'src/index.ts'],
    [],
  ]);
  expect(finding.related.map(({ file }) => file)).toEqual(['src/cart.ts', 'src/index.ts']);
});

test('users of a barrel that will be mended are not', () => {
  expect(broken([dropping(['src/index.ts', 'src/vat.ts'])])).toEqual([]);
  expect(broken([dropping()], { dispatcher: { afterwards: ['src/index.ts'] } })).toEqual([]);
});

const changing = (task, more) =>
  broken([agent('a', 'src/tax.ts', { task, op: 'targeted', ...more }), agent('b', 'src/cart.ts')]);

test.each([
  'Rename addTax to withTax.',
  'Rename `rate` to `vatRate`.',
  'Remove the rate function.',
  'Change the signature of rate() so that it takes a country.',
  'Add a `country` parameter to `addTax`.',
  'Make addTax async.',
])('“%s” gets a suggestion of symbols', (task) => {
  expect(changing(task).map(({ help }) => help)).toEqual([
    expect.stringMatching(/symbols: src\/tax\.ts#(?:addTax|rate)`/),
  ]);
});

test.each([
  'Fix the rounding in addTax.',
  'Remove the unused variable in `addTax`.',
  'Add an optional parameter to addTax.',
  'Do not rename addTax.',
  'Rename `helperOfMine` to `helper`.',
  'Drop the rate to 19%.',
])('“%s” gets none', (task) => {
  expect(changing(task)).toEqual([]);
});

test('the suggestion goes once it is followed, or the agents are ordered', () => {
  expect(changing('Rename addTax.', { symbols: 'src/tax.ts#addTax' })).toEqual([]);
  expect(changing('Rename addTax.', { after: 'b' })).toEqual([]);
});

test('the summary names a language whose imports are not read', () => {
  const repo = new Repo({
    'a.ex': '',
    'b.ts': '',
    'dispatch.json': { agents: [agent('a', 'a.ex'), agent('b', 'b.ts')] },
  });
  expect(repo.must('check').stdout).toContain('Imports are not read in Elixir,');
});

test('a test that is named after a barrel goes with the source behind it', () => {
  const repo = new Repo({
    'id/index.ts': "export { id } from './id';\n",
    'id/id.ts': 'export const id = 1;\n',
    'id/index.test.ts': "import { id } from '.';\n",
    '.gitignore': 'dispatch.json\n',
  }).write('dispatch.json', { agents: [agent('a', 'id/id.ts')] });
  expect(JSON.parse(repo.must('plan', '--format', 'json').stdout).agents[0].tests).toEqual(['id/index.test.ts']);
});

const leftBy = (files, deletes, owns) =>
  new Repo(files)
    .check({ agents: [{ id: 'a', task: 'Move it.', deletes, owns }] })
    .flatMap(({ rule, paths }) => (rule === 'broken-import' ? paths.slice(1) : []));

test('a move strands the files that name the module, and no others', () => {
  const rust = {
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs': 'mod tax;\nmod named;\nmod through;\npub use tax::rate;\n',
    'src/tax.rs': 'pub fn rate() {}\n',
    'src/named.rs': 'use crate::{tax::{rate}};\n',
    'src/through.rs': 'use crate::rate;\n',
  };
  expect(leftBy(rust, 'src/tax.rs', 'src/vat.rs')).toEqual(['src/named.rs']);
  const python = {
    'shop/__init__.py': 'from .tax import rate\n',
    'shop/tax.py': 'rate = most = 1\n',
    'named.py': 'from shop import rate\nfrom shop.tax import most\n',
    'through.py': 'from shop import rate\n',
  };
  expect(leftBy(python, 'shop/tax.py', 'shop/__init__.py')).toEqual(['named.py']);
  const go = { 'go.mod': 'module m\n', 'tax.go': 'package m\nvar tax = 1\n', 'cart.go': 'package m\nvar _ = tax\n' };
  expect(leftBy(go, 'tax.go', 'vat.go')).toEqual([]);
});
