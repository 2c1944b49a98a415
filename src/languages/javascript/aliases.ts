import { below, child, isWithin } from '../../base/paths.ts';
import { joinPath } from './specifiers.ts';
import { fromConfigDir, type Project } from './tsconfig.ts';

interface Alias {
  /** What the key has before its `*`; empty for a catch-all. */
  prefix: string;
  /** What the `*` stands for. */
  star: string;
  targets: unknown;
}

/** The entry of `paths` for a specifier: an exact key, else the pattern with the longest prefix. */
function bestAlias(paths: Project['paths'], specifier: string): Alias | undefined {
  let best: Alias | undefined;
  for (const key in paths) {
    const targets = paths[key];
    if (key === specifier) return { prefix: key, star: '', targets };
    const star = key.indexOf('*');
    if (star < 0 || star <= (best?.prefix.length ?? -1)) continue;
    const [prefix, suffix] = [key.slice(0, star), key.slice(star + 1)];
    if (specifier.startsWith(prefix) && specifier.slice(star).endsWith(suffix)) {
      best = { prefix, star: specifier.slice(star, specifier.length - suffix.length), targets };
    }
  }
  return best;
}

/** Where `paths` sends a specifier. */
export function aliasTargets(project: Project, specifier: string): { targets: string[]; prefix: string } {
  const alias = bestAlias(project.paths, specifier);
  if (!alias) return { targets: [], prefix: '' };
  const base = project.baseUrl ?? project.pathsDir ?? project.dir;
  const targets = [alias.targets].flat().map((target) => String(target).replace('*', () => alias.star));
  return { prefix: alias.prefix, targets: targets.map((to) => fromConfigDir(to, project.dir) ?? joinPath(base, to)) };
}

/** `rootDirs` are merged into one directory: a path in the innermost of them may lie in any other. */
export function inOtherRootDirs(path: string, rootDirs: string[] = []): string[] {
  const [own] = rootDirs.filter((dir) => isWithin(dir, path)).sort((a, b) => b.length - a.length);
  return own === undefined ? [] : rootDirs.filter((dir) => dir !== own).map((dir) => child(dir, below(own, path)));
}

/** Where `@/`, `~/` and `$lib` lead in the package at `root`. Frameworks define them in configs that git does not have. */
export function conventionalTargets(specifier: string, root: string): string[] {
  const alias = /^(?:[@~]|\$lib)(?=\/|$)/.exec(specifier)?.[0];
  if (!alias) return [];
  const dirs = alias === '$lib' ? ['src/lib'] : ['src', 'app', ''];
  return dirs.map((dir) => joinPath(child(root, dir), specifier.slice(alias.length)));
}
