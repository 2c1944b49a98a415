// Times `check` beside the tools that find the tests of some source files.
// Usage: node bench/check.mjs <repository> [seed] [--cruiser]
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { alternate, BIN, cli, git, peakMemory, peers, report, scratch, seeded, shuffled } from './support.mjs';

const [path, seed = '1'] = process.argv.slice(2).filter((arg) => !arg.startsWith('--'));
const cwd = resolve(path);
const files = git(cwd, 'ls-files', '-z').split('\0').slice(0, -1);
const isSource = (file) =>
  /^(?:src|lib|packages)\/.*\.[jt]sx?$/.test(file) && !/test|spec|fixture|\.d\.ts|config/.test(file);
const sources = shuffled(files.filter(isSource), seeded(Number(seed))).slice(0, 40);

const agents = Array.from({ length: 7 }, (_, n) => ({
  id: `fix-${n}`,
  task: 'Fix the error handling.',
  owns: sources.filter((_, i) => i % 7 === n),
}));
agents.push({
  id: 'sweep',
  task: 'Replace the word in every page.',
  owns: ['**/*.md'],
  find: 'whitelist',
  replace: 'allowlist',
});
const manifest = join(scratch, 'dispatch.json');
writeFileSync(manifest, JSON.stringify({ agents }, null, 2));

const modules = peers('rev-dep', 'jest');
const jestConfig = {
  rootDir: cwd,
  cacheDirectory: join(scratch, 'jest'),
  transform: {},
  modulePathIgnorePatterns: ['package\\.json$'],
  testRegex: '\\.(test|spec)\\.[jt]sx?$',
};
const node = process.execPath;
const library = `import { check, openRepo, readManifest } from '${new URL('../dist/index.js', import.meta.url)}';
  const repo = openRepo();
  await check(await readManifest({ file: 'dispatch.json', content: ${JSON.stringify(JSON.stringify({ agents }))} }), await repo);`;
const medians = alternate({
  'lint-briefs check': { cwd, command: [node, BIN, 'check', manifest] },
  'the library, imported and called': { cwd, accept: [0], command: [node, '--input-type=module', '-e', library] },
  'rev-dep imported-by (one file)': {
    cwd,
    command: [
      join(modules, `@rev-dep/${process.platform}-${process.arch}/bin/rev-dep`),
      'imported-by',
      '-f',
      sources[0],
      '--follow-monorepo-packages',
    ],
  },
  'jest --findRelatedTests (cold)': {
    cwd,
    rounds: 5,
    command: [
      node,
      join(modules, 'jest/bin/jest.js'),
      '--config',
      JSON.stringify(jestConfig),
      '--no-cache',
      '--no-watchman',
      '--listTests',
      '--findRelatedTests',
      ...sources,
    ],
  },
  ...(process.argv.includes('--cruiser') && {
    'dependency-cruiser --reaches': {
      cwd,
      rounds: 1,
      command: [
        node,
        join(modules, '.bin/depcruise'),
        '--no-config',
        '--output-type',
        'text',
        '--reaches',
        sources[0],
        sources[0].split('/')[0],
      ],
    },
  }),
  'node -e 0': { cwd, command: [node, '-e', '0'] },
});
report(`${files.length} files, seed ${seed}`, medians, 'lint-briefs check');
const tests = JSON.parse(cli(cwd, 'plan', manifest, '--format', 'json').stdout).agents.flatMap((agent) => agent.tests);
console.log(`  peak memory ${peakMemory(cwd, 'check', manifest)} MiB; ${tests.length} tests handed out`);
