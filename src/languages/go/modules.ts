// From import paths to directories, by https://go.dev/ref/mod.

import { posix } from 'node:path';
import { memoize } from '../../base/collections.ts';
import { ancestors, child, isWithin } from '../../base/paths.ts';
import type { Repo } from '../../repo/repo.ts';

/** The packages that the files of a directory can import. */
export interface ImportSpace {
  /** Undefined for a package that lies outside the repository. */
  resolve(importPath: string): string | undefined;
  mayHold(dir: string): boolean;
}

/** A module's path, and its directory. */
type Root = [path: string, dir: string];

/** The arguments of each use of a directive in a go.mod or go.work, alone or in a block. */
function directives(text: string, verb: string): string[][] {
  const found: string[][] = [];
  let block: string | undefined;
  for (const line of text.split('\n')) {
    if (!block && !line.includes(verb) && !line.includes('(')) continue;
    const words = (line.match(/\/\/.*|"[^"]*"|`[^`]*`|[()]|[^\s()]+/g) ?? [])
      .filter((word) => !word.startsWith('//'))
      .map((word) => word.replace(/^["`]|["`]$/g, ''));
    if (words.at(-1) === ')') block = undefined;
    else if (words[1] === '(') block = words[0];
    else if ((block ?? words.shift()) === verb && words.length) found.push(words);
  }
  return found;
}

const joinDir = (dir: string, relative: string): string =>
  posix.join(dir, relative.replaceAll('\\', '/'), '.').replace(/^\.$/, '');

const VENDOR = /^(.*?)\/?(?<![^/])vendor\/[^/]+\./;

export function importSpaces(repo: Repo): (dir: string) => ImportSpace {
  const read = memoize((path: string) => (repo.kind(path) === 'file' ? (repo.read(path) ?? '') : undefined));
  const nearest = (dir: string, name: string): string | undefined =>
    [dir, ...ancestors(dir)].find((one) => read(child(one, name)) !== undefined);
  const moduleOf = memoize((dir: string) => nearest(dir, 'go.mod'));
  const listed = (dir: string, name: string, verb: string): string[][] =>
    directives(read(child(dir, name)) ?? '', verb);

  const replacements = (dir: string, name: string): Root[] =>
    listed(dir, name, 'replace').flatMap((words): Root[] => {
      const to = words[words.indexOf('=>') + 1];
      return to?.startsWith('.') ? [[words[0] as string, joinDir(dir, to)]] : [];
    });
  const rootsOf = memoize((dir: string): Root[] => [
    ...listed(dir, 'go.mod', 'module').map(([path]): Root => [path as string, dir]),
    ...replacements(dir, 'go.mod'),
  ]);

  function spaceOf(roots: Root[], vendor: string): ImportSpace {
    const longestFirst = roots.toSorted(([a], [b]) => b.length - a.length);
    const resolve = memoize((importPath: string): string | undefined => {
      for (const [path, root] of longestFirst) {
        if (!isWithin(path, importPath)) continue;
        const dir = child(root, importPath.slice(path.length + 1));
        // A directory with a go.mod of its own is no part of the module around it.
        if (repo.kind(dir) === 'dir' && moduleOf(dir) === root) return dir;
      }
      const vendored = child(vendor, importPath);
      return /^[^/]+\./.test(importPath) && repo.kind(vendored) === 'dir' ? vendored : undefined;
    });
    return { resolve, mayHold: (dir) => isWithin(vendor, dir) || roots.some(([, root]) => root === moduleOf(dir)) };
  }

  const workspaceAt = memoize((dir: string) => {
    const members = listed(dir, 'go.work', 'use').map(([path]) => joinDir(dir, path as string));
    const roots = [...replacements(dir, 'go.work'), ...members.flatMap(rootsOf)];
    return { members, space: spaceOf(roots, child(dir, 'vendor')) };
  });
  const spaceOfModule = memoize((dir: string): ImportSpace => {
    const workDir = nearest(dir, 'go.work');
    const workspace = workDir === undefined ? undefined : workspaceAt(workDir);
    return workspace?.members.includes(dir) ? workspace.space : spaceOf(rootsOf(dir), child(dir, 'vendor'));
  });
  const spaceOfVendor = memoize((dir: string) => spaceOf([], child(dir, 'vendor')));

  return memoize((dir: string) => {
    const vendoring = VENDOR.exec(dir)?.[1];
    return vendoring === undefined ? spaceOfModule(moduleOf(dir) ?? '') : spaceOfVendor(vendoring);
  });
}
