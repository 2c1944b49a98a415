// biome-ignore-all lint/suspicious/noTemplateCurlyInString: `${configDir}` is tsconfig's own.
import { mkdirSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { ts } from 'ts-morph';
import { describe, expect, test } from 'vitest';
import { createGraph, memoryRepo, openRepo } from '../../dist/index.js';
import { Repo } from '../support/repo.js';

const empty = (...files) => Object.fromEntries(files.map((file) => [file, '']));
const solution = (...paths) => ({ files: [], references: paths.map((path) => ({ path })) });
const inMemory = (files) =>
  memoryRepo(
    Object.fromEntries(Object.entries(files).map(([file, content]) => [file, content && JSON.stringify(content)])),
  );

/** The compiler's answer, with the options of the first project that compiles `from`, else of the root config. */
function compilerResolves(repo, specifier, from) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const configs = new Set([repo.path('tsconfig.json')]);
  const projects = [];
  for (const file of configs) {
    projects.push(ts.getParsedCommandLineOfConfigFile(file, {}, host));
    for (const reference of projects.at(-1).projectReferences ?? [])
      configs.add(ts.resolveProjectReferencePath(reference));
  }
  const { options } = projects.find(({ fileNames }) => fileNames.includes(repo.path(from))) ?? projects[0];
  const bundler = { ...options, module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const { resolvedModule } = ts.resolveModuleName(specifier, repo.path(from), bundler, ts.sys);
  return resolvedModule && relative(repo.dir, resolvedModule.resolvedFileName);
}

/** Each row is an importing file, a specifier, and where both we and the compiler must find it. */
async function expectTargets(repo, rows) {
  const { resolve } = createGraph(await openRepo(repo.dir));
  const answers = (find) => rows.map(([from, specifier]) => [from, specifier, find(specifier, from)]);
  expect(answers((specifier, from) => compilerResolves(repo, specifier, from))).toEqual(rows);
  expect(answers(resolve)).toEqual(rows);
}

describe('rootDirs', () => {
  test('a relative import is looked for in every root', () =>
    expectTargets(
      new Repo({
        'tsconfig.json': { extends: './configs/base.json' },
        'configs/base.json': { compilerOptions: { rootDirs: ['../src', '../src/de', '${configDir}/gen', '../more'] } },
        ...empty('src/ui/a.ts', 'src/ui/both.ts', 'src/de/text.ts', 'srcs/a.ts', 'gen/top.ts', 'more/ui/made.ts'),
        ...empty('gen/ui/made.ts', 'gen/ui/both.ts', 'gen/ui/kit/index.ts', 'gen/de/top.ts'),
      }),
      [
        ['src/ui/a.ts', './made', 'gen/ui/made.ts'],
        ['src/ui/a.ts', './made.js', 'gen/ui/made.ts'],
        ['src/ui/a.ts', './kit/', 'gen/ui/kit/index.ts'],
        ['src/ui/a.ts', './both', 'src/ui/both.ts'],
        ['gen/ui/made.ts', './a', 'src/ui/a.ts'],
        ['src/de/text.ts', './top', 'gen/top.ts'],
        ['srcs/a.ts', './top', undefined],
        ['srcs/a.ts', '../src/top', 'gen/top.ts'],
        ['src/ui/a.ts', 'top', undefined],
      ],
    ));

  test('a file that exists in another root comes before a planned one', () => {
    const files = { 'tsconfig.json': { compilerOptions: { rootDirs: ['.', 'gen'] } }, 'gen/src/old.ts': '' };
    const { resolve } = createGraph(inMemory(files), (path) => ['src/old.ts', 'gen/src/new.ts'].includes(path));
    expect([resolve('./old', 'src/a.ts'), resolve('./new', 'src/a.ts')]).toEqual(['gen/src/old.ts', 'gen/src/new.ts']);
  });
});

test('customConditions are those of the importing file, for `exports` and `#imports`', () => {
  const repo = new Repo({
    '.gitignore': 'node_modules',
    'package.json': { workspaces: ['lib'], imports: { '#env': { edge: './edge.ts', default: './plain.ts' } } },
    'tsconfig.json': solution('./a', './b'),
    'base.json': { compilerOptions: { customConditions: ['edge'] } },
    'a/tsconfig.json': { extends: '../base.json' },
    'b/tsconfig.json': { extends: '../base.json', compilerOptions: { customConditions: null } },
    'lib/package.json': {
      name: 'lib',
      exports: {
        '.': { edge: './edge.ts', import: './plain.ts' },
        './late': { import: './plain.ts', edge: './edge.ts' },
      },
    },
    ...empty('a/x.ts', 'b/x.ts', 'edge.ts', 'plain.ts', 'lib/edge.ts', 'lib/plain.ts'),
  });
  mkdirSync(repo.path('node_modules'));
  symlinkSync(repo.path('lib'), repo.path('node_modules/lib'));
  return expectTargets(repo, [
    ['a/x.ts', 'lib', 'lib/edge.ts'],
    ['b/x.ts', 'lib', 'lib/plain.ts'],
    ['a/x.ts', 'lib/late', 'lib/plain.ts'],
    ['a/x.ts', '#env', 'edge.ts'],
    ['b/x.ts', '#env', 'plain.ts'],
  ]);
});

describe('references', () => {
  const aliased = (target, more) => ({ compilerOptions: { paths: { it: [target] }, ...more } });
  const FILES = ['src/a.ts', 'src/a.test.ts', 'src/b.js', 'src/.c.ts', 'src/deep/d.ts', 'srcs/e.ts', 'configs/f.ts'];

  test.each([
    [{ include: ['../src'] }, ['src/a.ts', 'src/a.test.ts', 'src/deep/d.ts']],
    [{ include: ['../src/**/*'], exclude: ['../**/*.test.ts', '../src/de?p'] }, ['src/a.ts']],
    [{ include: ['../src/*'] }, ['src/a.ts', 'src/a.test.ts']],
    [{ include: ['../*/deep', '../src/.*.ts'] }, ['src/.c.ts', 'src/deep/d.ts']],
    [{ include: ['../src/*.js'], ...aliased('../it.ts', { allowJs: true }) }, ['src/b.js']],
    [{ include: ['../src'], ...aliased('../it.ts', { outDir: '../src/deep' }) }, ['src/a.ts', 'src/a.test.ts']],
    [{ files: ['../src/a.ts'], exclude: ['../src'] }, ['src/a.ts']],
    [{ extends: '../base.json' }, ['srcs/e.ts', 'configs/f.ts']],
    [{}, ['configs/f.ts']],
  ])('the `paths` of a project with %j apply to %j alone', (config, compiled) =>
    expectTargets(
      new Repo({
        'tsconfig.json': solution('./configs/tsconfig.app.json'),
        'base.json': { include: ['srcs', '${configDir}/*.ts'] },
        'configs/tsconfig.app.json': { ...aliased('../it.ts'), ...config },
        ...empty('it.ts', ...FILES),
      }),
      FILES.map((file) => [file, 'it', compiled.includes(file) ? 'it.ts' : undefined]),
    ),
  );

  test('files of one directory follow their own projects, through nested and circular references', () =>
    expectTargets(
      new Repo({
        'tsconfig.json': solution('./tsconfig.app.json', './configs'),
        'tsconfig.app.json': { ...aliased('./real.ts'), include: ['src'], exclude: ['**/*.test.ts'] },
        'configs/tsconfig.json': solution('..', './test.json'),
        'configs/test.json': {
          ...aliased('../fake.ts', { rootDirs: ['../src', '../mocks'] }),
          include: ['../src/**/*.test.ts'],
        },
        ...empty('src/a.ts', 'src/a.test.ts', 'tools/x.ts', 'real.ts', 'fake.ts', 'mocks/m.ts'),
      }),
      [
        ['src/a.ts', 'it', 'real.ts'],
        ['src/a.test.ts', 'it', 'fake.ts'],
        ['tools/x.ts', 'it', undefined],
        ['src/a.test.ts', './m', 'mocks/m.ts'],
        ['src/a.ts', './m', undefined],
      ],
    ));

  test('a file that the nearest config leaves out is looked for from the one above', () =>
    expectTargets(
      new Repo({
        'tsconfig.json': solution('./app', './configs/test.json'),
        'app/tsconfig.json': { ...aliased('../real.ts'), include: ['src'] },
        'configs/test.json': { ...aliased('../fake.ts'), include: ['../*/test'] },
        ...empty('app/src/a.ts', 'app/test/a.ts', 'real.ts', 'fake.ts'),
      }),
      [
        ['app/src/a.ts', 'it', 'real.ts'],
        ['app/test/a.ts', 'it', 'fake.ts'],
      ],
    ));
});

test.each([
  { references: [null, 1, { path: 'missing' }], include: 'src', files: [null], exclude: {} },
  { compilerOptions: { rootDirs: 'src', customConditions: 'edge', paths: 1, baseUrl: [] } },
  { compilerOptions: null, extends: './tsconfig.json' },
])('the malformed config %j hides no import', (config) => {
  const { resolve } = createGraph(inMemory({ 'app/tsconfig.json': config, 'app/b.ts': '' }));
  expect([resolve('./b', 'app/a.ts'), resolve('it', 'app/a.ts')]).toEqual(['app/b.ts', undefined]);
});
