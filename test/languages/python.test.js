import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { memoryRepo, openImports } from '../../dist/index.js';
import { locate } from '../../src/base/source.ts';
import { agent, brief, Repo } from '../support/repo.js';

const SHOP = {
  'pyproject.toml': '[project]\nname = "shop"\n',
  'src/shop/__init__.py': 'from .cart import total, Cart\nfrom .tax import rate as vat\nfrom .stock import *\n',
  'src/shop/cart.py': 'from .tax import rate\ndef total(): pass\nclass Cart:\n    def add(self): pass\n',
  'src/shop/tax.py': 'rate = 1\n',
  'src/shop/stock.py': '__all__ = ["count"]\ndef count(): pass\ndef hidden(): pass\n',
  'src/shop/json.py': '',
};
const TEST = 'tests/test_flow.py';
const open = (files, planned) => openImports(memoryRepo(files), ['a.py'], planned);
const short = ({ target, names, typeOnly }) =>
  `${target.replace(/^src\/shop\/|\.py$/g, '')}${names.length ? `:${names.toSorted()}` : ''}${typeOnly ? '?' : ''}`;
const linksOf = async (files, file, planned) =>
  (await open(files, planned))
    .linksTo(() => true)(file)
    .map(short)
    .sort()
    .join(' ');

test.each([
  ['from shop.tax import rate', 'tax:rate'],
  ['from shop import tax', 'tax'],
  ['import shop.tax as t\nt.rate', 'tax:rate'],
  ['import shop.tax\nprint(f"{shop.tax.rate}")', 'tax:rate'],
  ['from shop import (\n  vat,  # the (rate)\n)', '__init__:vat tax:rate'],
  ['import os, shop\n(shop  # why\n  .total())', '__init__:total cart:total'],
  ['from shop import count', '__init__:count stock:count'],
  ['from shop import hidden', '__init__:hidden'],
  ['from shop import *\ncount()', '__init__:count stock:count'],
  ['from shop import *\ndef count(): pass\ncount()', '__init__'],
  ['from shop.cart import rate', 'cart:rate tax:rate'],
  ['def f():\n    try: import shop; shop.vat\n    except ImportError: pass', '__init__:vat tax:rate'],
  ['import shop\nif a: pass\nelif shop.vat: pass', '__init__:vat tax:rate'],
  ['import shop\n@shop.total\ndef f(shop=shop.vat): pass', '__init__:total,vat cart:total tax:rate'],
  ['import shop\nmatch a:\n    case shop.Cart(): pass', '__init__:Cart cart:Cart'],
  ['import shop\ndef f(shop):\n    shop.vat', '__init__'],
  ['import shop\ndef f():\n    with g() as (a, shop):\n        shop.vat', '__init__'],
  ['import shop\n[shop.vat for shop in a]\nb.shop.vat\nshop.f().vat', '__init__:f'],
  ['def f():\n    import shop\ndef g():\n    shop.vat', '__init__'],
  ['import shop\n# shop.vat\n"shop.vat"', '__init__'],
  ['"""\nimport shop\n"""\n# import shop\ns = \'patch("shop.tax.rate")\'', ''],
  ['@mock.patch("shop.tax.rate")\ndef test(): pass', 'tax:rate'],
  ['monkeypatch.setattr(\n  "shop.tax"\n  ".rate", 2)', 'tax:rate'],
  ['patch("shop.cart.rate")', 'cart:rate tax:rate?'],
  ['import shop\npatch.object(shop, "vat")', '__init__:vat tax:rate'],
  ['importlib.import_module("shop.tax")', 'tax'],
  ['client.patch("shop")\nlog("shop.tax")\ndispatch("shop.tax")', ''],
  ['if t.TYPE_CHECKING:\n    import shop.tax\nelse:\n    import shop.stock', 'stock tax?'],
  ['if not TYPE_CHECKING:\n    import shop.tax\nelse:\n    import shop.stock', 'stock? tax'],
  ['import shop\ndef f(a: "shop.Cart"): pass', '__init__ __init__:Cart? cart:Cart?'],
  ['\ufeffimport shop.tax\r\nfrom shop.cart \\\r\n  import total\r\n', 'cart:total tax'],
  ['x = f(1,\ns = "open\nfrom shop.tax import (rate,', 'tax:rate'],
  ['lazy from shop.tax import rate', 'tax:rate'],
  ['from __future__ import annotations\nimport json, tax', ''],
])('the links of %j', async (text, links) => expect(await linksOf({ ...SHOP, [TEST]: text }, TEST)).toBe(links));

test.each([
  ['a relative import', 'p/q/a.py', 'from ..b import x\nfrom . import c', ['p/b.py', 'p/q/c.py'], 'p/b:x p/q/c'],
  ['no sibling in a package', 'p/a.py', 'import redis', ['p/__init__.py', 'p/redis.py'], ''],
  ['a sibling of a test', 'tests/test_a.py', 'import helpers', ['tests/helpers.py', 'helpers.py'], 'tests/helpers'],
  ['a test package', 't/p/tests.py', 'import p.b', ['t/p/__init__.py', 't/p/b.py'], 't/p/b'],
  ['a standard name in a namespace', 'p/a.py', 'import json', ['p/json.py'], ''],
  ['a standard name beside a script', 'bin/a.py', '#!/bin/python\nimport queue', ['bin/queue.py'], 'bin/queue'],
  ['a namespace in two projects', 'a/src/n/x.py', 'from n import y', ['b/setup.py', 'b/src/n/y.py'], 'b/src/n/y'],
  ['its own project first', 'a/t/x.py', 'import m', ['a/setup.py', 'a/src/m.py', 'b/setup.py', 'b/m.py'], 'a/src/m'],
  ['no guess between projects', 'x.py', 'import m', ['a/setup.py', 'a/m.py', 'b/setup.py', 'b/m.py'], ''],
  [
    'a namespace below tests',
    'x.py',
    'import n.t',
    ['src/n/a.py', 'tests/u/setup.py', 'tests/u/n/t.py'],
    'tests/u/n/t',
  ],
  ['no sample project', 'x.py', 'import yaml', ['tests/data/setup.py', 'tests/data/yaml.py'], ''],
  ['a changed path', 't/x.py', 'sys.path.insert(0, str(ROOT / "tools"))\nimport m', ['tools/m.py'], 'tools/m'],
  ['a cycle', 'a.py', 'from b import x', { 'b.py': 'from c import *', 'c.py': 'from b import *' }, 'b:x'],
  ['pytest.ini', 't/x.py', 'import m', { 'pytest.ini': '[pytest]\npythonpath = . app', 'app/m.py': '' }, 'app/m'],
  [
    'pyproject.toml',
    't/x.py',
    'import m',
    { 'pyproject.toml': '[tool.poetry]\npackages = [{ include = "m", from = "app" }]', 'app/m.py': '' },
    'app/m',
  ],
])('modules are found: %s', async (_, file, text, others, links) => {
  const files = Array.isArray(others) ? Object.fromEntries(others.map((path) => [path, ''])) : others;
  expect(await linksOf({ ...files, [file]: text }, file)).toBe(links);
});

test('a planned file is found, but not for a library or for a name that exists', async () => {
  const text = 'import requests, a.b\nfrom shop import total, tags\nfrom shop.notes import add';
  expect(await linksOf({ ...SHOP, [TEST]: text }, TEST, (path) => path.startsWith('src/'))).toBe(
    '__init__:total cart:total notes:add tags',
  );
  const planned = (path) => path === 'src/fresh/api.py';
  expect(await linksOf({ ...SHOP, [TEST]: 'from fresh import api' }, TEST, planned)).toBe('src/fresh/api');
});

test('a link is placed at its cause', async () => {
  const imports = await open({ ...SHOP, [TEST]: '# é😀\r\nimport shop\r\nx = ["😀",\r\n  shop.vat]' });
  const [{ at }] = imports.linksTo((file) => file.endsWith('tax.py'))(TEST);
  expect(locate(at)).toMatchObject({ line: 4, column: 3 });
});

test('a module defines its names and members', async () => {
  const text = `import os\nfrom b import c, d\n__all__ = ["c"]\nA, (B, *C) = 1\ntype T[X] = int\nif A:\n  async def f(p):\n    v = 1
class K:\n  n: int\n  def m(self):\n    self.w = 1\n  class I:\n    z = 1\n`;
  expect((await open({ 'a.py': text })).defines('a.py').join(' ')).toBe('__all__ A B C T f K K.n K.m K.w K.I K.I.z c');
});

test.each([
  ['from shop import Cart\nCart().add()', true],
  ['import shop\ndef f(c: shop.Cart):\n    c.add()', true],
  ['from shop import Cart as C\nclass Big(C):\n    def add(self): pass', true],
  ['from shop.big import Big\nclass Huge(Big):\n    def f(self): self.add()', true],
  ['def test(basket):\n    basket.add()', true],
  ['patch("shop.cart.Cart.add")', true],
  ['from shop import Cart\npatch.object(Cart, "add")', true],
  ['def f(other):\n    other.add()', false],
  ['from shop import total\ndef f(other):\n    other.add()', false],
  ['from shop import Cart\nadd = "c.add()"  # c.add()', false],
  ['from shop import Cart\nimport operator\nseen = set()\nseen.add(operator.add)', false],
  ['from shop import Cart\nclass Other:\n    def add(self): self.add()', false],
])('%j uses Cart.add: %s', async (text, uses) => {
  const imports = await open({
    ...SHOP,
    'src/shop/big.py': 'from .cart import Cart\nclass Big(Cart): pass',
    'tests/conftest.py': 'import shop\n@fixture\ndef basket():\n    return shop.Cart()',
    [TEST]: text,
  });
  expect(await imports.referencesTo('src/shop/cart.py', 'Cart.add')).toEqual(
    ['src/shop/cart.py', TEST].slice(0, 1 + uses),
  );
});

test('check finds a shared Django test and a broken import', () => {
  const repo = new Repo({ ...SHOP, 'tests/flow/tests.py': 'from shop import total, vat\n' });
  const agents = [agent('a', 'src/shop/cart.py'), agent('b', 'src/shop/tax.py')];
  expect(brief(repo.check({ agents }))).toEqual(['error shared-test a,b tests/flow/tests.py']);
  agents[1].deletes = 'src/shop/tax.py';
  expect(brief(repo.check({ agents })).join()).toContain('broken-import');
});

test('a case that is commented out is removed', () => {
  const cases =
    'class TestA:\n    def test_x(self): assert 1\nclass TestB:\n    pass\n    def test_x(self): assert 2\n';
  const fixture = '@pytest.fixture\ndef test_data(): pass\n';
  const repo = new Repo({ [TEST]: cases + fixture }).start({ agents: [agent('a', TEST)] });
  repo.edits('a', TEST, cases.replace('def test_x(self): assert 2', '# $&'));
  const found = repo.audit().find(({ rule }) => rule === 'removed-test');
  expect(found.message).toContain('1 test case: “TestB.test_x”');
});

test.each([
  ['brackets', `import shop\nx = ${'('.repeat(20_000)}shop.vat${')'.repeat(20_000)}`],
  ['attributes', `import shop\nshop.vat${'.a'.repeat(20_000)}`],
  ['imports', `${'# x: import (\n'.repeat(50_000)}${'import shop.tax\n'.repeat(20_000)}`],
  ['uses', `import shop\ndef f(shop):\n${'    shop.vat\n'.repeat(50_000)}shop.vat`],
])('a file with very many %s is read', async (_, text) =>
  expect(await linksOf({ ...SHOP, [TEST]: text }, TEST)).toContain('tax'),
);

test('the links to a few targets are those among the links to all', async () => {
  const paths = ['p/__init__.py', 'p/a.py', 'p/b.py', 'p/q/__init__.py', 'p/q/a.py', 'test_p.py'];
  const [module, name] = [
    fc.constantFrom('p', 'p.a', 'p.b', 'p.q', 'p.q.a', '.', '.a', '..b'),
    fc.constantFrom('a', 'b', 'p', 'q', 'x', 'y'),
  ];
  const line = fc
    .tuple(module, name, name, fc.nat(9))
    .map(
      ([m, x, y, n]) =>
        [
          `from ${m} import ${x} as ${y}`,
          `from ${m} import ${x}`,
          `from ${m} import *`,
          `import ${m.replace(/^\.+/, '') || 'p'}`,
          `${x}.${y}.x; ${y}`,
          `${x} = ${y}.y`,
          `def f(${x}):\n  ${x}.x + ${y}.y`,
          `patch("${m}.${x}")`,
          `__all__ = ["${x}"]`,
          `if TYPE_CHECKING: from ${m} import ${x}`,
        ][n],
    );
  const texts = fc.tuple(...paths.map(() => fc.array(line, { maxLength: 6 })));
  const property = fc.asyncProperty(texts, fc.subarray(paths), async (lines, targets) => {
    const imports = await open(Object.fromEntries(paths.map((path, n) => [path, lines[n].join('\n')])));
    const [few, all] = [imports.linksTo((file) => targets.includes(file)), imports.linksTo(() => true)];
    const placed = (links) => links.map((link) => `${short(link)} ${link.at.start}`).sort();
    for (const path of paths)
      expect(placed(few(path))).toEqual(placed(all(path).filter(({ target }) => targets.includes(target))));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
