import { memoize } from '../../base/collections.ts';
import { dirOf } from '../../base/paths.ts';
import { findPackages, type Packages, type ReportFault } from '../../repo/packages.ts';
import type { Repo } from '../../repo/repo.ts';
import { aliasTargets, conventionalTargets } from './aliases.ts';
import { findPackageEntries, type PackageEntries } from './package-entries.ts';
import { throughMap } from './package-maps.ts';
import { type FileTest, firstFound, probeFile } from './probe.ts';
import { isRelativeSpecifier, joinPath, namesDirectory, splitBare } from './specifiers.ts';
import { CONFIG_NAMES, findProjects, optionDir, type Project } from './tsconfig.ts';

/** The repository file that a specifier in a file leads to. */
export type Resolve = (specifier: string, from: string) => string | undefined;

/** The ways to look for a file. */
interface Lookup extends PackageEntries {
  packages: Packages;
  exists: FileTest;
  planned: FileTest;
}

const SCOPE_FILES = ['package.json', ...CONFIG_NAMES];

/** Resolves over the git file list, so it needs no `node_modules` and no build. `planned` tells files about to be created. */
export function createResolver(repo: Repo, planned: (path: string) => boolean, fault: ReportFault): Resolve {
  const files = new Set(repo.files);
  const links = new Set(repo.links);
  const exists: FileTest = (path) => files.has(path);
  const packages = findPackages(repo, fault);
  const projectsOf = findProjects(repo, packages, fault);
  const lookup: Lookup = { ...findPackageEntries(packages, projectsOf, exists), packages, exists, planned };

  /** Directories between two configs resolve bare specifiers alike. */
  const scopeOf: (dir: string) => string = memoize((dir) =>
    !dir || SCOPE_FILES.some((name) => files.has(`${dir}/${name}`)) ? dir : scopeOf(dirOf(dir)),
  );
  const inDirectory = memoize((dir: string) =>
    memoize((specifier: string): string | undefined => {
      const request = specifier.replace(/\?.*/, '');
      if (request.startsWith('node:')) return undefined;
      const found = isRelativeSpecifier(request)
        ? resolveRelative(request, dir, lookup)
        : resolveBare(request, dir, projectsOf(dir), lookup);
      return found && links.has(found) ? repo.real(found) : found;
    }),
  );
  return (specifier, from) => inDirectory(specifier[0] === '.' ? dirOf(from) : scopeOf(dirOf(from)))(specifier);
}

function resolveRelative(specifier: string, dir: string, { fileAt, planned }: Lookup): string | undefined {
  const path = joinPath(dir, specifier);
  const directory = namesDirectory(specifier);
  return fileAt(directory ? `${path}/` : path) ?? probeFile(path, planned, directory);
}

/** Tries aliases, then packages, then conventions. A file that exists comes before one that is planned. */
function resolveBare(specifier: string, dir: string, projects: Project[], lookup: Lookup): string | undefined {
  const declared: string[] = [];
  const found =
    firstFound(projects, (project) => throughProject(specifier, project, lookup, declared)) ??
    throughPackages(specifier, dir, lookup, declared);
  if (found) return found;
  if (declared.length) return firstFound(declared, (path) => probeFile(path, lookup.planned));
  const own = lookup.packages.enclosing(dir);
  return own && firstFound(conventionalTargets(specifier, own.dir), (path) => probeFile(path, lookup.exists));
}

/** Follows `paths` and `baseUrl`. Adds to `declared` the paths where the file may yet be created. */
function throughProject(specifier: string, project: Project, lookup: Lookup, declared: string[]): string | undefined {
  const { targets, prefix } = aliasTargets(project, specifier);
  // Under a catch-all alias, every npm package would look like a file to come.
  if (prefix) declared.push(...targets);
  const baseUrl = optionDir(project, project.baseUrl);
  const aliased = firstFound(targets, lookup.fileAt);
  return aliased ?? (baseUrl === undefined ? undefined : probeFile(joinPath(baseUrl, specifier), lookup.exists));
}

/** Follows `#imports` and package names. Adds to `declared` the paths where the file may yet be created. */
function throughPackages(specifier: string, dir: string, lookup: Lookup, declared: string[]): string | undefined {
  function byName(request: string): string | undefined {
    const [name, subpath] = splitBare(request);
    const owner = lookup.packages.named(name, dir);
    return owner && lookup.exported(owner, subpath);
  }
  const own = lookup.packages.enclosing(dir);
  if (!own || !specifier.startsWith('#')) return byName(specifier);
  return throughMap(own, 'imports', specifier, (target) => {
    if (!target.startsWith('.')) return byName(target);
    const path = joinPath(own.dir, target);
    declared.push(path);
    return lookup.fileAt(path);
  });
}
