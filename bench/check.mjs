// Times `check` beside the tools that find the tests or the importers of source files.
// Usage: node bench/check.mjs <repository> [seed]. `ruff` and `go` are taken from PATH.
import { rmSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { alternate, BIN, cli, git, peakMemory, peers, report, scratch, seeded, shuffled } from './support.mjs';

const [path, seed = '1'] = process.argv.slice(2);
const [cwd, node] = [resolve(path), process.execPath];
const files = git(cwd, 'ls-files', '-z').split('\0').slice(0, -1);

function scriptPeers(sources) {
  const modules = peers('rev-dep', 'jest');
  const revDep = join(modules, `@rev-dep/${process.platform}-${process.arch}/bin/rev-dep`);
  const config = JSON.stringify({
    rootDir: cwd,
    cacheDirectory: join(scratch, 'jest'),
    transform: {},
    modulePathIgnorePatterns: ['package\\.json$'],
    testRegex: '\\.(test|spec)\\.[jt]sx?$',
  });
  const jest = ['--config', config, '--no-cache', '--no-watchman', '--listTests', '--findRelatedTests', ...sources];
  return {
    'rev-dep imported-by (one file)': {
      command: [revDep, 'imported-by', '-f', sources[0], '--follow-monorepo-packages'],
    },
    'jest --findRelatedTests (cold)': { rounds: 5, command: [node, join(modules, 'jest/bin/jest.js'), ...jest] },
  };
}

const OFFLINE = ['env', 'GOPROXY=off', 'GOTOOLCHAIN=local'];
const LANGUAGES = [
  { source: /^(?:src|lib|packages)\/.*\.[jt]sx?$/, peers: scriptPeers },
  { source: /\.py$/, peers: () => ({ 'ruff analyze graph': { accept: [0], command: ['ruff', 'analyze', 'graph'] } }) },
  {
    source: /\.go$/,
    peers: () => ({
      'go list -deps -test': { accept: [0], command: [...OFFLINE, 'go', 'list', '-deps', '-test', './...'] },
    }),
  },
  { source: /\.rs$/ },
  { source: /\.java$/ },
];
const candidates = files.filter((file) => !/[tT]est|spec|fixture|\.d\.ts|config|^vendor\//.test(file));
const [language] = LANGUAGES.map((one) => ({ ...one, all: candidates.filter((file) => one.source.test(file)) })).sort(
  (a, b) => b.all.length - a.all.length,
);
const sources = shuffled(language.all, seeded(Number(seed))).slice(0, 40);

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

const library = `import { check, openRepo, readManifest } from '${new URL('../dist/index.js', import.meta.url)}';
  const repo = openRepo();
  await check(await readManifest({ file: 'dispatch.json', content: ${JSON.stringify(JSON.stringify({ agents }))} }), await repo);`;
const notes = join(git(cwd, 'rev-parse', '--absolute-git-dir').trim(), 'lint-briefs/notes');
const forget = (file = '') => rmSync(join(notes, file), { recursive: true, force: true });
const command = [node, BIN, 'check', manifest];
const cases = {
  'check, cold': { before: forget, command },
  'check, with only the facts of each file': { before: () => forget('answers.json'), command },
  'check, warm': { command },
  'the library, warm': { accept: [0], command: [node, '--input-type=module', '-e', library] },
  ...language.peers?.(sources),
  'node -e 0': { command: [node, '-e', '0'] },
};
const medians = alternate(Object.fromEntries(Object.entries(cases).map(([name, one]) => [name, { cwd, ...one }])));
report(`${files.length} files, ${extname(sources[0])}, seed ${seed}`, medians, 'check, warm');
const tests = JSON.parse(cli(cwd, 'plan', manifest, '--format', 'json').stdout).agents.flatMap((agent) => agent.tests);
forget();
console.log(`  peak memory ${peakMemory(cwd, 'check', manifest)} MiB, cold; ${tests.length} tests handed out`);
