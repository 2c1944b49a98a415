import { memoize } from '../../base/collections.ts';
import { dirOf } from '../../base/paths.ts';
import { findPackages, type Packages, type ReportFault } from '../../repo/packages.ts';
import type { Repo } from '../../repo/repo.ts';
import { aliasTargets, conventionalTargets, inOtherRootDirs } from './aliases.ts';
import { findPackageEntries, type PackageEntries } from './package-entries.ts';
import { throughMap } from './package-maps.ts';
import { type FileTest, firstFound, probeFile } from './probe.ts';
import { findProjects } from './projects.ts';
import { isRelativeSpecifier, joinPath, namesDirectory, splitBare } from './specifiers.ts';
import { type Project, tsconfigReader } from './tsconfig.ts';

/** The repository file that a specifier in a file leads to. */
export type Resolve = (specifier: string, from: string) => string | undefined;

/** The ways to look for a file. */
interface Lookup extends PackageEntries {
  packages: Packages;
  exists: FileTest;
  planned: FileTest;
}

/** All that an import's target depends on besides its specifier. */
interface Importer {
  dir: string;
  projects: Project[];
}

const NO_CONDITIONS: readonly string[] = [];

/** Resolves over the git file list, so it needs no `node_modules` and no build. `planned` tells files about to be created. */
export function createResolver(repo: Repo, planned: (path: string) => boolean, fault: ReportFault): Resolve {
  const links = new Set(repo.links);
  const exists: FileTest = repo.isFile;
  const packages = findPackages(repo, fault);
  const configs = findProjects(tsconfigReader(repo, packages, fault), exists);
  const lookup: Lookup = { ...findPackageEntries(packages, configs.building, exists), packages, exists, planned };

  function resolve(specifier: string, importer: Importer): string | undefined {
    const request = specifier.includes('?') ? specifier.slice(0, specifier.indexOf('?')) : specifier;
    if (request.startsWith('node:')) return undefined;
    const found = (isRelativeSpecifier(request) ? resolveRelative : resolveBare)(request, importer, lookup);
    return found && links.has(found) ? repo.real(found) : found;
  }

  // Files under the same configs share their answers: in a directory for a relative specifier, else in a package.
  const answers = memoize((projects: Project[]) =>
    memoize((dir: string) => memoize((specifier: string) => resolve(specifier, { dir, projects }))),
  );
  const packageDir = (dir: string): string => packages.enclosing(dir)?.dir ?? dir;
  // A file's imports are resolved one after another.
  let last: { from: string; projects: Project[]; dir: string } | undefined;
  return (specifier, from) => {
    if (last?.from !== from) last = { from, projects: configs.of(from), dir: dirOf(from) };
    return answers(last.projects)(specifier[0] === '.' ? last.dir : packageDir(last.dir))(specifier);
  };
}

function resolveRelative(specifier: string, { dir, projects }: Importer, lookup: Lookup): string | undefined {
  const written = joinPath(dir, specifier);
  const paths = [written, ...inOtherRootDirs(written, projects[0]?.rootDirs)];
  const directory = namesDirectory(specifier);
  return (
    firstFound(paths, (path) => lookup.fileAt(directory ? `${path}/` : path)) ??
    firstFound(paths, (path) => probeFile(path, lookup.planned, directory))
  );
}

/** Tries aliases, then packages, then conventions. A file that exists comes before one that is planned. */
function resolveBare(specifier: string, importer: Importer, lookup: Lookup): string | undefined {
  const declared: string[] = [];
  const found =
    firstFound(importer.projects, (project) => throughProject(specifier, project, lookup, declared)) ??
    throughPackages(specifier, importer, lookup, declared);
  if (found) return found;
  if (declared.length) return firstFound(declared, (path) => probeFile(path, lookup.planned));
  const own = lookup.packages.enclosing(importer.dir);
  return own && firstFound(conventionalTargets(specifier, own.dir), (path) => probeFile(path, lookup.exists));
}

/** Follows `paths` and `baseUrl`. Adds to `declared` the paths where the file may yet be created. */
function throughProject(specifier: string, project: Project, lookup: Lookup, declared: string[]): string | undefined {
  const { targets, prefix } = aliasTargets(project, specifier);
  // Under a catch-all alias, every npm package would look like a file to come.
  if (prefix) declared.push(...targets);
  const { baseUrl } = project;
  const aliased = firstFound(targets, lookup.fileAt);
  return aliased ?? (baseUrl === undefined ? undefined : probeFile(joinPath(baseUrl, specifier), lookup.exists));
}

/** Follows `#imports` and package names. Adds to `declared` the paths where the file may yet be created. */
function throughPackages(
  specifier: string,
  importer: Importer,
  lookup: Lookup,
  declared: string[],
): string | undefined {
  const { dir, projects } = importer;
  const conditions = projects[0]?.customConditions ?? NO_CONDITIONS;
  function byName(request: string): string | undefined {
    const [name, subpath] = splitBare(request);
    const owner = lookup.packages.named(name, dir);
    return owner && lookup.exported(owner, subpath, conditions);
  }
  const own = lookup.packages.enclosing(dir);
  if (!own || !specifier.startsWith('#')) return byName(specifier);
  return throughMap(own, 'imports', specifier, conditions, (target) => {
    if (!target.startsWith('.')) return byName(target);
    const path = joinPath(own.dir, target);
    declared.push(path);
    return lookup.fileAt(path);
  });
}
