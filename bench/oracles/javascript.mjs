// The TypeScript compiler's edges from tests to sources.
import { dirname } from 'node:path';
import { compilerEdges } from '../../test/support/compiler-oracle.js';

// The compiler knows nothing of components, styles and other assets, so only code is compared.
const isTarget = (file) => /\.[cm]?[jt]sx?$/.test(file);

export function oracle(repo) {
  const files = repo.files.filter((file) => /\.(?:test|spec)\.[cm]?[jt]sx?$/.test(file) && !file.includes('fixtures/'));
  const packages = repo.files
    .filter(
      (file) =>
        /^(?:packages|e2e|eslint|codemods)\/(?:[^/]+\/){1,2}package\.json$/.test(file) &&
        !/\/(?:test|src)\//.test(file),
    )
    .map(dirname);
  const edges = [...compilerEdges(repo.root, files, repo.files, packages)].filter(isTarget);
  return { files, edges, isTarget, counts: ({ typeOnly }) => !typeOnly };
}
