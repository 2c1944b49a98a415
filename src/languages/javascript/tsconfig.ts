import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { memoize } from '../../base/collections.ts';
import { child, dirOf } from '../../base/paths.ts';
import type { ReportFault } from '../../repo/packages.ts';
import type { Repo } from '../../repo/repo.ts';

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

interface Tools {
  fault: ReportFault;
  join(dir: string, path: string): string;
  /** The path inside a workspace package that a bare specifier names. */
  inPackage(specifier: string, dir: string): string | undefined;
}

export const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'];

/** Returns, for a directory, the projects that may compile its files, the likeliest first. */
export function findProjects(repo: Repo, { fault, join, inPackage }: Tools): (dir: string) => Project[] {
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
      const base = configFile(parent.startsWith('.') ? join(dir, parent) : inPackage(parent, dir));
      if (base && !loading.has(base)) Object.assign(project, load(base), { dir, references: [] });
    }
    loading.delete(file);

    const options = json.compilerOptions ?? {};
    if (options.paths) Object.assign(project, { paths: options.paths, pathsDir: dir });
    for (const key of ['baseUrl', 'outDir', 'rootDir'] as const) {
      const value = options[key];
      if (typeof value === 'string') project[key] = value.startsWith('${configDir}') ? value : join(dir, value);
    }
    project.references = [json.references ?? []].flat().flatMap((to) => configFile(join(dir, String(to?.path))) ?? []);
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

/** Where `paths` sends a specifier: by an exact key, else by the pattern with the longest prefix. */
export function aliasTargets(
  project: Project,
  specifier: string,
  join: Tools['join'],
): { targets: string[]; prefix: string } {
  let best: { prefix: string; star: string; targets: unknown } | undefined;
  for (const key in project.paths) {
    const star = key.indexOf('*');
    const targets = project.paths[key];
    if (key === specifier) {
      best = { prefix: key, star: '', targets };
      break;
    }
    if (star < 0 || star <= (best?.prefix.length ?? -1)) continue;
    const [prefix, suffix] = [key.slice(0, star), key.slice(star + 1)];
    if (specifier.startsWith(prefix) && specifier.slice(star).endsWith(suffix)) {
      best = { prefix, star: specifier.slice(star, specifier.length - suffix.length), targets };
    }
  }
  if (!best) return { targets: [], prefix: '' };
  const { star, prefix } = best;
  const base = optionDir(project, project.baseUrl, join) ?? project.pathsDir ?? project.dir;
  const targets = [best.targets].flat().map((target) => String(target).replace('*', () => star));
  return {
    prefix,
    targets: targets.map((to) =>
      to.startsWith('${configDir}') ? (optionDir(project, to, join) as string) : join(base, to),
    ),
  };
}

export const optionDir = (project: Project, value: string | undefined, join: Tools['join']): string | undefined =>
  value?.startsWith('${configDir}') ? join(project.dir, `.${value.slice('${configDir}'.length)}`) : value;
