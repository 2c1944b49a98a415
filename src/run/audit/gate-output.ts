import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { once, unique } from '../../base/collections.ts';
import { forwardSlashes, nameOf } from '../../base/paths.ts';
import type { Repo } from '../../repo/repo.ts';

/** Failures are summed up at the end of a long output. */
const MOST_BYTES = 2 ** 20;
/** Parentheses and brackets may be part of a route's name, or may only surround a path. */
const WORDS = [/[^\s:'"`,;<>|=#()[\]{}]+/g, /[^\s:'"`,;<>|=#]+/g];
/** The line of a test that passed, in the common runners. */
const PASSED = /^\s*(?:[✓✔√]|ok\b|PASS\b)|\sPASSED\b/;

/** The files of a repository that a command's output names, in their order there. */
export function filesNamedIn(log: string, repo: Repo): string[] {
  const output = forwardSlashes(stripVTControlCharacters(readFileSync(log).subarray(-MOST_BYTES).toString()));
  const roots = unique([encodeURI(repo.root), repo.root]);
  const text = roots
    .reduce((rest, root) => rest.replaceAll(`file://${root}/`, ' ').replaceAll(`${root}/`, ' '), output)
    .split('\n')
    .filter((line) => !PASSED.test(line))
    .join('\n');
  const byName = once(() => Map.groupBy(repo.files, nameOf));
  // A tool that runs in a package gives paths from there.
  function fileMeant(word: string): string | [] {
    const path = word.replace(/^(?:\.\.?\/)+|\.+$/g, '');
    const alike = byName().get(nameOf(path)) ?? [];
    if (alike.includes(path)) return path;
    const [file, another] = path.includes('.') ? alike.filter((one) => one.endsWith(`/${path}`)) : [];
    return file && !another ? file : [];
  }
  return unique(unique(WORDS.flatMap((pattern) => text.match(pattern) ?? [])).flatMap(fileMeant));
}
