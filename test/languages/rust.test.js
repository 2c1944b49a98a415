import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { memoryRepo, openImports } from '../../dist/index.js';
import { agent, brief, Repo } from '../support/repo.js';

const manifest = (name, more = '') => `[package]\nname = "${name}"\nedition = "2024"\n${more}`;
const SHOP = {
  'Cargo.toml': manifest('my-shop'),
  'src/lib.rs': 'pub mod cart;\npub mod tax;\nmod user;\npub use cart::*;\npub use tax::rate as levy;',
  'src/cart.rs': 'pub struct Cart { pub size: u8 }\nimpl Cart { pub fn add(&self) {} }\npub fn total() {}\nfn own() {}',
  'src/tax.rs': 'pub fn rate() {}\npub enum Band { Low, High(u8) }',
};

async function linksOf(files, file, isTarget = () => true, planned = undefined) {
  return (await openImports(memoryRepo(files), [file], planned)).linksTo(isTarget)(file);
}
const short = (links) => links.flatMap(({ target, names, typeOnly }) => (typeOnly ? [] : `${target} ${names}`.trim()));
const uses = async (file, text, more) => short(await linksOf({ ...SHOP, ...more, [file]: text }, file)).sort();
const RATE = ['src/tax.rs rate'];
const TAX = ['src/tax.rs'];

test.each([
  ['a use', 'use crate::tax::rate;', RATE],
  ['a module, then a path', 'use super::tax::{self as t};\nfn f() { t::rate() }', RATE],
  ['a macro’s arguments', 'fn f() { assert_eq!(crate::tax::rate(), ()) }', RATE],
  ['a macro’s definition', 'macro_rules! m { () => { $crate::tax::rate() } }', RATE],
  ['a use in a function', 'fn f() { rate(); use crate::tax::*; }', RATE],
  ['an inline module', 'use crate::tax::*;\nmod tests { use super::*; fn f() { rate() } }', RATE],
  ['a rename', 'use crate::levy;', ['src/lib.rs levy', ...RATE]],
  ['only the names used of a glob', 'use crate::*;\nfn f() { total(); own() }', ['src/cart.rs total', 'src/lib.rs']],
  ['a variant', 'use crate::tax::Band::Low;', ['src/tax.rs Band,Band.Low']],
  ['a name that is yet to be written', 'use crate::tax::soon;', ['src/tax.rs soon']],
  ['a value that a variable is named after', 'use crate::tax::*;\nfn f() { let rate = rate(); }', RATE],
  ['a half-written file', 'fn f( { let x = \nuse crate::tax::*;\nfn g() { rate() }', RATE],
  ['quotes of all kinds', `fn f<'a>(x: &'a str) { ('"', '\\'', b'"', "\\\\", r#"""#, crate::tax::rate()) }`, RATE],
  ['deep nesting', `fn f() { ${'{('.repeat(50_000)}crate::tax::rate()${')}'.repeat(50_000)} }`, RATE],
  ['no comment or string', '/* /* */ crate::tax */ // crate::tax\nconst S: &str = r#"" crate::tax::rate "#;', []],
  ['no variable', 'use crate::tax::*;\nfn f(rate: u8) { rate; }\nfn g() { if let Some(rate) = x { h(rate) } }', TAX],
  ['no member', 'use crate::tax::*;\nenum E { Band }\nfn f() { x.rate(); S { rate: 1 }; <S>::rate() }', TAX],
  ['no name that another hides', 'use crate::tax::*;\nuse std::x::Band;\nfn rate(_: Band) { rate() }', TAX],
])('a module uses %s', async (_, text, expected) => expect(await uses('src/user.rs', text)).toEqual(expected));

test.each(['tests/a.rs', 'tests/a/main.rs', 'examples/a.rs', 'benches/a.rs', 'src/bin/a.rs', 'src/main.rs'])(
  '%s is a crate that uses the library',
  async (file) => {
    const helper = file.replace(/\w+\.rs$/, 'helper/mod.rs');
    expect(await uses(file, 'mod helper;\nuse my_shop::tax::rate;', { [helper]: '' })).toEqual(
      [helper, ...RATE].sort(),
    );
  },
);

test.each([
  ['an inline module', 'pub mod a { pub mod b; }', 'src/a/b.rs'],
  ['#[path]', 'pub mod a { #[path = "../x/y.rs"] pub mod b; }', 'src/x/y.rs'],
  ['cfg_attr', 'pub mod a { #[cfg_attr(unix, path = "unix.rs")] pub mod b; }', 'src/a/unix.rs'],
  ['cfg_if', 'pub mod a { cfg_if! { if #[cfg(x)] {} else { pub mod b; } } }', 'src/a/b/mod.rs'],
  ['a child of #[path]', '#[path = "x/y.rs"] pub mod a;', 'src/x/b.rs', { 'src/x/y.rs': 'pub mod b;' }],
  ['a cycle of globs', 'pub mod a { pub use crate::c::*; } mod c { pub use crate::a::*; pub mod b; }', 'src/c/b.rs'],
])('a module is found through %s', async (_, root, file, more) => {
  const files = { 'src/lib.rs': `mod tax; mod user; ${root}`, [file]: 'use crate::tax::rate; pub fn f() {}', ...more };
  expect(await uses('src/user.rs', 'use crate::a::b::f;', files)).toEqual([`${file} f`]);
  expect(await uses(file, files[file], files)).toEqual(RATE);
});

test.each([
  ['a path', 'my-shop = { path = ".." }', 'my_shop', RATE],
  ['a new name', 'store = { path = "..", package = "my-shop" }', 'store', RATE],
  ['the workspace', 'up.workspace = true', 'up', RATE],
  ['a patch', 'my-shop = "1"', 'my_shop', RATE, '[patch.crates-io]\nmy-shop = { path = "." }'],
  ['a registry', 'my-shop = "1"', 'my_shop', []],
])('a dependency by %s', async (_, line, name, expected, more = '') => {
  const files = {
    'Cargo.toml': manifest('my-shop', `[workspace.dependencies]\nup = { path = ".", package = "my-shop" }\n${more}`),
    'app/Cargo.toml': manifest('app', `[target.'cfg(unix)'.dependencies]\n${line}`),
  };
  expect(await uses('app/src/main.rs', `use ${name}::tax::rate;`, files)).toEqual(expected);
});

test('in the 2015 edition, a use starts at the root', async () => {
  expect(await uses('src/user.rs', 'use tax::rate;', { 'Cargo.toml': '[package]\nname = "a"' })).toEqual(RATE);
  expect(await uses('src/user.rs', 'use tax::rate;')).toEqual([]);
});

test.each([
  ['src/user.rs', 'fn f() { sum!() }'],
  ['tests/a.rs', 'fn f() { my_shop::sum!() }'],
  ['tests/a.rs', '#[macro_use] extern crate my_shop;\nfn f() { sum!() }'],
])('%s calls a macro in `%s`', async (file, text) => {
  const files = { 'src/lib.rs': '#[macro_use] mod m; mod user;', 'src/m.rs': '#[macro_export] macro_rules! sum {}' };
  expect(await uses(file, text, files)).toContain('src/m.rs sum');
});

test('an attribute names a procedural macro, and no other', async () => {
  const files = {
    'Cargo.toml': manifest('a', '[dependencies]\nm = { path = "m" }'),
    'm/Cargo.toml': manifest('m'),
    'm/src/lib.rs': '#[proc_macro_derive(Shown)] pub fn shown() {}',
    'src/lib.rs': 'mod user; macro_rules! pin {}',
  };
  expect(await uses('src/user.rs', '#[derive(m::Shown)] struct S { #[pin] a: u8 }', files)).toEqual([
    'm/src/lib.rs Shown',
  ]);
});

test.each([
  ['[lib]\nname = "store"\npath = "src/all.rs"', 'tests/a.rs', 'use store::tax::rate;', RATE],
  ['[[bin]]\nname = "b"\npath = "src/run.rs"', 'src/run.rs', 'mod tax;', TAX],
  ['autotests = false\n[[test]]\nname = "a"', 'tests/a.rs', 'mod b;', ['tests/b.rs']],
  ['autotests = false\n[[test]]\nname = "a"', 'tests/c.rs', 'use crate::b::f;', ['tests/b.rs f']],
])('the manifest %j says where the crates are, for %s', async (tables, file, text, expected) => {
  const files = {
    'Cargo.toml': manifest('a', tables),
    'src/all.rs': 'pub mod tax;',
    'tests/a.rs': 'mod b; mod c;',
    'tests/b.rs': 'pub fn f() {}',
  };
  expect(await uses(file, text, files)).toEqual(expected);
});

test('a file that cannot be understood is named only if it may lead to a claimed one', () => {
  const check = (more) => brief(new Repo({ ...SHOP, ...more }).check({ agents: [agent('a', 'src/tax.rs')] }));
  expect(check({ 'tests/a.rs': 'fn f() { "' })).toEqual(['warning unreadable-file tests/a.rs']);
  expect(check({ 'tests/in/Cargo.toml': '[', 'tests/in/src/a.rs': '"', 'tests/a.rs': 'gen fn f() {}' })).toEqual([]);
});

test('a path may lead to a file that is yet to be made', async () => {
  const isNew = (path) => path === 'src/cart/new.rs';
  const links = await linksOf({ ...SHOP, 'tests/a.rs': 'use my_shop::cart::new::f;' }, 'tests/a.rs', isNew, isNew);
  expect(short(links)).toEqual(['src/cart/new.rs f']);
});

test('a test covers what it uses, and not the modules on the way', () => {
  const repo = new Repo({ ...SHOP, 'src/cart/tests.rs': 'use super::total;\nuse crate::tax::rate;' });
  const shared = (...files) => brief(repo.check({ agents: files.map((file, n) => agent(`a${n}`, file)) }));
  expect(shared('src/cart.rs', 'src/tax.rs')).toEqual(['warning shared-test a0,a1 src/cart/tests.rs']);
  expect(shared('src/lib.rs', 'src/tax.rs').filter((line) => line.includes('shared-test'))).toEqual([]);
});

test('a deletion breaks a use, and the finding shows its line', () => {
  const findings = new Repo({ ...SHOP, 'src/user.rs': '\ufeff// é🦀\r\n\r\nuse crate::tax::rate;\r\n' }).check({
    agents: [{ id: 'd', task: 'Remove it.', deletes: 'src/tax.rs' }, agent('u', 'src/user.rs')],
  });
  const { related } = findings.find(({ rule, agents }) => rule === 'broken-import' && agents.includes('u'));
  expect(related).toMatchObject([{ file: 'src/user.rs', line: 3, column: 17 }]);
});

test.each([
  ['total', 'use crate::*; fn f() { total() }', true],
  ['total', 'use crate::*; fn f(total: u8) -> u8 { total }', false],
  ['Cart.add', 'use crate::Cart; fn f(c: Cart) { c.add() }', true],
  ['Cart.add', 'use crate::Cart as C; fn f() { C::add }', true],
  ['Cart.add', 'use crate::Cart; fn f(add: u8) { "c.add()"; add }', false],
  ['Cart.add', 'fn f(c: Other) { c.add() }', false],
  ['Cart.size', 'use crate::Cart; fn f(Cart { size }: Cart) {}', true],
  ['Cart.size', 'use crate::Cart; impl Other { fn f(&self) { self.size; x.size() } }', false],
])('%s in `%s` is a reference: %s', async (name, text, expected) => {
  const imports = await openImports(memoryRepo({ ...SHOP, 'src/user.rs': text }), ['src/cart.rs']);
  expect((await imports.referencesTo('src/cart.rs', name)).includes('src/user.rs')).toBe(expected);
});

test('a file defines its items and their members', async () => {
  const { defines } = await openImports(memoryRepo(SHOP), ['src/cart.rs']);
  expect(defines('src/cart.rs').sort()).toEqual(['Cart', 'Cart.add', 'Cart.size', 'own', 'total']);
  expect(defines('src/tax.rs').sort()).toEqual(['Band', 'Band.High', 'Band.Low', 'rate']);
});

test('removed test cases are named', () => {
  const before = `#[cfg(test)] mod tests {
    #[test] #[ignore] fn a() {}
    #[tokio::test(flavor = "multi_thread")] async fn b() {}
    #[rstest] #[case(1)] fn c(#[case] n: u8) {}
    proptest! { #[test] fn d(n in 0..9) {} }
    mod inner { #[cfg_attr(unix, test)] fn e() {} }
    #[cfg(test)] fn helper() {}
    // #[test] fn old() {}
  }`;
  const repo = new Repo({ ...SHOP, 'src/user.rs': before }).start({ agents: [agent('u', 'src/user.rs')] });
  repo.writes('u', 'src/user.rs', '// #[test] fn a() {}\n');
  expect(repo.audit().find(({ rule }) => rule === 'removed-test').message).toMatch(/lost 5 test cases: “a”, “b”, “c”/);
});

test('links to a few targets are the links to all, less the others', async () => {
  const files = ['p', 'q', 'r'].flatMap((dir) =>
    ['src/lib', 'src/a', 'src/b', 'tests/t'].map((one) => `${dir}/${one}.rs`),
  );
  const path = fc.tuple(fc.constantFrom('crate', 'super', 'p', 'q', 'r', 'a'), fc.constantFrom('', '::a', '::b'));
  const line = fc.oneof(
    fc
      .tuple(path, fc.constantFrom('*', 'X', 'Y', 'X as Y'))
      .map(([from, name]) => `pub use ${from.join('')}::${name};`),
    fc.constantFrom(
      'pub mod a;',
      'pub mod b;',
      'pub struct X;',
      'fn f(_: X, _: Y) {}',
      '#[path = "../../r/src/a.rs"] mod c;',
    ),
  );
  const texts = fc.tuple(...files.map(() => fc.array(line, { maxLength: 5 })));
  const property = fc.asyncProperty(texts, fc.subarray(files, { maxLength: 3 }), async (lines, targets) => {
    const tree = {
      'p/Cargo.toml': manifest('p', '[dependencies]\nq = { path = "../q" }'),
      'q/Cargo.toml': manifest('q'),
      'r/Cargo.toml': manifest('r'),
      ...Object.fromEntries(files.map((file, n) => [file, lines[n].join('\n')])),
    };
    const isTarget = (file) => targets.includes(file);
    const few = (await openImports(memoryRepo(tree), files)).linksTo(isTarget);
    const all = (await openImports(memoryRepo(tree), files)).linksTo(() => true);
    for (const file of files) expect(few(file)).toEqual(all(file).filter(({ target }) => isTarget(target)));
  });
  await fc.assert(property, { seed: 18, numRuns: 200 });
});
