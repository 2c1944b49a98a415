import { type PathConditionsMap, resolveExports, resolveImports } from 'resolve-pkg-maps';
import { memoize } from '../../base/collections.ts';
import { below, child, dirOf, isWithin, nameOf } from '../../base/paths.ts';
import { findPackages, type Package, type ReportFault } from '../../repo/packages.ts';
import type { Repo } from '../../repo/repo.ts';
import { aliasTargets, CONFIG_NAMES, findProjects, optionDir } from './tsconfig.ts';

/** The repository file that a specifier in a file leads to. */
export type Resolve = (specifier: string, from: string) => string | undefined;

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts', '.vue', '.svelte', '.json'];
const SOURCE_OF: Record<string, string[]> = {
  '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
  '.jsx': ['.tsx', '.jsx', '.ts'],
  '.mjs': ['.mts', '.mjs', '.d.mts'],
  '.cjs': ['.cts', '.cjs', '.d.cts'],
};
const CONDITIONS = [
  ['source', 'node', 'import'],
  ['development', 'import'],
  ['node', 'require'],
  ['types', 'import'],
  ['browser', 'module', 'svelte', 'solid', 'import'],
];
const SCOPE_FILES = ['package.json', ...CONFIG_NAMES];
const OUTPUT_DIR = /^(?:dist|build|out|lib|esm?|cjs|umd)(?:[-_.][\w-]+)?$/;
const BUILT_EXTENSION = /(?:\.(?:d|esm?|cjs|umd|min|modern|development|production))*\.[cm]?[jt]sx?$/;

function join(dir: string, path: string): string {
  const segments = dir ? dir.split('/') : [];
  for (const segment of path.split('/')) {
    if (segment === '..' && segments.length && segments.at(-1) !== '..') segments.pop();
    else if (segment && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

function firstFound<Item>(items: readonly Item[], find: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The file that a path stands for once extensions, `.js` for `.ts` and index files are allowed for. */
function probe(path: string, exists: (file: string) => boolean, directory = false): string | undefined {
  const extension = path.slice(path.lastIndexOf('.'));
  const stem = path.slice(0, -extension.length);
  const withEnding = (start: string, endings: string[]): string | undefined => {
    const ending = endings.find((candidate) => exists(start + candidate));
    return ending === undefined ? undefined : start + ending;
  };
  const exact = (): string | undefined => {
    if (Object.hasOwn(SOURCE_OF, extension)) return withEnding(stem, SOURCE_OF[extension] as string[]);
    return nameOf(path).includes('.') && exists(path) ? path : undefined;
  };
  return (
    (directory ? undefined : (exact() ?? withEnding(path, EXTENSIONS))) ?? withEnding(child(path, 'index'), EXTENSIONS)
  );
}

function splitBare(specifier: string): [name: string, subpath: string] {
  const cut = specifier.indexOf('/', specifier.startsWith('@') ? specifier.indexOf('/') + 1 : 0);
  return cut < 0 ? [specifier, ''] : [specifier.slice(0, cut), specifier.slice(cut + 1)];
}

/** Resolves over the git file list, so it needs no `node_modules` and no build. `planned` tells files about to be created. */
export function createResolver(repo: Repo, planned: (path: string) => boolean, fault: ReportFault): Resolve {
  const packages = findPackages(repo, fault);
  const projectsOf = findProjects(repo, {
    fault,
    join,
    inPackage(specifier, dir) {
      const [name, subpath] = splitBare(specifier);
      const found = packages.named(name, dir);
      if (!found) return undefined;
      return (
        mapped(found, resolveExports, found.json.exports, subpath, (to) => join(found.dir, to)) ??
        child(found.dir, subpath)
      );
    },
  });
  const files = new Set(repo.files);
  const exists = (path: string): boolean => files.has(path);
  const links = new Set(repo.links);

  /** The source of a file in a package's output directory. */
  function sourceOf(path: string): string | undefined {
    const owner = packages.enclosing(dirOf(path));
    if (!owner) return undefined;
    const stem = path.replace(BUILT_EXTENSION, '');
    const declared = firstFound(projectsOf(owner.dir), (project) => {
      const outDir = optionDir(project, project.outDir, join);
      if (!outDir || outDir === owner.dir || !isWithin(outDir, stem)) return undefined;
      return probe(
        child(optionDir(project, project.rootDir, join) ?? child(project.dir, 'src'), below(outDir, stem)),
        exists,
      );
    });
    const segments = below(owner.dir, stem).split('/');
    if (declared || !OUTPUT_DIR.test(segments[0] as string)) return declared;
    // `dist/esm/a` may come from `src/esm/a` or `src/a`.
    const tails = [1, 2, 3].filter((n) => n === 1 || n < segments.length).map((n) => segments.slice(n).join('/'));
    return firstFound(tails, (tail) =>
      firstFound(['src', 'source', 'lib', ''], (dir) => probe(child(child(owner.dir, dir), tail), exists)),
    );
  }

  const fileAt = memoize((request: string): string | undefined => {
    const path = request.replace(/\/$/, '');
    const directory = request.endsWith('/');
    const built = /(?:^|\/)dist\//.test(path) ? sourceOf(path) : undefined;
    const owner = files.has(child(path, 'package.json')) ? packages.enclosing(path) : undefined;
    return built ?? probe(path, exists, directory) ?? (owner && entryOf(owner)) ?? sourceOf(path);
  });

  function entryOf({ dir, json }: Package): string | undefined {
    const declared = [json.source, json.module, json.main, json.types].filter((path) => typeof path === 'string');
    const entries = declared.map((path) => join(dir, path)).filter((path) => path !== dir && isWithin(dir, path));
    return firstFound(entries, fileAt) ?? firstFound([child(dir, 'src'), dir], (path) => probe(path, exists, true));
  }

  function mapped(
    owner: Package,
    resolveMap: typeof resolveImports,
    map: unknown,
    request: string,
    find: (target: string, owner: Package) => string | undefined,
  ): string | undefined {
    if (!map) return undefined;
    return firstFound(CONDITIONS, (conditions) => {
      try {
        return firstFound(resolveMap(map as PathConditionsMap, request, conditions), (target) => find(target, owner));
      } catch {
        // The map has no such entry under these conditions.
        return undefined;
      }
    });
  }

  const inPackage = memoize((owner: Package) =>
    memoize((subpath: string): string | undefined => {
      const exported = mapped(owner, resolveExports, owner.json.exports, subpath, (target) =>
        fileAt(join(owner.dir, target)),
      );
      if (exported || !subpath) return exported ?? entryOf(owner);
      return fileAt(join(owner.dir, subpath)) ?? fileAt(join(child(owner.dir, 'src'), subpath));
    }),
  );

  function bare(specifier: string, dir: string): string | undefined {
    const [name, subpath] = splitBare(specifier);
    const owner = packages.named(name, dir);
    return owner && inPackage(owner)(subpath);
  }

  function nonRelative(specifier: string, dir: string): string | undefined {
    const future: string[] = [];
    const aliased = firstFound(projectsOf(dir), (project) => {
      const { targets, prefix } = aliasTargets(project, specifier, join);
      // Under a catch-all alias, every npm package would look like a file to come.
      if (prefix) future.push(...targets);
      const baseUrl = optionDir(project, project.baseUrl, join);
      return (
        firstFound(targets, fileAt) ?? (baseUrl === undefined ? undefined : probe(join(baseUrl, specifier), exists))
      );
    });
    if (aliased) return aliased;
    const own = packages.enclosing(dir);
    const internal = (target: string, { dir: root }: Package): string | undefined => {
      if (!target.startsWith('.')) return bare(target, dir);
      future.push(join(root, target));
      return fileAt(join(root, target));
    };
    const found =
      own && specifier.startsWith('#')
        ? mapped(own, resolveImports, own.json.imports, specifier, internal)
        : bare(specifier, dir);
    // Frameworks define these in generated configs, which git does not have.
    const conventional = /^(?:[@~]|\$lib)(?=\/|$)/.exec(specifier)?.[0];
    const roots = conventional && own ? (conventional === '$lib' ? ['src/lib'] : ['src', 'app', '']) : [];
    return (
      found ??
      firstFound(future.length ? [] : roots, (root) =>
        probe(join(child(own?.dir ?? '', root), specifier.slice(conventional?.length)), exists),
      ) ??
      firstFound(future, (path) => probe(path, planned))
    );
  }

  /** Directories between two configs resolve bare specifiers alike. */
  const scopeOf: (dir: string) => string = memoize((dir) =>
    !dir || SCOPE_FILES.some((name) => files.has(`${dir}/${name}`)) ? dir : scopeOf(dirOf(dir)),
  );
  const inDirectory = memoize((dir: string) =>
    memoize((specifier: string): string | undefined => {
      const request = specifier.replace(/\?.*/, '');
      if (request.startsWith('node:')) return undefined;
      const relative = /^\.\.?(?:\/|$)/.test(request);
      const path = relative ? join(dir, request) : '';
      const directory = /(?:^|\/)\.{0,2}$/.test(request);
      const found = relative
        ? (fileAt(directory ? `${path}/` : path) ?? probe(path, planned, directory))
        : nonRelative(request, dir);
      return found && links.has(found) ? repo.real(found) : found;
    }),
  );
  return (specifier, from) => inDirectory(specifier[0] === '.' ? dirOf(from) : scopeOf(dirOf(from)))(specifier);
}
