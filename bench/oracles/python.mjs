// The import statements that `ruff analyze graph` resolves, between `.py` files. Needs `ruff` on PATH.
// Ruff follows no names, so only those of our links count whose target an import statement spells.
// With PYTHON_ORACLE=ast, all links are compared instead with those of python-names.py, which needs `python3`.
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';

const isTarget = (file) => file.endsWith('.py');
const run = (program, args, options) =>
  JSON.parse(execFileSync(program, args, { encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe', ...options }));

/** Ruff must be told where imports start: in each project, and in its `src`. */
function rootsOf(repo) {
  const projects = repo.files.filter((file) => /(?:^|\/)(?:pyproject\.toml|setup\.py)$/.test(file)).map(dirname);
  return [...new Set(['.', ...projects])].flatMap((dir) => [dir, join(dir, 'src')]);
}

/** It also drops the relative imports in a package's directory that has no `__init__.py`, unless told of it. */
function namespacesOf(repo) {
  const isPackage = (dir) => dir !== '.' && repo.kind(`${dir}/__init__.py`);
  const dirs = new Set(repo.files.filter(isTarget).map(dirname));
  return [...dirs].filter((dir) => !isPackage(dir) && isPackage(dirname(dir)));
}

export function oracle(repo) {
  const roots = rootsOf(repo);
  const settings = Object.entries({ src: roots, 'namespace-packages': namespacesOf(repo) }).map(
    ([key, value]) => `--config=${key} = ${JSON.stringify(value)}`,
  );
  const byNames = process.env.PYTHON_ORACLE === 'ast';
  const graph = byNames
    ? run('python3', [join(import.meta.dirname, 'python-names.py')], {
        cwd: repo.root,
        input: JSON.stringify({ roots, files: repo.files.filter(isTarget) }),
      })
    : run('ruff', ['analyze', 'graph', '--isolated', ...settings], { cwd: repo.root });
  const files = Object.keys(graph).filter((file) => isTarget(file) && repo.kind(file));
  const edges = files.flatMap((file) =>
    graph[file].filter((target) => isTarget(target) && target !== file).map((target) => `${file} -> ${target}`),
  );
  return { files, edges, isTarget, counts: ({ direct }) => byNames || direct };
}
