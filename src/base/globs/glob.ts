import { makeRe } from 'micromatch';
import { LIMITS } from '../limits.ts';
import { below, child, isWithin } from '../paths.ts';

/** A pattern without braces, split at its first wildcard. */
export interface Glob {
  /** The literal leading segments. */
  base: string;
  /** '' for one file. A final `**` also matches the directory itself. */
  rest: string;
  nocase?: boolean;
}

/** A set of paths: one pattern, less its exclusions. */
export interface PathSet {
  glob: Glob;
  except: Glob[];
}

export const hasWildcard = (text: string): boolean => /[*?]/.test(text);

export const isFileGlob = (glob: Glob): boolean => glob.rest === '';

export const spellGlob = (glob: Glob): string => child(glob.base, glob.rest);

/** The text that every match ends with. */
export const fixedEnding = ({ rest }: Glob): string =>
  rest.slice(Math.max(...['*', '?', '/'].map((mark) => rest.lastIndexOf(mark))) + 1);

/** Splits a normalised pattern. */
export function toGlob(pattern: string): Glob {
  const wildcard = pattern.search(/[*?]/);
  if (wildcard < 0) return { base: pattern, rest: '' };
  const cut = pattern.lastIndexOf('/', wildcard);
  const rest = pattern
    .slice(cut + 1)
    .split('/')
    // Whoever writes `**.ts` means every depth.
    .map((segment) =>
      /^\*{2,}$/.test(segment)
        ? '**'
        : segment.replace(/\*+/g, '*').replace(/^/, segment.startsWith('**') ? '**/' : ''),
    )
    .join('/')
    .replace(/(?:\*\*\/)+\*\*/g, '**');
  return { base: pattern.slice(0, Math.max(0, cut)), rest };
}

const OPTIONS = { dot: true, noextglob: true, nonegate: true, nobrace: true, fastpaths: false, windows: false };
const MOST_COMPILED = 20_000;
const compiled = new Map<string, RegExp[]>();

function expressions({ rest, nocase }: Glob): RegExp[] {
  const key = `${nocase ? 'i' : 'c'}${rest}`;
  let found = compiled.get(key);
  if (!found) {
    // Brackets and parentheses are route names, not classes and groups.
    const escaped = rest.normalize('NFC').replace(/[[\](){}+@$|^!".]/g, '\\$&');
    const patterns = escaped.endsWith('/**') ? [escaped, escaped.slice(0, -3)] : [escaped];
    found = patterns
      .map((pattern) => makeRe(pattern, OPTIONS))
      .map(({ source }) => new RegExp(source, nocase ? 'si' : 's'));
    // A session that lives long meets ever new patterns.
    if (compiled.size >= MOST_COMPILED) compiled.clear();
    compiled.set(key, found);
  }
  return found;
}

/** The one judge of a match. A name that turns out to be a directory holds what is below it. */
export function matcher(glob: Glob): (path: string) => boolean {
  const { base, rest } = glob;
  if (rest === '' || rest === '**') return (path) => isWithin(base, path);
  let tests: RegExp[] | undefined;
  const accented = /[\x80-\uffff]/.test(rest);
  // Most paths fail on their ending, which is far cheaper to test than the pattern.
  const ending = accented ? '' : fixedEnding(glob).toLowerCase();
  return (path) => {
    if ((ending && path.slice(-ending.length).toLowerCase() !== ending) || !isWithin(base, path)) return false;
    const tail = accented ? below(base, path).normalize('NFC') : below(base, path);
    tests ??= expressions(glob);
    return tests.some((test) => test.test(tail));
  };
}

const matchers = new WeakMap<Glob, (path: string) => boolean>();

export function matches(glob: Glob, path: string): boolean {
  if (!isWithin(glob.base, path)) return false;
  const test = matchers.get(glob) ?? matcher(glob);
  matchers.set(glob, test);
  return test(path);
}

export const holds = ({ glob, except }: PathSet, path: string): boolean =>
  matches(glob, path) && !except.some((excluded) => matches(excluded, path));

export const anyHolds = (sets: readonly PathSet[], path: string): boolean => sets.some((set) => holds(set, path));

/** The files of a tree that a set holds. */
export function expand(
  { glob, except }: PathSet,
  tree: { kind(path: string): string | undefined; filesUnder(dir: string): readonly string[] },
): string[] {
  const candidates = tree.kind(glob.base) === 'file' ? [glob.base] : tree.filesUnder(glob.base);
  const excluded = except.map(matcher);
  const included = matcher(glob);
  return candidates.filter((path) => included(path) && !excluded.some((test) => test(path)));
}

/** Matches patterns from a table or the config. One without a slash matches a file's name at any depth. */
export function patternMatcher(patterns: readonly string[]): (path: string) => boolean {
  const tests = patterns
    .flatMap((pattern) => expandBraces(pattern) ?? [])
    .map((pattern) => matcher(toGlob(pattern.includes('/') ? pattern.replace(/^\.?\/|\/$/g, '') : `**/${pattern}`)));
  return (path) => tests.some((test) => test(path));
}

/** Like `anyHolds`, for a path from git, to which a whole submodule is one path. */
export const anyReaches = (sets: readonly PathSet[], path: string): boolean =>
  anyHolds(sets, path) || sets.some(({ glob }) => glob.base.startsWith(`${path}/`));

/**
 * Expands `{a,b}`; undefined past `most` results. micromatch's own expansion drops quotes and reads ranges,
 * and cannot be stopped early.
 */
export function expandBraces(pattern: string, most: number = LIMITS.braceExpansions): string[] | undefined {
  const done: string[] = [];
  const pending = [pattern];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const group = firstGroup(next);
    if (!group) done.push(next);
    else for (const option of group.options.reverse()) pending.push(group.before + option + group.after);
    if (done.length + pending.length > most) return undefined;
  }
  return [...new Set(done)];
}

/** The leftmost outermost pair of braces that has a comma of its own. */
function firstGroup(text: string): { before: string; options: string[]; after: string } | undefined {
  const open: number[][] = [];
  let cuts: number[] | undefined;
  for (const { 0: mark, index } of text.matchAll(/[{},]/g)) {
    if (mark === '{') open.push([index]);
    else open.at(-1)?.push(index);
    const closed = mark === '}' ? open.pop() : undefined;
    if (closed && closed.length > 2 && (!cuts || (closed[0] as number) < (cuts[0] as number))) cuts = closed;
  }
  if (!cuts) return undefined;
  const marks = cuts;
  return {
    before: text.slice(0, marks[0]),
    options: marks.slice(1).map((end, n) => text.slice((marks[n] as number) + 1, end)),
    after: text.slice((marks.at(-1) as number) + 1),
  };
}

export interface ClaimIndex {
  holds(path: string): boolean;
  /** One of the sets is that very file. */
  names(path: string): boolean;
}

/** As `anyHolds`, without trying each of many names. */
export function indexClaims(sets: readonly PathSet[]): ClaimIndex {
  const named = new Set(sets.filter(({ glob }) => isFileGlob(glob)).map(({ glob }) => glob.base));
  const patterns = sets.filter(({ glob }) => !isFileGlob(glob));
  return { names: (path) => named.has(path), holds: (path) => named.has(path) || anyHolds(patterns, path) };
}

export const WHOLE_TREE: PathSet[] = [{ glob: { base: '', rest: '**' }, except: [] }];
