// The files that a package manager or a generator writes without being told their names.

import { unique } from '../base/collections.ts';
import { expandBraces, hasWildcard, matches, toGlob } from '../base/globs/glob.ts';
import { ancestors, below, child, dirOf, nameOf } from '../base/paths.ts';
import type { RepoView } from '../repo/repo.ts';
import { directoryOf, type Match } from './match-row.ts';
import { flagValues, wordsOf } from './options.ts';
import { type Arg, repoPath, UNKNOWN } from './shell.ts';

/** The nearest package manifest, which is the first of a row's `otherwise`, and the lockfiles at or above it. */
export function packageFiles({ row, paths: [project], cwd }: Match, view: RepoView): Arg[] {
  const [manifest = '', ...lockfiles] = wordsOf(row.otherwise);
  const here = repoPath('.', {
    cwd: row.paths === 'first' && project ? directoryOf(project, { cwd, view }) : cwd,
    view,
  });
  if (here === undefined) return [];
  const foundIn = (dir: string, name: string): string | undefined => {
    if (!hasWildcard(name)) return view.kind(child(dir, name)) && child(dir, name);
    const glob = toGlob(child(dir, name));
    return view.filesUnder(dir).find((path) => matches(glob, path));
  };
  const nearest = (pattern: string): string | undefined => {
    for (const dir of [here, ...ancestors(here)])
      for (const name of expandBraces(pattern) ?? []) {
        const found = foundIn(dir, name);
        if (found) return found;
      }
    return undefined;
  };
  const made = /[*{]/.test(manifest) ? [] : child(here, manifest);
  const files = [nearest(manifest) ?? made, ...lockfiles.map((name) => nearest(name) ?? [])].flat();
  return files.map((path) => ({ text: child(view.root, path) }));
}

/** The directories that a pattern matches. */
function directoriesAt(pattern: string, view: RepoView): string[] {
  if (!hasWildcard(pattern)) return view.kind(pattern) === 'dir' ? [pattern] : [];
  const glob = toGlob(pattern);
  const dirs = unique(unique(view.filesUnder(glob.base).map(dirOf)).flatMap((dir) => [dir, ...ancestors(dir)]));
  return dirs.filter((dir) => matches(glob, dir));
}

/** One plain path is the directory even if it is yet to be made. Otherwise it is known only if just one fits. */
function directoryAmong(patterns: string[], cwd: string | undefined, view: RepoView): string[] {
  const paths = patterns.flatMap((text) => repoPath(text, { cwd, view }) ?? []);
  if (patterns.length === 1 && !paths.some(hasWildcard)) return paths;
  for (const path of paths) {
    const found = directoriesAt(path, view);
    if (found.length) return found.length === 1 ? found : [];
  }
  return [];
}

const snakeCase = (text: string): string => text.replace(/(?<=[a-z\d])(?=[A-Z])|-/g, '_').toLowerCase();

/** The number after the highest that a name in a directory starts with, as wide as that. */
function nextNumber(dir: string, view: RepoView): string {
  const last = view
    .filesUnder(dir)
    .flatMap((path) => /^\d+/.exec(below(dir, path))?.[0] ?? [])
    .at(-1);
  return last ? String(Number(last) + 1).padStart(last.length, '0') : '*';
}

/** Patterns for the files that a generator adds; none if their directory cannot be known. */
export function addedFiles({ row, options, operands, cwd }: Match, view: RepoView): Arg[] {
  const [title] = row.title === undefined ? operands : flagValues(options, row.title);
  const name = nameOf(title?.text ?? '').replace(/[^\w-]+/g, '_') || 'new';
  const file = (row.adds ?? '*_{name}').replace('{name}', name).replace('{snake_name}', snakeCase(name));
  const given = flagValues(options, row.output).map(({ text }) => [text.replace(/^file:\/\//, '')]);
  const usual = row.otherwise?.includes('{operand}')
    ? operands.map(({ text }) => wordsOf(row.otherwise).map((pattern) => pattern.replace('{operand}', () => text)))
    : [wordsOf(row.otherwise)];
  return (given.length ? given : usual)
    .filter((patterns) => !patterns.some((pattern) => pattern.includes(UNKNOWN)))
    .flatMap((patterns) => directoryAmong(patterns, cwd, view))
    .map((dir) => ({
      text: child(
        view.root,
        child(
          dir,
          file.replace('{next}', () => nextNumber(dir, view)),
        ),
      ),
    }));
}
