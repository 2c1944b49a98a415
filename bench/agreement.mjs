// Compares our test-to-source edges with the TypeScript compiler's.
// Usage: node bench/agreement.mjs <repository> [--list]
import { dirname } from 'node:path';
import { createGraph, openRepo } from '../dist/index.js';
import { compilerEdges } from '../test/support/compiler-oracle.js';

const repo = await openRepo(process.argv[2]);
const isCode = (file) => /\.[cm]?[jt]sx?$/.test(file);
const tests = repo.files.filter((file) => /\.(?:test|spec)\.[cm]?[jt]sx?$/.test(file) && !file.includes('fixtures/'));
const packages = repo.files
  .filter(
    (file) =>
      /^(?:packages|e2e|eslint|codemods)\/(?:[^/]+\/){1,2}package\.json$/.test(file) && !/\/(?:test|src)\//.test(file),
  )
  .map(dirname);

// The compiler knows nothing of components, styles and other assets, so only code is compared.
const theirs = new Set([...compilerEdges(repo.root, tests, repo.files, packages)].filter(isCode));
const focus = createGraph(repo).focusOn(isCode);
const ours = new Set(
  tests.flatMap((test) =>
    focus.linksFrom(test).flatMap(({ target, typeOnly }) => (typeOnly ? [] : `${test} -> ${target}`)),
  ),
);

const missed = [...theirs].filter((edge) => !ours.has(edge));
const extra = [...ours].filter((edge) => !theirs.has(edge));
const percent = (wrong, all) => `${(100 * (1 - wrong.length / all.size)).toFixed(2)}%`;
console.log(
  `${tests.length} tests: we find ${percent(missed, theirs)} of the compiler's ${theirs.size} edges; it confirms ${percent(extra, ours)} of our ${ours.size}`,
);
if (process.argv.includes('--list'))
  console.log([...missed.map((edge) => `missed ${edge}`), ...extra.map((edge) => `extra  ${edge}`)].join('\n'));
