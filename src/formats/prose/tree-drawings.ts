import { child, looksLikeFile } from '../../base/paths.ts';
import { asPath, type ProsePath } from './paths.ts';

const TREE_MARKS = /^[\s│|├└─┬`+\\-]*?[├└`+|\\][─-]{1,3}\s*/;

/** Follows a drawing of a directory tree line by line, and gives each entry's whole path. */
export function treeWalker(): (text: string) => ProsePath | undefined {
  const dirs: { indent: number; path: string }[] = [];
  return (text) => {
    const marks = TREE_MARKS.exec(text)?.[0];
    const start = marks?.length ?? text.search(/\S|$/);
    const word = /^\S+/.exec(text.slice(start))?.[0] ?? '';
    if (!/\w/.test(word)) return undefined;
    while ((dirs.at(-1)?.indent ?? -1) >= start) dirs.pop();
    const parent = dirs.at(-1)?.path ?? '';
    const name = asPath(word, true) ?? (marks && /^[\w.-]+$/.test(word) ? word : undefined);
    if (!name || (!marks && !parent && !word.endsWith('/'))) return undefined;
    const path = name.startsWith(`${parent}/`) ? name : child(parent, name);
    if (!looksLikeFile(name) || name.endsWith('/')) dirs.push({ indent: start, path: path.replace(/\/$/, '') });
    return { path, start, end: start + word.length, role: 'changed' };
  };
}
