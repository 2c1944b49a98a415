// Cargo's packages: https://doc.rust-lang.org/cargo/reference/cargo-targets.html and specifying-dependencies.html

import { posix } from 'node:path';
import { memoize, once } from '../../base/collections.ts';
import { ancestors, below, child, dirOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';

export interface Package {
  dir: string;
  /** The name and the root of its library, if it has one. */
  name: string;
  library: string;
  /** In this edition, the path of a `use` starts at the root of the crate. */
  is2015: boolean;
  /** Its `Cargo.toml` could not be read. */
  isInvalid: boolean;
  isCrateRoot(file: string): boolean;
  /** By the names that its code knows them by. One from outside the repository is undefined. */
  dependencies(): Map<string, Package | undefined>;
}

type Table = Record<string, unknown>;

const DEPENDENCIES = ['dependencies', 'dev-dependencies', 'dev_dependencies', 'build-dependencies'];
/** Cargo builds each file of these folders as a crate, unless the `discovery` key turns that off. */
const TARGETS = [
  { table: 'bin', folder: 'src/bin', discovery: 'autobins' },
  { table: 'test', folder: 'tests', discovery: 'autotests' },
  { table: 'example', folder: 'examples', discovery: 'autoexamples' },
  { table: 'bench', folder: 'benches', discovery: 'autobenches' },
];

const INVALID: Table = {};

const tableOf = (value: unknown): Table => (typeof value === 'object' && value ? (value as Table) : {});
const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const underscored = (name: string): string => name.replaceAll('-', '_');

export const joinPath = (...parts: string[]): string =>
  posix.join(...parts.map((part) => part.replaceAll('\\', '/'))).replace(/^\.?\/?$|\/$/, '');

/** Returns the package of a file. Files outside any are in one at the root. */
export function openPackages(sources: Sources): (file: string) => Package {
  const hasManifest = (dir: string): boolean => sources.repo.kind(child(dir, 'Cargo.toml')) === 'file';
  const manifestIn = memoize((dir: string): Table => {
    if (!hasManifest(dir)) return {};
    const { parse }: typeof import('smol-toml') = require('smol-toml');
    try {
      return parse(sources.read(child(dir, 'Cargo.toml')).replace(/^\ufeff/, ''));
    } catch {
      return INVALID;
    }
  });

  function workspaceOf(dir: string): string {
    const named = textOf(tableOf(manifestIn(dir).package).workspace);
    return named ? joinPath(dir, named) : ([dir, ...ancestors(dir)].find((one) => manifestIn(one).workspace) ?? dir);
  }

  function dependency(dir: string, key: string, written: Table): [string, Package | undefined] {
    const workspace = workspaceOf(dir);
    const root = manifestIn(workspace);
    const entry = written.workspace ? tableOf(tableOf(tableOf(root.workspace).dependencies)[key]) : written;
    const patch = Object.values(tableOf(root.patch))
      .map((patches) => textOf(tableOf(tableOf(patches)[textOf(entry.package) ?? key]).path))
      .find(Boolean);
    const path = textOf(entry.path) ?? patch;
    const found =
      path === undefined ? undefined : packageIn(joinPath(entry.path && !written.workspace ? dir : workspace, path));
    return [(!entry.package && found?.name) || underscored(key), found];
  }

  const packageIn = memoize((dir: string): Package => {
    const manifest = manifestIn(dir);
    const [about, lib] = [tableOf(manifest.package), tableOf(manifest.lib)];
    const library = joinPath(dir, textOf(lib.path) ?? 'src/lib.rs');
    const listed = TARGETS.flatMap(({ table, folder }) =>
      [manifest[table] ?? []]
        .flat()
        .map(tableOf)
        .map(({ path, name }) => textOf(path) ?? `${folder}/${name}.rs`),
    );
    const roots = new Set([
      library,
      ...[textOf(about.build) ?? 'build.rs', ...listed].map((one) => joinPath(dir, one)),
    ]);
    const discovered = TARGETS.flatMap(({ folder, discovery }) => (about[discovery] === false ? [] : folder));
    const inherited = (): unknown => tableOf(tableOf(manifestIn(workspaceOf(dir)).workspace).package).edition;
    return {
      dir,
      name: underscored(textOf(lib.name) ?? textOf(about.name) ?? ''),
      library,
      is2015:
        !!manifest.package && (tableOf(about.edition).workspace ? inherited() : (about.edition ?? '2015')) === '2015',
      isInvalid: manifest === INVALID,
      isCrateRoot: (file) =>
        roots.has(file) || /(?:^|\/)(?:lib|main)\.rs$/.test(file) || discovered.includes(dirOf(below(dir, file))),
      dependencies: once(
        () =>
          new Map(
            [manifest, ...Object.values(tableOf(manifest.target))]
              .flatMap((holder) => DEPENDENCIES.flatMap((key) => Object.entries(tableOf(tableOf(holder)[key]))))
              .map(([key, entry]) => dependency(dir, key, tableOf(entry))),
          ),
      ),
    };
  });

  const packageAround = memoize((dir: string) => packageIn([dir, ...ancestors(dir)].find(hasManifest) ?? ''));
  return (file) => packageAround(dirOf(file));
}

/** A package, and those that it can name or take names from. */
export function reachOf(start: Package): Set<Package> {
  const reached = new Set([start]);
  for (const one of reached) for (const next of one.dependencies().values()) if (next) reached.add(next);
  return reached;
}
