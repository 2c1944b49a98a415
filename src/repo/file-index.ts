import { memoize, partitionPoint } from '../base/collections.ts';
import { below, child } from '../base/paths.ts';
import type { Repo } from './repo.ts';

export type FileIndex = Pick<Repo, 'files' | 'kind' | 'filesUnder' | 'children'>;

/** Answers questions about a list of paths by binary search, so that a claim costs what its directory holds. */
export function indexFiles(paths: string[]): FileIndex {
  const files = paths.sort();

  const firstFrom = (path: string): number => partitionPoint(files, (file) => file < path);
  const startOf = (dir: string): number => (dir ? firstFrom(`${dir}/`) : 0);
  // '0' is the character after '/'.
  const endOf = (dir: string): number => (dir ? firstFrom(`${dir}0`) : files.length);

  return {
    files,
    kind(path) {
      if (!path) return 'dir';
      const next = files[firstFrom(path)];
      if (next === path) return 'file';
      return next?.startsWith(path) && startOf(path) < endOf(path) ? 'dir' : undefined;
    },
    filesUnder: (dir) => (dir ? files.slice(startOf(dir), endOf(dir)) : files),
    children: memoize((dir: string) => {
      const names: string[] = [];
      for (let at = startOf(dir), end = endOf(dir); at < end; ) {
        const rest = below(dir, files[at] as string);
        const slash = rest.indexOf('/');
        names.push(slash < 0 ? rest : rest.slice(0, slash));
        at = slash < 0 ? at + 1 : endOf(child(dir, rest.slice(0, slash)));
      }
      return names;
    }),
  };
}
