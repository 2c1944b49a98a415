import { child, dirOf } from '../../base/paths.ts';

/** The repository path that a relative path leads to from `dir`. It starts with `..` if it leaves the repository. */
export function joinPath(dir: string, path: string): string {
  // Most are a few steps up and then plain names, which need no splitting.
  let [base, at] = [dir, path.startsWith('./') ? 2 : 0];
  for (; base && path.startsWith('../', at); at += 3) base = dirOf(base);
  const rest = path.slice(at);
  if (!dir.startsWith('..') && !/^[./]|\/[./]|\/$/.test(rest)) return child(base, rest);
  const segments = dir ? dir.split('/') : [];
  for (const segment of path.split('/')) {
    if (segment === '..' && segments.length && segments.at(-1) !== '..') segments.pop();
    else if (segment && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

export function splitBare(specifier: string): [name: string, subpath: string] {
  const cut = specifier.indexOf('/', specifier.startsWith('@') ? specifier.indexOf('/') + 1 : 0);
  return cut < 0 ? [specifier, ''] : [specifier.slice(0, cut), specifier.slice(cut + 1)];
}

export const isRelativeSpecifier = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier);

/** `..` and `./a/` mean a directory, even beside a file of that name. */
export const namesDirectory = (specifier: string): boolean => /(?:^|\/)\.{0,2}$/.test(specifier);
