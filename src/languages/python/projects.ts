// The directories that a repository's projects put on `sys.path`.

import { parse as parseToml } from 'smol-toml';
import { unique } from '../../base/collections.ts';
import { child, dirOf, nameOf } from '../../base/paths.ts';
import type { Repo } from '../../repo/repo.ts';

const PROJECT_FILE = /(?:^|\/)(?:pyproject\.toml|setup\.py|setup\.cfg|pytest\.ini|tox\.ini|manage\.py)$/;
export const SOURCE_DIRS = ['src', 'lib', 'python'];

/** The settings under `[tool]` that name such directories. Lists are searched through. */
const TOML_SETTINGS = [
  ['pytest', 'ini_options', 'pythonpath'],
  ['pytest', 'pythonpath'],
  ['setuptools', 'packages', 'find', 'where'],
  ['setuptools', 'package-dir', ''],
  ['poetry', 'packages', 'from'],
  ['pdm', 'build', 'package-dir'],
  ['uv', 'build-backend', 'module-root'],
  ['maturin', 'python-source'],
];
/** This one names the packages in them. */
const HATCH_PACKAGES = ['hatch', 'build', 'targets', 'wheel', 'packages'];
const INI_SETTING = /^(?:pythonpath|where|package_dir)[ \t]*=(.*(?:\r?\n[ \t].*)*)/gm;
const SETUP_SETTING = /package_dir ?= ?\{\s*(?:''|""): ?['"]([^'"]+)/g;

const stringsAt = (table: unknown, keys: string[]): string[] =>
  keys
    .reduce((values, key) => values.flatMap((value) => (value as Record<string, unknown>)?.[key] ?? []), [table])
    .filter((value) => typeof value === 'string');

function settingsIn(file: string, text: string): string[] {
  if (!file.endsWith('.toml'))
    return [...text.matchAll(file.endsWith('.py') ? SETUP_SETTING : INI_SETTING)].flatMap(
      ([, value]) => value?.match(/[^\s=]+/g) ?? [],
    );
  try {
    const { tool } = parseToml(text.replace(/^\ufeff/, ''));
    return [...TOML_SETTINGS.flatMap((keys) => stringsAt(tool, keys)), ...stringsAt(tool, HATCH_PACKAGES).map(dirOf)];
  } catch {
    // The usual layouts need no settings.
    return [];
  }
}

export function joinPath(dir: string, relative: string): string {
  const step = (path: string, part: string): string => (part === '..' ? dirOf(path) : child(path, part));
  return relative
    .split('/')
    .filter((part) => part !== '.')
    .reduce(step, dir);
}

/** For each project's directory, where its imports start. The repository's root counts as a project. */
export function findProjects(repo: Repo): Map<string, string[]> {
  const byDir = Map.groupBy(
    repo.files.filter((file) => PROJECT_FILE.test(file)),
    dirOf,
  );
  const isPackage = (dir: string): boolean => !!repo.kind(child(dir, '__init__.py'));
  // `setup.py` and `manage.py` are good names for a package's modules too.
  const isProject = (dir: string): boolean =>
    !isPackage(dir) || !!byDir.get(dir)?.some((file) => !nameOf(file).endsWith('.py'));
  return new Map(
    unique(['', ...byDir.keys().filter(isProject)]).map((dir) => {
      const settings = (byDir.get(dir) ?? []).flatMap((file) => settingsIn(file, repo.read(file) ?? ''));
      const usual = SOURCE_DIRS.map((name) => child(dir, name)).filter((path) => !isPackage(path));
      const roots = unique([...settings.map((path) => joinPath(dir, path)), dir, ...usual]);
      return [dir, roots.filter((root) => root === dir || root === child(dir, 'src') || repo.kind(root) === 'dir')];
    }),
  );
}
