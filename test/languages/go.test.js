import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { memoryRepo, openImports } from '../../dist/index.js';
import { agent, brief, Repo } from '../support/repo.js';

const PAY = {
  'go.mod': 'module example.com/shop\n',
  'pay/cart.go': `package pay
type Cart struct { Owner string; Next *Cart }
type Counts map[int]int
func New() (*Cart, error) { return nil, nil }`,
  'pay/tax.go': 'package pay\n\nconst (\n\tRate = 1\n\tlow, high = 2, 3\n)\n',
  'pay/sum.go': 'package pay\n\nfunc (c *Cart) Sum() int { return 1 }\n',
};
const IMPORT = 'import "example.com/shop/pay"\n';

const open = (files) => openImports(memoryRepo(files), Object.keys(files));
async function usesOf(user, text, more = {}) {
  const imports = await open({ ...PAY, ...more, [user]: text });
  const links = imports.linksTo(() => true)(user);
  expect(imports.unread()).toEqual([]);
  return links
    .flatMap(({ target, names }) => (names.length ? names.map((name) => `${target}#${name}`) : target))
    .sort();
}
const inPackage = (code) => usesOf('pay/user.go', `package pay\n${code}\n`);

test.each([
  ['a value', 'var _ = Rate'],
  ['an array length', 'type A [Rate]int'],
  ['a map key', 'var _ = map[int]int{Rate: 1}'],
  ['a key of a named map', 'var _ = Counts{Rate: 1}'],
  ['a key of a literal without its type', 'var _ = []Counts{\n{1: 1},\n{Rate: 1},\n}'],
  ['the value of its own shadow', 'func f() {\nRate := Rate\n}'],
  ['a use after a shadow has ended', 'func f() {\nif Rate := 1; Rate > 0 {\n}\ng(Rate)\n}'],
  ['a use in the next clause', 'func f() {\nswitch {\ncase a:\nRate := 1\ncase b:\ng(Rate)\n}\n}'],
  ['the signature of a parameter with its name', 'func f(Rate [Rate]int) {}'],
  ['a case', 'func f() {\nswitch 1 {\ncase Rate:\n}\n}'],
  ['new of an expression', 'var _ = new(1 + Rate)'],
  ['a generic method', 'func (a A) f[T any](t T) int { return Rate }'],
  ['code after quotes', "var a, b, c = '\"', `\\`, Rate"],
  ['an open call', 'func f() {\n\tg(Rate,\n\nfunc h() {}'],
  ['code after an open block', 'func f() {\n\tRate := 1\n\tif x {\n\nfunc h() int { return Rate }'],
  ['code after an open string', 'var a = "text\nvar b = Rate'],
])('a name is used by %s', async (_, code) => expect(await inPackage(code)).toContain('pay/tax.go#Rate'));

test.each([
  ['comments and strings', '// Rate\n/* Rate */ var a, b = "\\" Rate", `\nRate`'],
  ['a longer name', 'var éRate, Rates = 1, 2'],
  ['a local', 'func f() {\na, Rate := g()\nother()\nif a {\ng(Rate)\n}\n}'],
  ['a local after a semicolon', 'func f() {\ng(); Rate := 1\ng(Rate)\n}'],
  ['a local after a label', 'func f() {\nagain:\nRate := 1\ng(Rate)\n}'],
  ['a local after an increment', 'func f() {\ni++\nRate := 1\ng(Rate)\n}'],
  ['a local in a group', 'func f() {\nvar (\nRate = 1\n)\ng(Rate)\n}'],
  ['a local type', 'func f() {\ntype Rate struct{ next *Rate }\n_ = Rate{}\n}'],
  ['a parameter', 'func f(a, Rate func()) { Rate() }'],
  ['a result', 'func f() (Rate int) { return Rate }'],
  ['a receiver', 'func (Rate A) f() { Rate.g() }'],
  ['type parameters', 'func f[S []Rate, Rate any](a Rate) {}\nfunc (a A[Rate]) g(b Rate) {}'],
  ['a range', 'func f() {\nfor _, Rate := range a {\ng(Rate)\n}\n}'],
  ['a type switch', 'func f() {\nswitch Rate := a.(type) {\ndefault:\ng(Rate)\n}\n}'],
  ['a select', 'func f() {\nselect {\ncase Rate := <-a:\ng(Rate)\n}\n}'],
  ['a field', 'type A struct{ Rate int }\nvar _ = []A{{Rate: 1}}[0].Rate'],
  ['a method', 'func (a A) Rate() {}\ntype B interface{ Rate() }'],
  ['a label', 'func f() {\nRate:\nfor {\nbreak Rate\n}\n}'],
  ['a foreign name', 'import "other.org/pay"\nvar _ = pay.A{Rate: pay.Rate}'],
])('a name is not used by %s', async (_, code) => expect(await inPackage(code)).toEqual([]));

test.each([
  [true, 'func f(c *Cart) { c.Sum() }'],
  [true, 'func f() {\nc, _ := New()\nc.Next.Sum()\n}'],
  [true, 'type A struct{ *Cart }\nfunc f(a map[int]A) { a[1].Sum() }'],
  [true, 'func f() {\nall := []struct{ c Cart }{\n{},\n}\nfor _, one := range all {\none.c.Sum()\n}\n}'],
  [true, 'func f(a any) {\nswitch c := a.(type) {\ncase *Cart:\nc.Sum()\n}\n}'],
  [true, 'var _ = (*Cart).Sum'],
  [true, 'var _ = new(Cart).Sum()'],
  [false, 'import "hash"\nfunc f(c hash.Hash) { c.Sum(nil) }'],
  [false, 'type A struct{ Cart }\nfunc (A) Sum() {}\nfunc f(a A) { a.Sum() }'],
  [false, 'func f(c interface{ Sum() int }) { c.Sum() }'],
  [false, 'type A B\ntype B A\nvar x = y\nvar y = x\nfunc f(a A) { a.Sum(); x.Sum() }'],
])('a method leads to its file: %s for %j', async (isUsed, code) =>
  expect((await inPackage(code)).includes('pay/sum.go#Cart.Sum')).toBe(isUsed),
);

const RATE = ['pay/tax.go#Rate'];
const MAIN = `package main\n${IMPORT}var _ = pay.Rate`;
const TOOL = { 'tool/go.mod': 'module example.com/tool\n' };
const HOOK = { 'pay/export_test.go': 'package pay\nvar Low = low' };
const PER_SYSTEM = {
  'pay/os_linux.go': 'package pay\nvar sep = 1',
  'pay/os_other.go': '//go:build !linux\n\npackage pay\nvar sep = 2',
  'pay/gen.go': '//go:build ignore\n\npackage pay\nvar sep = 3',
};

test.each([
  ['an import', 'main.go', MAIN, RATE],
  ['an alias', 'main.go', 'package main\nimport (\n"fmt"; p `example.com/shop/pay`\n)\nvar _ = p.Rate', RATE],
  ['a dot import', 'main.go', 'package main\nimport . "example.com/shop/pay"\nvar _ = Rate + low', RATE],
  ['a shadowed import', 'main.go', `package main\n${IMPORT}func f(pay A) { g(pay.Rate) }`, []],
  [
    'a blank import',
    'main.go',
    'package main\nimport _ "example.com/shop/pay"',
    ['pay/driver.go'],
    { 'pay/driver.go': 'package pay\nfunc init() {}' },
  ],
  [
    'a package named unlike its directory',
    'main.go',
    'package main\nimport "example.com/shop/go-fee"\nvar _ = fee.Flat',
    ['go-fee/a.go#Flat'],
    { 'go-fee/a.go': 'package fee\nvar Flat = 1' },
  ],
  ['a major version', 'main.go', MAIN.replace('shop', 'shop/v2'), RATE, { 'go.mod': 'module "example.com/shop/v2"' }],
  ['an older major version', 'main.go', MAIN, [], { 'go.mod': 'module example.com/shop/v2' }],
  ['a published copy of a module', 'tool/main.go', MAIN, [], TOOL],
  ['a nested module', 'main.go', MAIN, [], { 'pay/go.mod': 'module other.org/pay' }],
  [
    'replace',
    'tool/main.go',
    MAIN,
    RATE,
    { 'tool/go.mod': 'module tool\r\nreplace (\r\n\texample.com/shop v1.0.0 => ../ // here\r\n)\r\n' },
  ],
  ['a workspace', 'tool/main.go', MAIN, RATE, { ...TOOL, 'go.work': 'use (\n\t.\n\t./tool\n)' }],
  [
    'vendor',
    'main.go',
    MAIN.replace('example.com/shop', 'other.org'),
    ['vendor/other.org/pay/a.go#Rate'],
    { 'vendor/other.org/pay/a.go': 'package pay\nvar Rate = 1' },
  ],
  [
    'an external test',
    'pay/a_test.go',
    `package pay_test\n${IMPORT}var _ = pay.Low + Rate`,
    ['pay/export_test.go#Low'],
    HOOK,
  ],
  ['a source beside a test', 'pay/a.go', 'package pay\nvar _ = Low', [], HOOK],
  ['every system', 'pay/a.go', 'package pay\nvar _ = sep', ['pay/os_linux.go#sep', 'pay/os_other.go#sep'], PER_SYSTEM],
  ['one system', 'pay/a_windows_test.go', 'package pay\nvar _ = sep', ['pay/os_other.go#sep'], PER_SYSTEM],
  ['a variant', 'pay/a.go', '//go:build x\npackage pay\nvar sep = 4\nvar _ = sep', [], PER_SYSTEM],
  ['a file that Go passes over', 'pay/_a.go', 'package pay\nvar _ = Rate', []],
])('packages are found through %s', async (_, user, text, expected, more) =>
  expect(await usesOf(user, text, more)).toEqual(expected),
);

test.each([
  ['nested blocks', `func f() {${'{\n'.repeat(20_000)}Rate++${'}\n'.repeat(20_000)}}`],
  ['a long chain', `func f(c A) { c${'.Sum()'.repeat(20_000)}; _ = Rate }`],
  ['many locals', `func f() {\n${'{\nRate := 1\ng(Rate)\n}\n'.repeat(10_000)}_ = Rate\n}`],
  ['blank lines', `func f() {\n${'// note\n'.repeat(100_000)}_ = Rate\n}`],
  ['open brackets', `var _ = Rate\n${'func f() { g(\n'.repeat(20_000)}`],
])('a file of %s is read in time', async (_, code) => expect(await inPackage(code)).toEqual(RATE));

test('a deletion breaks the users of its names, and the finding shows the line', () => {
  const repo = new Repo({ ...PAY, 'main.go': `\ufeff// Größe 😀\r\n${MAIN.replaceAll('\n', '\r\n')}` });
  const deleting = (deletes) =>
    repo.check({ agents: [{ id: 'd', task: 'Remove it.', deletes }, agent('m', 'main.go')] });
  expect(deleting('pay/tax.go')).toMatchObject([
    { rule: 'broken-import', related: [{ file: 'main.go', line: 4, column: 13 }] },
  ]);
  expect(deleting('pay/sum.go')).toEqual([]);
});

test('a test covers the files whose names and methods it uses, unless it is test data', () => {
  const text = `package pay_test\n${IMPORT}func f(c pay.Cart) int { return c.Sum() + pay.Rate }`;
  const repo = new Repo({ ...PAY, 'pay/flow_test.go': text, 'pay/testdata/a_test.go': text, 'api_spec.go': MAIN });
  expect(brief(repo.check({ agents: [agent('a', 'pay/sum.go'), agent('b', 'pay/tax.go')] }))).toEqual([
    'error shared-test a,b pay/flow_test.go',
  ]);
});

test.each([
  ['pay/sum.go', 'Sum', ['far.go', 'pay/unknown.go']],
  ['pay/cart.go', 'Cart.Owner', ['pay/key.go']],
  ['pay/summer.go', 'Summer.Sum', ['pay/other.go', 'pay/sum.go', 'pay/unknown.go']],
])('the users of %s#%s', async (file, name, users) => {
  const imports = await open({
    ...PAY,
    'pay/summer.go': 'package pay\ntype Summer interface{ Sum() int }',
    'pay/key.go': 'package pay\nvar _ = Cart{Owner: "Sum"}',
    'pay/other.go': 'package pay\ntype B struct{ Owner int }\nfunc (b B) Sum() int { return b.Sum() + b.Owner }',
    'pay/unknown.go': 'package pay\nfunc id[T any](t T) T { return t }\nvar _ = id(x).Sum()',
    'store/store.go': `package store\n${IMPORT}func Load() pay.Cart {}`,
    'far.go': 'package main\nimport "example.com/shop/store"\nvar _ = store.Load().Sum()',
    'apart/a.go': 'package apart\nfunc f[T A](t T) { t.Sum() }',
  });
  expect(await imports.referencesTo(file, name)).toEqual([file, ...users].sort());
});

test('a case that is commented out is lost, and a renamed one is not', () => {
  const subtest = '\tt.Run("empty cart", func(t *testing.T) { check(t, 0) })\n';
  const text = `package pay\nfunc TestA(t *testing.T) { check(t, 100) }\nfunc TestB(t *testing.T) {\n${subtest}}\n`;
  const repo = new Repo({ ...PAY, 'pay/tax_test.go': text }).start({ agents: [agent('a', 'pay/tax.go')] });
  repo.edits('a', 'pay/tax_test.go', text.replace('TestA', 'TestC').replace(subtest, `//${subtest}`));
  expect(repo.audit().filter(({ rule }) => rule === 'removed-test')).toMatchObject([
    { message: expect.stringContaining('1 test case: “empty cart”') },
  ]);
});

test('the links to some files are those among the links to all', async () => {
  const name = fc.constantFrom('A', 'B', 'C');
  const line = fc
    .tuple(name, name, fc.nat(6))
    .map(
      ([a, b, n]) =>
        [
          `type ${a} struct{ ${b} int }`,
          `func (x ${a}) ${b}() {}`,
          `var _ = ${a}{${b}: 1}`,
          `func _(x p.${a}) { x.${b}() }`,
          `func _() {\n${a} := ${b}{}\n${a}.${b}()\n}`,
          `func _(p ${a}) { p.${b}() }`,
          `// ${a}\nvar _ = p.${b}`,
        ][n],
    );
  const paths = ['p/a.go', 'p/b.go', 'p/c_test.go', 'q/a.go', 'q/b.go'];
  const bodies = fc.array(fc.array(line, { maxLength: 5 }), { minLength: 5, maxLength: 5 });
  const property = fc.asyncProperty(bodies, fc.subarray(paths), async (lines, targets) => {
    const head = (path) => (path[0] === 'p' ? 'package p' : 'package q\nimport "m/p"');
    const texts = paths.map((path, n) => [path, [head(path), ...lines[n]].join('\n')]);
    const files = { 'go.mod': 'module m', ...Object.fromEntries(texts) };
    const [some, all] = [
      (await open(files)).linksTo((file) => targets.includes(file)),
      (await open(files)).linksTo(() => true),
    ];
    for (const path of paths) expect(some(path)).toEqual(all(path).filter(({ target }) => targets.includes(target)));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
