import { expect, test } from 'vitest';
import { analyseCommand, memoryRepo } from '../../dist/index.js';
import { agent, brief, Repo } from '../support/repo.js';

const manifest = (name, more) => JSON.stringify({ name, scripts: { clean: 'rm out.txt' }, ...more });
const PACKAGES = {
  'package.json': manifest('root'),
  'apps/web/package.json': manifest('@x/web'),
  'libs/old/package.json': manifest('@x/old'),
  'libs/ui/package.json': manifest('@x/ui'),
};
const ALL = ['apps/web', 'libs/old', 'libs/ui'];
const pnpm = (text) => ({ 'pnpm-workspace.yaml': text });

/** The directories in which the script runs. */
const cleaned = (command, view) =>
  analyseCommand(command, { view }).flatMap(({ kind, cwd }) => (kind === 'write' ? cwd.slice('/repo/'.length) : []));

test.each(['pnpm -r clean', 'turbo run clean', 'lerna run clean'])(
  'with no workspace declared, `%s` runs in every nested package',
  (command) => expect(cleaned(command, memoryRepo(PACKAGES))).toEqual(ALL),
);

test.each([
  ['a list in package.json', { 'package.json': manifest('root', { workspaces: ['apps/*'] }) }, ['apps/web']],
  ['Yarn’s object', { 'package.json': manifest('root', { workspaces: { packages: ['./libs/ui/'] } }) }, ['libs/ui']],
  ['an exclusion', pnpm("packages:\n  - libs/* # shared\n  - '!libs/old'\n"), ['libs/ui']],
  ['a flow mapping', pnpm('\ufeff{ packages: [apps/*] }'), ['apps/web']],
  ['an alias', pnpm('ours: &ours\n- apps/*\npackages: *ours\n'), ['apps/web']],
  ['every directory', pnpm("packages: ['.', '**']"), ALL],
  ['entries that are no patterns', pnpm('packages: [{ toString: 1 }, [libs/*], apps/*]'), ['apps/web']],
  ['settings alone', pnpm('catalog:\n  react: ^19\n'), ALL],
  ['an empty file', pnpm(''), ALL],
  ['a file that does not parse', pnpm('packages: [apps/*'), ALL],
])('the members of a workspace, given %s', (_, files, members) =>
  expect(cleaned('pnpm -r clean', memoryRepo({ ...PACKAGES, ...files }))).toEqual(members),
);

test('a workspace in a directory holds only what is below it', () => {
  const view = memoryRepo({
    ...PACKAGES,
    'lib/pnpm-workspace.yaml': "packages: ['**']",
    'lib/a/package.json': manifest('a'),
  });
  expect(cleaned('cd lib && pnpm -r clean', view)).toEqual(['lib/a']);
});

test('a filter picks members by name or directory', () => {
  const view = memoryRepo({ ...PACKAGES, ...pnpm('packages: [apps/*, libs/*]') });
  expect(cleaned('pnpm --filter @x/ui --filter ./apps/* clean', view)).toEqual(['apps/web', 'libs/ui']);
});

test('the script of one package is found without listing the tree or reading the workspace', () => {
  const repo = memoryRepo({ ...PACKAGES, ...pnpm('packages: [apps/*]') });
  const asked = [];
  const noted = (ask) => (path) => asked.push(path) && ask(path);
  const view = { ...repo, filesUnder: noted(repo.filesUnder), read: noted(repo.read) };
  expect(cleaned('cd apps/web/src && npm run clean', view)).toEqual(['apps/web']);
  expect(asked).toEqual(['apps/web/package.json']);
});

test('the guard reads pnpm-workspace.yaml', () => {
  const repo = new Repo({
    'pnpm-workspace.yaml': 'packages: [apps/*]',
    'apps/web/package.json': { scripts: { wipe: 'git stash', tidy: 'true' } },
    'other/package.json': { scripts: { tidy: 'git stash' } },
  }).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
  const reply = (command) =>
    repo.cli('guard', { input: JSON.stringify(repo.payload('a', 'Bash', { command })) }).stdout;
  expect([reply('pnpm -r wipe'), reply('pnpm -r tidy')]).toEqual([expect.stringContaining('"deny"'), '']);
});

test.each([
  ['packages:\n  - libs/*\n', 'error shared-test a,b flow.test.ts'],
  ['packages:\n  - libs/*\ncatalog: [\n', 'warning unreadable-file pnpm-workspace.yaml'],
])('imports are followed through the workspace %j, or it is reported', (text, finding) => {
  const repo = new Repo({
    ...pnpm(text),
    'libs/ui/package.json': { name: '@x/ui', main: 'a.ts' },
    'libs/ui/a.ts': '',
    'b.ts': '',
    'flow.test.ts': "import '@x/ui';\nimport './b';",
  });
  expect(brief(repo.check({ agents: [agent('a', 'libs/ui/a.ts'), agent('b', 'b.ts')] }))).toEqual([finding]);
});
