import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { memoize, sortedUnique } from '../base/collections.ts';
import { LIMITS } from '../base/limits.ts';
import { below, child, isWithin } from '../base/paths.ts';
import { realPath, statOf } from './checkout.ts';
import { aliasIn, git, records, tryGit } from './git.ts';
import type { RepoView } from './repo.ts';

const AS_TEXT = { encoding: 'utf8' } as const;

/** A checkout as it is on the disk now. Asks git only what a `stat` cannot tell. */
export function liveView(root: string): RepoView {
  return {
    root,
    kind(path) {
      const stat = statOf(`${root}/${path}`);
      return stat && (stat.isDirectory() ? 'dir' : 'file');
    },
    filesUnder: memoize((dir: string) => {
      const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', `:(literal)${dir || '.'}`];
      return sortedUnique(records(git(root, args)));
    }),
    read(path) {
      try {
        const text = readFileSync(`${root}/${path}`, AS_TEXT);
        return text.length > LIMITS.sourceBytes ? undefined : text;
      } catch {
        return undefined;
      }
    },
    real(path) {
      const real = realPath(resolve(root, path));
      return isWithin(root, real) ? below(root, real) : real;
    },
    gitAlias: memoize((name: string) => aliasIn(root, name)),
    ignored: memoize((path: string) => tryGit(root, ['check-ignore', '--quiet', '--', `./${path}`]).status === 0),
  };
}

/** The same, but that the checkouts which lie inside this one count as outside it. */
export function viewWithout(root: string, others: readonly string[]): RepoView {
  const view = liveView(root);
  const nested = others.filter((other) => other !== root && isWithin(root, other)).map((other) => below(root, other));
  const real = (path: string): string => {
    const inside = view.real(path);
    return nested.some((dir) => isWithin(dir, inside)) ? child(root, inside) : inside;
  };
  return { ...view, real };
}
