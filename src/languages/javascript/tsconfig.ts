import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { memoize } from '../../base/collections.ts';
import { child, dirOf } from '../../base/paths.ts';
import type { Packages, ReportFault } from '../../repo/packages.ts';
import type { Repo } from '../../repo/repo.ts';
import { throughMap } from './package-maps.ts';
import { joinPath, splitBare } from './specifiers.ts';

/** The compiler options that decide where an import leads. Directories are repository paths. */
export interface Project {
  paths?: Record<string, unknown>;
  /** The directory of the config that declared `paths`. */
  pathsDir?: string;
  baseUrl?: string;
  outDir?: string;
  rootDir?: string;
  /** The directory of the config itself, which `${configDir}` stands for. */
  dir: string;
  references: string[];
}

export const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'];

/** Returns, for a directory, the projects that may compile its files, the likeliest first. */
export function findProjects(repo: Repo, packages: Packages, fault: ReportFault): (dir: string) => Project[] {
  const configFile = (path: string | undefined): string | undefined =>
    path === undefined
      ? undefined
      : [path, `${path}.json`, child(path, 'tsconfig.json')].find((file) => repo.kind(file) === 'file');
  const loading = new Set<string>();

  const load: (file: string) => Project = memoize((file) => {
    const dir = dirOf(file);
    const errors: ParseError[] = [];
    const text = (repo.read(file) ?? '').replace(/^\ufeff/, '');
    const matters = /"(?:extends|paths|baseUrl|outDir|references)"/.test(text);
    const json = (matters && parse(text, errors, { allowTrailingComma: true })) || {};
    if (errors[0]) fault(file, printParseErrorCode(errors[0].error), errors[0].offset);

    const project: Project = { dir, references: [] };
    loading.add(file);
    for (const parent of [json.extends ?? []].flat().map(String)) {
      const base = configFile(parent.startsWith('.') ? joinPath(dir, parent) : pathInPackage(parent, dir, packages));
      if (base && !loading.has(base)) Object.assign(project, load(base), { dir, references: [] });
    }
    loading.delete(file);

    const options = json.compilerOptions ?? {};
    if (options.paths) Object.assign(project, { paths: options.paths, pathsDir: dir });
    for (const key of ['baseUrl', 'outDir', 'rootDir'] as const) {
      const value = options[key];
      if (typeof value === 'string') project[key] = value.startsWith('${configDir}') ? value : joinPath(dir, value);
    }
    project.references = [json.references ?? []]
      .flat()
      .flatMap((to) => configFile(joinPath(dir, String(to?.path))) ?? []);
    return project;
  });

  const projectsOf: (dir: string) => Project[] = memoize((dir) => {
    const file = CONFIG_NAMES.map((name) => child(dir, name)).find((path) => repo.kind(path) === 'file');
    const outer = (): Project[] => (dir ? projectsOf(dirOf(dir)) : []);
    if (!file) return outer();
    const own = load(file);
    // A solution-style config leaves the options to the configs beside it.
    const projects = [own, ...own.references.filter((reference) => dirOf(reference) === dir).map(load)];
    // Test runners take aliases from an outer config when the nearest one has none.
    return projects.some((project) => project.paths) ? projects : [...projects, ...outer()];
  });
  return projectsOf;
}

/** The path inside a workspace package that a bare `extends` names. */
function pathInPackage(specifier: string, dir: string, packages: Packages): string | undefined {
  const [name, subpath] = splitBare(specifier);
  const owner = packages.named(name, dir);
  if (!owner) return undefined;
  return throughMap(owner, 'exports', subpath, (target) => joinPath(owner.dir, target)) ?? child(owner.dir, subpath);
}

export const optionDir = (project: Project, value: string | undefined): string | undefined =>
  value?.startsWith('${configDir}') ? joinPath(project.dir, `.${value.slice('${configDir}'.length)}`) : value;
