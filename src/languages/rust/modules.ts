// The tree of modules, read only where it is asked about: https://doc.rust-lang.org/reference/items/modules.html

import { memoize } from '../../base/collections.ts';
import { ancestors, child, dirOf, isWithin, nameOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import { readOutline } from './outline.ts';
import { joinPath, openPackages, type Package } from './packages.ts';
import { type Item, moduleAround, type Outline, type Scope, stemOf } from './scope.ts';
import { type Tokens, tokenize } from './tokens.ts';

export interface Modules {
  packageOf(file: string): Package;
  /** The files of a package below a directory whose text matches. */
  filesWith(owner: Package, dir: string, pattern: RegExp): string[];
  tokensOf(file: string): Tokens;
  outlineOf(file: string): Outline;
  /** The modules that a `mod` stands for. */
  bodiesOf(item: Item): Scope[];
  /** The file that `mod name;` would load, for a module whose line is yet to be written or comes from a macro. */
  undeclaredFile(scope: Scope, name: string): string | undefined;
  filesOf(item: Item): string[];
  /** The module around a scope, and those above it up to the root of its crate. */
  lineage(scope: Scope): Scope[];
}

const PATH_ATTRIBUTE = /[[,]\s*path\s*=\s*r?#*"[^"]*"#*\s*\)?\]/;

export function openModules(sources: Sources): Modules {
  const packageOf = openPackages(sources);
  const exists = (file: string): boolean => sources.repo.kind(file) === 'file';
  const filesWith: Modules['filesWith'] = (owner, dir, pattern) =>
    sources.repo
      .filesUnder(dir)
      .filter(
        (file) => file.endsWith('.rs') && packageOf(file) === owner && pattern.test(sources.repo.read(file) ?? ''),
      );

  function tokensOf(file: string): Tokens {
    const tokens = tokenize(sources.read(file));
    if (tokens.unclosed !== undefined) sources.fault(file, 'a string or a comment never ends', tokens.unclosed);
    return tokens;
  }
  const outlineOf = memoize((file: string) => readOutline(file, tokensOf(file)));
  const modLines = (file: string): Item[] =>
    outlineOf(file).items.filter(({ kind, body }) => kind === 'module' && !body);

  const ownsItsDir = (file: string): boolean => nameOf(file) === 'mod.rs' || packageOf(file).isCrateRoot(file);
  const childDir = (file: string): string => (ownsItsDir(file) ? dirOf(file) : file.slice(0, -'.rs'.length));
  const pathsOf = ({ scope: { file, dirs }, attributes }: Item): string[] =>
    attributes.paths.map((path) => joinPath(dirs.length ? childDir(file) : dirOf(file), ...dirs, path));
  /** The files of a package that `#[path]` loads, each with the module that does. */
  const loadedByPath = memoize(
    (owner: Package) =>
      new Map(
        filesWith(owner, owner.dir, PATH_ATTRIBUTE)
          .flatMap(modLines)
          .flatMap((item) => pathsOf(item).map((file) => [file, item.scope] as const)),
      ),
  );

  function fileIn(dir: string, { dirs }: Scope, name: string): string | undefined {
    const stem = joinPath(dir, ...dirs, stemOf(name));
    const files = [`${stem}.rs`, `${stem}/mod.rs`];
    return files.find(exists) ?? files.find(sources.planned);
  }

  const filesOf = memoize((item: Item): string[] => {
    const { scope, name, attributes } = item;
    const chosen = pathsOf(item).filter((file) => exists(file) || sources.planned(file));
    if (attributes.paths.length && !attributes.words.includes('cfg_attr')) return chosen;
    const usual = fileIn(childDir(scope.file), scope, name);
    if (usual && exists(usual)) return [...chosen, usual];
    // The children of a file that `#[path]` loads lie beside it. `tests/a.rs` may be a module as well as a crate.
    const isBeside = loadedByPath(packageOf(scope.file)).has(scope.file);
    const other = fileIn(isBeside ? dirOf(scope.file) : scope.file.slice(0, -'.rs'.length), scope, name);
    return [...chosen, usual ?? other].filter((file) => file !== undefined);
  });

  /** The files whose `mod` lines look in a directory; the library first. */
  const ownersOf = memoize((dir: string): string[] => {
    const inside = sources.repo.children(dir).map((name) => child(dir, name));
    return [`${dir}.rs`, ...inside.filter((file) => file.endsWith('.rs') && ownsItsDir(file))].filter(exists);
  });
  const declaredIn = memoize((dir: string): Map<string, Scope> => {
    const lines = ownersOf(dir)
      .filter((file) => /\bmod\s+[^\s;{]+\s*;/.test(sources.repo.read(file) ?? ''))
      .flatMap(modLines);
    return new Map(lines.reverse().flatMap((item) => filesOf(item).map((file) => [file, item.scope] as const)));
  });

  const parentOf = memoize((file: string): Scope | undefined => {
    const owner = packageOf(file);
    if (owner.isCrateRoot(file)) return undefined;
    const dirs = ancestors(nameOf(file) === 'mod.rs' ? dirOf(file) : file).filter((dir) => isWithin(owner.dir, dir));
    for (const dir of dirs) if (declaredIn(dir).has(file)) return declaredIn(dir).get(file);
    const loaded = loadedByPath(owner);
    const beside = [...loaded.keys()].filter((one) => dirOf(one) === dirs[0]).flatMap(modLines);
    const declaring = loaded.get(file) ?? beside.find((item) => filesOf(item).includes(file))?.scope;
    // A file that no `mod` line names yet belongs where its path says.
    const likely = ownersOf(dirs[0] ?? '').find((one) => one !== file);
    return declaring ?? (likely ? outlineOf(likely).top : undefined);
  });

  function lineage(scope: Scope): Scope[] {
    const line = new Set([moduleAround(scope)]);
    for (const { outer, file } of line) {
      const parent = outer ?? parentOf(file);
      if (parent) line.add(moduleAround(parent));
    }
    return [...line];
  }

  return {
    packageOf,
    filesWith,
    tokensOf,
    outlineOf,
    filesOf,
    bodiesOf: (item) => (item.body ? [item.body] : filesOf(item).map((file) => outlineOf(file).top)),
    undeclaredFile: (scope, name) => fileIn(childDir(scope.file), scope, name),
    lineage: (scope) => (scope.lineage ??= lineage(scope)),
  };
}
