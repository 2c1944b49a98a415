import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { memoryRepo, openImports } from '../../dist/index.js';
import { agent, brief, Repo } from '../support/repo.js';

const main = (name) => `src/main/java/${name}.java`;
const [TAX, CART, USER] = [main('shop/Tax'), main('shop/Cart'), main('app/User')];
const SHOP = {
  [TAX]: `package shop;
    public class Tax {
      public static final int LIMIT = 1;
      public int cents;
      public static Tax of() { return null; }
      public int rate() { class Local { int hidden; } return 1; }
      private int secret() { return 1; }
      public enum Kind { FOOD, BOOK }
      public @interface Free { int since(); }
      public record Line(@A({1, 2}) int amount, String... notes) {}
    }
    class Levy {}`,
  [main('shop/Vat')]: 'package shop;\npublic class Vat extends Tax {}',
  [main('shop/Till')]: `package shop;
    public class Till { public Tax tax() {} public List<Tax> taxes() {} public int rate() {} }`,
};

const open = (files) => openImports(memoryRepo(files), Object.keys(files));
const linksOf = async (files, user, target) => (await open(files)).linksTo((file) => file === target)(user);
const targetsOf = async (files, user) =>
  (await open(files))
    .linksTo(() => true)(user)
    .map(({ target }) => target);
/** Code with a package of its own is `User`. Any other is `Cart`, beside `Tax`. */
function shopWith(code, more) {
  const user = code.includes('package app') ? USER : CART;
  return [{ ...SHOP, ...more, [user]: user === USER ? code : `package shop;\n${code}` }, user];
}

test.each([
  ['a field of its own package', 'class Cart { Tax tax; }', 'Tax'],
  ['an import that only Javadoc uses', 'package app; import shop.Tax; /** {@link Tax} */ class User {}', 'Tax'],
  ['a wildcard', 'package app; import shop.*; class User { Object o = new Tax(); }', 'Tax'],
  ['a static import', 'package app; import static shop.Tax.of; class User {}', 'Tax Tax.of'],
  ['a static wildcard', 'package app; import static shop.Tax.*; class User { int cents = LIMIT; }', 'Tax Tax.LIMIT'],
  ['a qualified name', 'package app; class User { int n = shop\n  .Tax.LIMIT; }', 'Tax Tax.LIMIT'],
  ['an annotated qualified name', 'package app; class User { shop.@Nullable Tax tax; }', 'Tax'],
  ['a nested class', 'class Cart { Object o = Tax.Kind.FOOD; }', 'Tax Tax.Kind Tax.Kind.FOOD'],
  [
    'an imported nested class',
    'package app; import shop.Tax.Kind; class User { void a() { use(Kind.BOOK); } }',
    'Tax Tax.Kind Tax.Kind.BOOK',
  ],
  ['the nested classes of a class', 'package app; import shop.Tax.*; class User { Line line; }', 'Tax Tax.Line'],
  ['an inherited nested class', 'class Cart extends Vat { Kind kind; }', 'Tax.Kind'],
  ['an anonymous class', 'class Cart { Object o = new Vat() { Kind kind; }; }', 'Tax.Kind'],
  ['a second class of the file', 'class Cart { Levy levy; }', 'Levy'],
  ['an annotation', '@Tax.Free class Cart {}', 'Tax Tax.Free'],
  ['a method reference', 'class Cart { Object o = Tax::of; }', 'Tax Tax.of'],
  ['a class literal', 'class Cart { Object o = Tax[].class; }', 'Tax'],
  ['a pattern', 'class Cart { boolean b = o instanceof Tax.Line(int n, var notes); }', 'Tax Tax.Line'],
  ['a type beside a variable of its name', 'class Cart { Tax Tax; }', 'Tax'],
  ['a use after a variable has gone', 'class Cart { void a(int Tax) {} void b() { Tax.of(); } }', 'Tax Tax.of'],
  ['a use before a variable', 'class Cart { void a() { Tax.of(); int Tax; } }', 'Tax Tax.of'],
  ['a use beyond a local class', 'class Cart { void a() { class Tax {} } Tax tax; }', 'Tax'],
  ['a quote in a character', 'class Cart { char c = \'"\'; Tax tax; String s = "\\\\"; }', 'Tax'],
  ['half-written code', 'class Cart { void a() { if (x { Tax.', 'Tax'],
  ['a compact source file', 'package app; import shop.*; void main() { Tax.of(); }', 'Tax Tax.of'],
  ['a statement before super()', 'class Cart { Cart() { check(); super(Tax.of()); } }', 'Tax Tax.of'],
  [
    'a module import',
    'package app; import module my.shop; class User { Tax tax; }',
    'Tax',
    { [main('module-info')]: 'module my.shop { exports shop; }' },
  ],
])('a file uses a class through %s', async (_, code, names, more) => {
  const links = await linksOf(...shopWith(code, more), TAX);
  expect(links.map((link) => link.names.toSorted().join(' '))).toEqual([names]);
});

test.each([
  ['Javadoc and comments', '/** {@link Tax} */ class Cart { // Tax tax;\n}'],
  ['strings', 'class Cart { String a = "\\" Tax", b = """\n "Tax" \\""" Tax\n"""; }'],
  ['a commented import', 'package app;\n/*\nimport shop.Tax;\n*/ class User {}'],
  ['a wildcard alone', 'package app; import shop.*; class User { Till till; }'],
  ['another package', 'package app; class User { Tax tax; other.Tax more; }'],
  ['an import of another class of its name', 'import other.Tax; class Cart { Tax tax; }'],
  [
    'a wildcard that its own package hides',
    'package app; import shop.*; class User { Tax tax; }',
    { [main('app/Other')]: 'package app; class Other {} class Tax {}' },
  ],
  ['a wildcard and a class that is not public', 'package app; import shop.*; class User { Levy levy; }'],
  ['a nested class of its name', 'class Cart { Tax tax; static class Tax {} }'],
  [
    'an inherited class of its name',
    'class Cart extends Base { Tax tax; }',
    { [main('shop/Base')]: 'package shop; class Base { interface Tax {} }' },
  ],
  ['a local class', 'class Cart { void a() { record Tax() {} new Tax(); } }'],
  ['a type parameter', 'class Cart<Tax> { Tax tax; }'],
  ['a method’s type parameter', 'class Cart { <Tax> Tax a() { List<Tax> all; } }'],
  ['a field', 'class Cart { int a() { return Tax.length(); } String Tax; }'],
  ['a lambda’s parameter', 'class Cart { F f = Tax -> Tax.length(); }'],
  ['an imported field', 'import static shop.Till.Tax; class Cart { int n = Tax.length(); }'],
  ['a method, a member or a constant', 'enum Cart { Tax; void Tax() { Tax(); a.Tax.b(); c().Tax.d(); } }'],
  ['a case or a label', 'class Cart { void a() { Tax: switch (k) { case Tax: break Tax; } } }'],
  ['classes that extend each other', 'class Cart extends B.Kind { Kind k; } class B extends Cart.Kind {}'],
])('a file does not use a class through %s', async (_, code, more) =>
  expect(await linksOf(...shopWith(code, more), TAX)).toEqual([]),
);

test('a class is known by its package, whatever its folder', async () => {
  const files = {
    'lib/Tax.java': 'package shop; public class Tax {}',
    'shop/Fee.java': 'package other; public class Fee {}',
    'check/Flow.java': 'package shop; class Flow { Tax tax; Fee fee; }',
  };
  expect(await targetsOf(files, 'check/Flow.java')).toEqual(['lib/Tax.java']);
});

test.each([
  ['its own module', 'b/src/test/java/shop/Flow.java', 'b'],
  ['the nearest module', 'android/c/src/main/java/shop/Flow.java', 'android/a'],
  ['the module that the build file names', 'c/src/main/java/shop/Flow.java', 'b'],
])('of classes with one name, a file uses that of %s', async (_, user, module) => {
  const files = Object.fromEntries(['a', 'b', 'android/a'].map((one) => [`${one}/${TAX}`, SHOP[TAX]]));
  files['c/pom.xml'] = '<dependency><artifactId>b</artifactId></dependency>';
  files[user] = 'package shop; class Flow { Tax tax; }';
  expect(await targetsOf(files, user)).toEqual([`${module}/${TAX}`]);
});

test('main code does not see tests, nor one program without a package another', async () => {
  const files = {
    [CART]: 'package shop; import java.util.*; class Cart { Stack stack; }',
    'src/test/java/shop/Stack.java': 'package shop; class Stack {}',
    'day1/Main.java': 'import java.util.*; class Main { Queue queue; Grid grid; }',
    'day1/Grid.java': 'class Grid {}',
    'day2/Queue.java': 'class Queue {}',
  };
  expect(await targetsOf(files, CART)).toEqual([]);
  expect(await targetsOf(files, 'day1/Main.java')).toEqual(['day1/Grid.java']);
});

test('a file defines its types and their members', async () => {
  const members = 'LIMIT cents of rate secret Kind Kind.FOOD Kind.BOOK Free Free.since Line Line.amount Line.notes';
  expect(new Set((await open(SHOP)).defines(TAX))).toEqual(
    new Set(['Tax', 'Levy', ...members.split(' ').map((name) => `Tax.${name}`)]),
  );
});

const inMethod = (code) => `class Cart { Tax mine; void a(Till till, Vat vat) { ${code} } }`;

test.each([
  ['rate', true, inMethod('mine.rate();')],
  ['rate', true, inMethod('this.mine.rate();')],
  ['rate', true, inMethod('vat.rate();')],
  ['rate', true, inMethod('use(vat::rate);')],
  ['rate', true, inMethod('var found = till.tax(); found.rate();')],
  ['rate', true, inMethod('((Tax) o).rate();')],
  ['rate', true, 'class Cart { void a(Till till) { till.taxes().forEach(one -> one.rate()); } }'],
  ['rate', true, 'class Cart extends Vat { public int rate() {} }'],
  ['rate', true, 'class Cart extends Vat { int n = rate(); }'],
  ['rate', true, inMethod('new Tax() { public int rate() {} };')],
  ['cents', true, inMethod('vat.cents++;')],
  ['of', true, 'package app; import static shop.Vat.of; class User {}'],
  ['Kind.FOOD', true, inMethod('switch (kind()) { case FOOD -> a(); }')],
  ['Free.since', true, '@Tax.Free(since = 1) class Cart {}'],
  ['rate', false, inMethod('till.rate();')],
  ['rate', false, inMethod('Library mine = null; mine.rate(); Library.rate();')],
  ['rate', false, inMethod('int rate = 1; use(rate, "mine.rate()"); // mine.rate()\n')],
  ['rate', false, 'class Cart { Tax tax; int rate() { return rate(); } }'],
  ['rate', false, 'class Cart { void a(Till till) { all.forEach(one -> one.rate()); } }'],
  ['cents', false, 'class Cart extends Tax { int a(int cents) { return cents; } }'],
  ['secret', false, inMethod('all.get(0).secret();')],
])('whether `Tax.%s` is used is %s in: %s', async (name, isUsed, code) => {
  const [files, user] = shopWith(code);
  expect(await (await open(files)).referencesTo(TAX, `Tax.${name}`)).toEqual(isUsed ? [user, TAX].sort() : [TAX]);
});

test('a deletion breaks a use, and the finding shows its line in a file as Windows saves it', () => {
  const repo = new Repo({ ...SHOP, [CART]: '\ufeffpackage shop;\r\n// Größe 🛒 Tax\r\nclass Cart {\r\n  Tax é;\r\n}' });
  const findings = repo.check({ agents: [{ id: 'd', task: 'Remove it.', deletes: TAX }, agent('c', CART)] });
  expect(findings.find(({ agents }) => agents.includes('c'))).toMatchObject({
    rule: 'broken-import',
    related: [{ file: CART, line: 4, column: 3 }],
  });
});

test('a test covers the classes that it names, and one that is yet to be made', () => {
  const flow = 'src/test/java/shop/FlowTest.java';
  const repo = new Repo({
    ...SHOP,
    [flow]: 'package shop;\nimport org.junit.Test;\nimport pay.Card;\nclass FlowTest { Tax tax; Vat vat; }',
  });
  const beside = (owns) =>
    brief(repo.check({ agents: [agent('a', TAX), agent('b', owns)] }).filter(({ rule }) => rule === 'shared-test'));
  expect(beside(main('shop/Vat'))).toEqual([`error shared-test a,b ${flow}`]);
  expect(beside(main('pay/Card'))).toEqual([`error shared-test a,b ${flow}`]);
  expect(beside(main('shop/Till'))).toEqual([]);
  expect(beside('src/main/java/org/**')).toEqual([]);
});

test('a test is told by its name, and a `Spec` is none', () => {
  const tests = ['TaxIT', 'TaxTestCase', 'TaxTests', 'TestTax'].map((name) => `src/test/java/shop/${name}.java`);
  const repo = new Repo([TAX, main('shop/TaxSpec'), ...tests]);
  expect(repo.plan({ agents: [agent('a', TAX)] }).agents[0].tests).toEqual(tests);
});

test('`removed-test` knows the cases of JUnit and TestNG', () => {
  const path = 'src/test/java/TaxTest.java';
  const before = `class TaxTest extends TestCase {
      @Test void plain() {}
      @org.junit.jupiter.params.ParameterizedTest(name = "a") @ValueSource(ints = {1}) void many(int n) {}
      public void testOld() {}
      public void testHelper(int n) {}
      @BeforeTest void prepare() {}
      // @Test void commented() {}
      @Nested class Empty { @Test void kept() {} }
      @Test void kept() {}
    }
    @Test class Whole { public void each() {} @BeforeMethod public void reset() {} }`;
  const repo = new Repo({ [path]: before }).start({ agents: [agent('a', path)] });
  repo.writes('a', path, 'class TaxTest {\n@Test void kept() {}\n}');
  const { message } = repo.audit().find(({ rule }) => rule === 'removed-test');
  expect(message).toContain('lost 5 test cases: “plain”, “many”, “testOld”');
});

test.each([
  ['blocks', `class Cart { void a() ${'{ Tax.of(); '.repeat(20_000)}${'}'.repeat(20_000)} }`],
  ['classes', `${'class A { Tax tax; '.repeat(5000)}${'}'.repeat(5000)}`],
  ['calls', `class Cart { int n = Tax.of()${'.rate()'.repeat(5000)}; }`],
])('deeply nested %s overflow nothing', async (_, code) => {
  const imports = await open(shopWith(code)[0]);
  expect(await imports.referencesTo(TAX, 'Tax')).toContain(CART);
  expect(await imports.referencesTo(TAX, 'rate')).toContain(TAX);
});

test('the links to a few files are those to all files, less the others', async () => {
  const [name, pack] = [fc.constantFrom('A', 'B', 'C', 'D'), fc.constantFrom('p', 'q')];
  const filled = (...templates) =>
    fc
      .tuple(fc.constantFrom(...templates), pack, name, name)
      .map(([template, p, x, y]) => template.replaceAll('#', p).replaceAll('X', x).replaceAll('Y', y));
  const lines = (...templates) => fc.array(filled(...templates), { maxLength: 4 }).map((all) => all.join('\n'));
  const file = fc
    .tuple(
      fc.constantFrom('m', 'n'),
      pack,
      name,
      lines('import #.X;', 'import #.*;', 'import #.X.Y;', 'import static #.X.*;'),
      filled('', 'extends X', 'extends #.X', '<X>'),
      lines('X a;', '#.X.Y b;', 'class X {}', 'int c = X.Y.n;', 'void d(int X) { X.e(); }', '/* X */'),
      filled('', '', 'class X {}'),
    )
    .map(([module, p, type, imports, heading, body, second]) => [
      `${module}/${main(`${p}/${type}`)}`,
      `package ${p};\n${imports}\npublic class ${type} ${heading} {\n${body}\n}\n${second}`,
    ]);
  const property = fc.asyncProperty(fc.array(file, { minLength: 3, maxLength: 8 }), async (entries) => {
    const files = Object.fromEntries(entries);
    const isFew = (path) => path === entries[0][0] || path === entries[1][0];
    const described = async (isTarget) =>
      Object.keys(files)
        .map((await open(files)).linksTo(isTarget))
        .map((links) =>
          links.flatMap(({ target, at, names }) => (isFew(target) ? `${target} ${at.start} ${names}` : [])),
        );
    expect(await described(isFew)).toEqual(await described(() => true));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
