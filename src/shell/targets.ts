import { anyHolds, expand, type Glob, isFileGlob, matches, type PathSet, toGlob } from '../base/globs/glob.ts';
import { LIMITS } from '../base/limits.ts';
import { child, isAbsolute, looksLikeFile, nameOf } from '../base/paths.ts';
import type { RepoView } from '../repo/repo.ts';
import type { Target } from './effects.ts';

/** A target as patterns: relative inside the repository, absolute outside it. */
export interface Reached {
  sets: PathSet[];
  base: string;
  outside: boolean;
}

function patternOf(path: string, view: RepoView): Glob {
  // Matching many stars in one name takes exponential time, and one star matches no less.
  const { base, rest } = toGlob(
    path.replace(/[^/]+/g, (name) => (name.split('*').length > LIMITS.starsPerSegment + 1 ? '*' : name)),
  );
  const real = view.real(base || '/');
  if (!rest) return { base: real, rest: !isAbsolute(real) && view.kind(real) === 'dir' ? '**' : '' };
  return {
    base: real,
    rest: looksLikeFile(rest) || nameOf(rest) === '**' ? rest : `${rest}/**`.replace(/^(?:\*\*\/)?\*\/\*\*$/, '**'),
  };
}

export function reachedBy(target: Target, view: RepoView): Reached {
  const glob = patternOf(target.path, view);
  const except = target.except?.map((path) => patternOf(path, view)) ?? [];
  const filtered =
    target.only && glob.rest.endsWith('**')
      ? target.only.map((extension) => ({ ...glob, rest: `${glob.rest}/*.${extension}` }))
      : [glob];
  return { sets: filtered.map((one) => ({ glob: one, except })), base: glob.base, outside: isAbsolute(glob.base) };
}

/** The files that a target names, or matches now. */
export const filesReached = ({ sets }: Pick<Reached, 'sets'>, view: RepoView): string[] =>
  sets.flatMap((set) => (isFileGlob(set.glob) ? [set.glob.base] : expand(set, view)));

/** A path that the pattern could match. */
export const sampleOf = ({ base, rest }: Glob): string =>
  child(base, rest.replace(/\*\*\//g, '').replace(/\*\*?|\?/g, 'x'));

/** Whether a target outside the repository takes in the directory `dir`. */
export const engulfs = ({ sets }: Reached, dir: string): boolean =>
  sets.some(({ glob }) =>
    matches({ ...glob, base: glob.base.replace(/^\/$/, '') }, glob.base === '/' ? dir.slice(1) : dir),
  );

/** Whether one claim plainly holds the whole target, so that no files need listing. */
export const plainlyWithin = ({ base, sets }: Reached, claims: readonly PathSet[]): boolean =>
  sets.every(({ glob }) => isFileGlob(glob))
    ? anyHolds(claims, base)
    : claims.some(({ glob, except }) => glob.rest === '**' && !except.length && matches(glob, base));
