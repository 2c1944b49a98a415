// The paths that a command acts on, by the columns of its row.

import { expandBraces, hasWildcard } from '../base/globs/glob.ts';
import { child, dirOf, looksLikeFile, nameOf } from '../base/paths.ts';
import type { CommandRow } from '../generated/config.ts';
import { groupsIn, type Match } from './match-row.ts';
import { flagValues, hasFlag, wordsOf } from './options.ts';
import { type Arg, type Invocation, kindOf, type Shell } from './shell.ts';

/** Patterns for the names that a listing can hold. An exclusion only narrows it further, and a path is not followed. */
export function namesListed({ row, options }: Match): string[] | undefined {
  const names = flagValues(options, row.include)
    .map(({ text }) => text.replace(/^\*\*\//, ''))
    .filter((text) => !text.startsWith('!'));
  return names.length && !names.some((name) => /[/[]/.test(name))
    ? names.flatMap((name) => expandBraces(name) ?? '*')
    : undefined;
}

/** Patterns for what a listing of some paths can hold. */
export function pathsListed(match: Match, paths: Arg[], place: Pick<Shell, 'cwd' | 'view'>): Arg[] {
  const names = namesListed(match);
  return paths.flatMap((arg) => {
    const dir = names ? arg.text.replace(/(^|\/)\*$/, '$1.') : arg.text;
    return kindOf(dir, place) === 'dir' ? (names ?? ['*']).map((name) => ({ ...arg, text: `${dir}/**/${name}` })) : arg;
  });
}

export function defaultPaths({ otherwise, matching }: CommandRow, call: Invocation): Arg[] {
  const groups = otherwise?.includes('{n}') ? groupsIn(matching, call) : [''];
  return groups.flatMap((group) =>
    wordsOf(otherwise).map((text) => ({ text: text.replace('{n}', () => group.replaceAll(':', '/')) })),
  );
}

/** The path that a row's `also` or `writes` makes of another. */
export function derivedPath(template: string, path: string, place: Pick<Shell, 'cwd' | 'view'>): string {
  const dir = dirOf(path) || '.';
  const project = kindOf(path, place) === 'file' ? dir : path;
  const blanks: Record<string, string> = { path, dir, project, stem: nameOf(path).replace(/\.\w+$/, '') };
  return template.replace(/\{(\w+)\}/g, (whole, name: string) => blanks[name] ?? whole);
}

/** What a row's `also` adds to each of some paths, of that which exists. */
export const pathsBeside = ({ also }: CommandRow, paths: Arg[], place: Pick<Shell, 'cwd' | 'view'>): Arg[] =>
  paths.flatMap(({ text }) => {
    const path = also && derivedPath(also, text, place);
    return path && kindOf(path, place) ? { text: path } : [];
  });

/** Git's pathspecs: `:/` is the root, `:!x` excludes, and a quoted star crosses directories. */
export function fromPathspecs(args: Arg[], top: () => string): Arg[] {
  const isExclusion = ({ text }: Arg): boolean => /^:(?:[!^]|\([^)]*exclude)/.test(text);
  const plain = ({ text, quoted }: Arg): string => {
    const path = text.replace(/^:(?:\([^)]*\)|[!^/]+)/, '');
    const deep = quoted && !path.includes('**') ? path.replace(/[^/]*\*[^/]*$/, '**/$&') : path;
    return /^:(?:\/|\([^)]*top)/.test(text) ? child(top(), deep) : deep;
  };
  const except = args.filter(isExclusion).map(plain);
  const included = args.filter((arg) => !isExclusion(arg));
  return (included.length || !except.length ? included : [{ text: '.' }]).map((arg) => ({
    ...arg,
    text: plain(arg),
    except: [...(arg.except ?? []), ...except],
  }));
}

export function transfer(
  { row, operands, options }: Match,
  place: Pick<Shell, 'cwd' | 'view'>,
): { sources: Arg[]; destinations: Arg[] } {
  if (row.transfer) {
    const [from, to, ...names] = operands;
    if (!from || !to) return { sources: [], destinations: [] };
    if (row.transfer === 'rename')
      return { sources: [from], destinations: [{ text: `${dirOf(from.text) || '.'}/${nameOf(to.text)}` }] };
    const inside = (dir: Arg): Arg[] =>
      names.length ? names.map(({ text }) => ({ text: `${dir.text}/${text}` })) : [dir];
    return { sources: inside(from), destinations: inside(to) };
  }
  const [named] = flagValues(options, '-t --target-directory');
  const destination = named ?? operands.at(-1);
  const sources = named ? operands : operands.slice(0, -1);
  if (!destination || !sources.length || /^[\w@.-]{2,}:/.test(destination.text))
    return { sources: [], destinations: [] };
  const { text } = destination;
  const intoDirectory =
    named || text.endsWith('/') || kindOf(text, place) === 'dir' || (sources.length > 1 && !looksLikeFile(text));
  if (!intoDirectory || hasFlag(options, '-T --delete')) return { sources, destinations: [destination] };
  const landing = (source: Arg): string =>
    hasWildcard(source.text) || !source.text.endsWith('/') ? nameOf(source.text) : '.';
  return { sources, destinations: sources.map((source) => ({ ...destination, text: `${text}/${landing(source)}` })) };
}
