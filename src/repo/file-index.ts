import { memoize, partitionPoint } from '../base/collections.ts';
import { below, child } from '../base/paths.ts';
import type { Repo } from './repo.ts';

export type FileIndex = Pick<Repo, 'files' | 'isFile' | 'kind' | 'filesUnder' | 'children'>;

/** Answers questions about a list of paths by binary search, so that a claim costs what its directory holds. */
export function indexFiles(paths: ReadonlySetLike<string>): FileIndex {
  const files = Iterator.from(paths.keys()).toArray().sort();

  const firstFrom = (path: string): number => partitionPoint(files, (file) => file < path);
  const startOf = (dir: string): number => (dir ? firstFrom(`${dir}/`) : 0);
  // '0' is the character after '/'.
  const endOf = (dir: string): number => (dir ? firstFrom(`${dir}0`) : files.length);

  return {
    files,
    isFile: (path) => paths.has(path),
    kind(path) {
      if (paths.has(path)) return 'file';
      return !path || files[startOf(path)]?.startsWith(`${path}/`) ? 'dir' : undefined;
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
