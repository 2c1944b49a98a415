import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';

const creating = (id, path, more) => agent(id, path, { task: 'Create it.', ...more });
const overlaps = (files, agents, more) =>
  new Repo(files)
    .check({ agents, ...more })
    .filter(({ rule }) => rule === 'write-overlap')
    .flatMap(({ paths }) => paths);

const RUST = {
  'Cargo.toml': '[package]\nname = "shop"\n',
  'src/lib.rs': 'pub mod cart;\nmod later;\n',
  'src/cart.rs': '',
};
const XCODE = (entry) => ({ 'Shop.xcodeproj/project.pbxproj': entry, 'Shop/Cart.swift': '' });
const MSBUILD = (item) => ({
  'app/App.csproj': `<Project><ItemGroup>${item}</ItemGroup></Project>`,
  'app/Pay/Cart.cs': '',
});
const CMAKE = (text) => ({ 'CMakeLists.txt': text, 'src/cart.c': '' });

test.each([
  ['a crate’s root', RUST, ['src/a.rs', 'src/b/mod.rs'], 'src/lib.rs'],
  ['a parent beside its folder', RUST, ['src/cart/a.rs', 'src/cart/b.rs'], 'src/cart.rs'],
  ['new folders', RUST, ['src/a/**', 'src/b/'], 'src/lib.rs'],
  ['new folders without modules', RUST, ['src/a/*.sql', 'src/bin/']],
  ['a mod.rs', { ...RUST, 'src/pay/mod.rs': '' }, ['src/pay/a.rs', 'src/pay/b.rs'], 'src/pay/mod.rs'],
  ['a module that is declared already', RUST, ['src/a.rs', 'src/later.rs']],
  ['integration tests', RUST, ['tests/a.rs', 'tests/b.rs']],
  ['binaries', { ...RUST, 'src/bin/main.rs': '' }, ['src/bin/a.rs', 'src/bin/b.rs']],
  [
    'an Xcode project',
    XCODE('{ path = Cart.swift; }'),
    ['Shop/A.swift', 'Shop/New/B.swift'],
    'Shop.xcodeproj/project.pbxproj',
  ],
  ['an Xcode project that follows its folder', XCODE('{ path = Shop; }'), ['Shop/A.swift', 'Shop/B.swift']],
  [
    'an older MSBuild project',
    MSBUILD('<Compile Include="Pay\\Cart.cs" />'),
    ['app/Pay/A.cs', 'app/Pay/B.cs'],
    'app/App.csproj',
  ],
  ['an SDK project', MSBUILD('<Compile Update="Pay\\Cart.cs" />'), ['app/Pay/A.cs', 'app/Pay/B.cs']],
  ['a CMake list', CMAKE('add_library(shop\r\n  src/cart.c)'), ['src/a.c', 'src/b.c'], 'CMakeLists.txt'],
  ['a CMake glob', CMAKE('# such as cart.c\nfile(GLOB all src/*.c)'), ['src/a.c', 'src/b.c']],
])('two new files and %s', (_, files, [a, b], list) => {
  expect(overlaps(files, [creating('a', a), creating('b', b)])).toEqual(list ? [list] : []);
});

test('a deleted file leaves its list too', () => {
  const dropping = { id: 'a', task: 'Remove it.', deletes: 'src/cart.c' };
  expect(overlaps(CMAKE('add_library(shop src/cart.c)'), [dropping, creating('b', 'src/b.c')])).toEqual([
    'CMakeLists.txt',
  ]);
});

test('a list is no collision if it is shared, or somebody else edits it afterwards', () => {
  const pair = (more) => [creating('a', 'src/a.rs', more), creating('b', 'src/b.rs', more)];
  expect(overlaps(RUST, pair({ shares: 'src/lib.rs' }))).toEqual([]);
  expect(overlaps(RUST, pair(), { dispatcher: { afterwards: ['src/lib.rs'] } })).toEqual([]);
  expect(overlaps(RUST, [...pair(), agent('wire', 'src/lib.rs', { after: ['a', 'b'] })])).toEqual([]);
});

test('a grant brings the list, a release takes it away, and the brief says what it is for', () => {
  const repo = new Repo({ ...RUST, 'a.txt': '', 'b.txt': '' });
  repo.start({ agents: [agent('a', 'a.txt'), agent('b', 'b.txt')] });
  expect(repo.must('run', 'grant', 'a', 'src/a.rs').stdout).toContain('it gets `src/lib.rs`');
  expect(repo.must('run', 'brief', 'a').stdout).toContain('`src/lib.rs` (for the entries');
  expect(repo.cli('run', 'grant', 'b', 'src/b.rs').stdout).toMatch(/Not granted.*src\/lib\.rs/);
  repo.must('run', 'release', 'a', 'src/a.rs');
  repo.must('run', 'grant', 'b', 'src/b.rs');
});
