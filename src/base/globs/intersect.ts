import { below, child, isWithin } from '../paths.ts';
import { fixedEnding, type Glob, holds, isFileGlob, type PathSet, spellGlob } from './glob.ts';

// A pattern becomes an automaton over a path with a slash appended. A state is an index into its tokens.
const STAR = 0;
const ANY = 1;
const BETWEEN_DIRS = 2;
const INSIDE_DIR = 3;
type Automaton = (string | typeof STAR | typeof ANY | typeof BETWEEN_DIRS | typeof INSIDE_DIR)[];

const MOST_STATES = 20_000;
const GAVE_UP = Symbol('gave up');

function automaton(glob: Glob, from: string): Automaton {
  const literal = below(from, glob.base);
  const tokens: Automaton = literal ? [...literal.split(''), '/'] : [];
  for (const segment of (glob.rest || '**').split('/')) {
    if (segment === '**') tokens.push(BETWEEN_DIRS, INSIDE_DIR);
    else tokens.push(...segment.split('').map((c) => (c === '*' ? STAR : c === '?' ? ANY : c)), '/');
  }
  return tokens;
}

/** A state and those that it reaches without reading anything. */
function reachable(tokens: Automaton, state: number): number[] {
  const skip = tokens[state] === STAR ? 1 : tokens[state] === BETWEEN_DIRS ? 2 : 0;
  return skip ? [state, ...reachable(tokens, state + skip)] : [state];
}

function step(tokens: Automaton, state: number, character: string): number[] {
  const token = tokens[state];
  if (character === '/') {
    if (token === INSIDE_DIR) return reachable(tokens, state - 1);
    return token === '/' ? reachable(tokens, state + 1) : [];
  }
  if (token === STAR || token === INSIDE_DIR) return reachable(tokens, state);
  return token === character || token === ANY || token === BETWEEN_DIRS ? reachable(tokens, state + 1) : [];
}

interface Position {
  path: string;
  /** One state for each wanted pattern, and every possible state for each unwanted one. */
  wanted: number[];
  unwanted: number[][];
}

const combinations = (choices: number[][]): number[][] =>
  choices.reduce<number[][]>((all, options) => all.flatMap((so) => options.map((option) => [...so, option])), [[]]);

const lastSegment = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The shortest path that every `wanted` pattern matches and no `unwanted` one does. */
function search(wanted: Glob[], unwanted: Glob[]): string | undefined | typeof GAVE_UP {
  const deepest = wanted.map((glob) => glob.base).reduce((a, b) => (a.length > b.length ? a : b));
  const relevant = unwanted.filter(({ base }) => isWithin(base, deepest) || isWithin(deepest, base));
  const from = [...wanted, ...relevant].map((glob) => glob.base).reduce((a, b) => (a.length < b.length ? a : b));
  const yes = wanted.map((glob) => automaton(glob, from));
  const no = relevant.map((glob) => automaton(glob, from));
  const used = new Set([...yes, ...no].flat());
  const fresh = [...'xyzqwkj0123456789_'].find((character) => !used.has(character)) ?? '\u00e6';

  const start = no.map((tokens) => reachable(tokens, 0));
  const queue: Position[] = combinations(yes.map((tokens) => reachable(tokens, 0))).map((states) => ({
    path: '',
    wanted: states,
    unwanted: start,
  }));
  const seen = new Set<string>();
  for (const { path, wanted: states, unwanted: sets } of queue) {
    const accepted = path && states.every((state, n) => state === yes[n]?.length);
    if (accepted && !sets.some((set, n) => set.includes(no[n]?.length ?? -1))) return child(from, path.slice(0, -1));
    if (seen.size > MOST_STATES) return GAVE_UP;

    // Any character that no pattern expects here behaves like the fresh one.
    const expected = states.map((state, n) => yes[n]?.[state]).filter((token) => typeof token === 'string');
    for (const character of expected.length ? expected.slice(0, 1) : [fresh, '/']) {
      if (character === '/' && /^\.{0,2}$/.test(lastSegment(path))) continue;
      const next = path + character;
      const nextSets = sets.map((set, n) =>
        [...new Set(set.flatMap((state) => step(no[n] as Automaton, state, character)))].sort((a, b) => a - b),
      );
      const dots = /^\.{0,2}$/.exec(lastSegment(next))?.[0].length;
      for (const nextStates of combinations(states.map((state, n) => step(yes[n] as Automaton, state, character)))) {
        const key = `${nextStates}|${dots}|${nextSets.join(';')}`;
        if (seen.has(key)) continue;
        seen.add(key);
        queue.push({ path: next, wanted: nextStates, unwanted: nextSets });
      }
    }
  }
  return undefined;
}

const fixedStart = ({ rest }: Glob): string => rest.slice(0, rest.search(/[*?]|$/));

/** Whether the fixed parts of two patterns leave it open that they meet. */
export function mayMeet(a: Glob, b: Glob): boolean {
  const [endA, endB] = [fixedEnding(a), fixedEnding(b)];
  const [startA, startB] = a.base === b.base ? [fixedStart(a), fixedStart(b)] : ['', ''];
  return (endA.endsWith(endB) || endB.endsWith(endA)) && (startA.startsWith(startB) || startB.startsWith(startA));
}

/** A path that both sets hold, whether or not it exists. */
export function commonPath(a: PathSet, b: PathSet): string | undefined {
  const both = (path: string): boolean => holds(a, path) && holds(b, path);
  if (!isWithin(a.glob.base, b.glob.base) && !isWithin(b.glob.base, a.glob.base)) return undefined;
  if (isFileGlob(a.glob) || isFileGlob(b.glob)) {
    return [a.glob, b.glob].filter(isFileGlob).map(spellGlob).find(both);
  }
  if (!mayMeet(a.glob, b.glob)) return undefined;

  const found = search([a.glob, b.glob], [...a.except, ...b.except]);
  // A false alarm about exclusions too tangled to follow is better than a missed collision.
  if (found === GAVE_UP) return spellGlob(a.glob);
  if (found === undefined) return undefined;
  // The shortest path may be a bare `.css`, or a directory itself; a file's name makes better evidence.
  const named =
    fixedEnding(a.glob) || fixedEnding(b.glob)
      ? found.replace(/(^|\/)(\.[^/]+)$/, '$1x$2')
      : child(found.replace(/(?:^|\/)x$/, ''), 'x');
  return [named, found].find(both);
}

/** Whether `outer` holds every path that `inner` holds. */
export const contains = (outer: PathSet, inner: PathSet): boolean =>
  isWithin(outer.glob.base, inner.glob.base) &&
  search([inner.glob], [...inner.except, outer.glob]) === undefined &&
  outer.except.every(
    (hole) =>
      (!isWithin(hole.base, inner.glob.base) && !isWithin(inner.glob.base, hole.base)) ||
      search([inner.glob, hole], inner.except) === undefined,
  );
