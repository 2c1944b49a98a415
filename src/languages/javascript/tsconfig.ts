import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { memoize } from '../../base/collections.ts';
import { child, dirOf, nameOf } from '../../base/paths.ts';
import type { Packages, ReportFault } from '../../repo/packages.ts';
import type { Repo } from '../../repo/repo.ts';
import { throughMap } from './package-maps.ts';
import { joinPath, splitBare } from './specifiers.ts';

/** What `extends` passes on. Paths and patterns start from the repository's root, or from `${configDir}`. */
interface Settings {
  /** As written. */
  paths?: Record<string, unknown>;
  /** The directory of the config that declared `paths`. */
  pathsDir?: string;
  baseUrl?: string;
  outDir?: string;
  rootDir?: string;
  rootDirs?: string[];
  customConditions?: string[];
  allowJs?: boolean;
  checkJs?: boolean;
  files?: string[];
  include?: string[];
  exclude?: string[];
}

/** A config with all that it extends, and `${configDir}` filled in everywhere but in `paths`. */
export interface Project extends Settings {
  file: string;
  dir: string;
  /** Config files. */
  references: string[];
}

type Json = Record<string, unknown>;

const CONFIG_DIR = '${configDir}';
const DIRECTORIES = ['baseUrl', 'outDir', 'rootDir'] as const;
const FILE_LISTS = ['files', 'include', 'exclude'] as const;
const MATTERS = /"(?:extends|references|paths|baseUrl|outDir|rootDirs|customConditions|\w+Js|files|include|exclude)"/;

/** Returns a reader of the repository's tsconfig files. */
export function tsconfigReader(repo: Repo, packages: Packages, fault: ReportFault): (file: string) => Project {
  const configAt = (path: string | undefined): string | undefined =>
    path === undefined
      ? undefined
      : [path, `${path}.json`, child(path, 'tsconfig.json')].find((file) => repo.kind(file) === 'file');
  const jsonOf = memoize((file: string) => parseConfig(file, repo, fault));
  const loading = new Set<string>();

  const settingsOf: (file: string) => Settings = memoize((file) => {
    const dir = dirOf(file);
    const json = jsonOf(file);
    const settings: Settings = {};
    loading.add(file);
    for (const parent of [json.extends ?? []].flat().map(String)) {
      const base = configAt(parent.startsWith('.') ? joinPath(dir, parent) : pathInPackage(parent, dir, packages));
      if (base && !loading.has(base)) Object.assign(settings, settingsOf(base));
    }
    loading.delete(file);
    return Object.assign(settings, ownSettings(json, dir));
  });

  return memoize((file) => {
    const dir = dirOf(file);
    const listed = [jsonOf(file).references ?? []].flat() as (Json | null)[];
    const references = listed.flatMap((to) => configAt(joinPath(dir, String(to?.path))) ?? []);
    const project: Project = { ...settingsOf(file), file, dir, references };
    const fill = (path: string): string => fromConfigDir(path, dir) ?? path;
    for (const key of DIRECTORIES) project[key] &&= fill(project[key]);
    for (const key of [...FILE_LISTS, 'rootDirs'] as const) project[key] &&= project[key].map(fill);
    if (nameOf(file) === 'jsconfig.json') project.allowJs ??= true;
    return project;
  });
}

/** Where a path that starts with `${configDir}` leads; undefined for any other. */
export const fromConfigDir = (path: string, dir: string): string | undefined =>
  path.startsWith(CONFIG_DIR) ? joinPath(dir, `.${path.slice(CONFIG_DIR.length)}`) : undefined;

function parseConfig(file: string, repo: Repo, fault: ReportFault): Json {
  const text = (repo.read(file) ?? '').replace(/^\ufeff/, '');
  if (!MATTERS.test(text)) return {};
  try {
    // Most configs are plain JSON, and this parser is far faster.
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    const json = parse(text, errors, { allowTrailingComma: true });
    if (errors[0]) fault(file, printParseErrorCode(errors[0].error), errors[0].offset);
    return json || {};
  }
}

/** What a config in `dir` says itself. An option that is `null` takes back the inherited one. */
function ownSettings(json: Json, dir: string): Settings {
  const options = (json.compilerOptions ?? {}) as Json;
  const anchor = (path: string): string => (path.startsWith(CONFIG_DIR) ? path : joinPath(dir, path));
  const strings = (list: unknown): string[] | undefined =>
    Array.isArray(list) ? list.filter((item) => typeof item === 'string') : undefined;
  const settings: Settings = {};
  if (options.paths !== undefined) Object.assign(settings, { paths: options.paths ?? undefined, pathsDir: dir });
  if (options.rootDirs !== undefined) settings.rootDirs = strings(options.rootDirs)?.map(anchor);
  if (options.customConditions !== undefined) settings.customConditions = strings(options.customConditions);
  for (const key of DIRECTORIES) {
    const value = options[key];
    if (value !== undefined) settings[key] = typeof value === 'string' ? anchor(value) : undefined;
  }
  for (const key of ['allowJs', 'checkJs'] as const) if (options[key] !== undefined) settings[key] = !!options[key];
  for (const key of FILE_LISTS) if (json[key]) settings[key] = strings(json[key])?.map(anchor);
  return settings;
}

/** The path inside a workspace package that a bare `extends` names. */
function pathInPackage(specifier: string, dir: string, packages: Packages): string | undefined {
  const [name, subpath] = splitBare(specifier);
  const owner = packages.named(name, dir);
  if (!owner) return undefined;
  const exported = throughMap(owner, 'exports', subpath, [], (target) => joinPath(owner.dir, target));
  return exported ?? child(owner.dir, subpath);
}
