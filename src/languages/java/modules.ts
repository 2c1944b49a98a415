// What the layout of a build says about which of its classes a file can see.

import { compare, memoize } from '../../base/collections.ts';
import { ancestors, child, dirOf, isWithin, nameOf } from '../../base/paths.ts';
import type { Repo } from '../../repo/repo.ts';

const BUILD_FILES = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

/** The folder above a file's sources and tests. */
export const moduleOf = (file: string): string => /^(.*?)\/?(?<![^/])(?:src|tests?)\//.exec(file)?.[1] ?? dirOf(file);

/** Classes without a package are seen only in their module, and a module's main code does not see its tests. */
export function canSee(user: string, file: string, packageName: string): boolean {
  if (!packageName && moduleOf(user) !== moduleOf(file)) return false;
  const main = user.lastIndexOf('src/main/');
  return main < 0 || !file.startsWith(`${user.slice(0, main)}src/test/`);
}

/** Orders files by their distance from the user, then by whether its build file names their module, then by length. */
export function nearnessIn(repo: Repo): (files: string[], user: string) => string[] {
  const wordsOfBuild = memoize((module: string): Set<string> => {
    const path = BUILD_FILES.map((name) => child(module, name)).find((one) => repo.kind(one) === 'file');
    return new Set(path && repo.read(path)?.match(/[\w-]+/g));
  });
  return (files, user) => {
    if (files.length < 2) return files;
    const folders = ancestors(user);
    const distance = (file: string): number => folders.findIndex((folder) => isWithin(folder, file));
    const isNamed = (file: string): number => Number(wordsOfBuild(moduleOf(user)).has(nameOf(moduleOf(file))));
    return files.toSorted(
      (a, b) => distance(a) - distance(b) || isNamed(b) - isNamed(a) || a.length - b.length || compare(a, b),
    );
  };
}
