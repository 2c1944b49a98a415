// Holding files in part, and giving them up.

import { type Glob, holds, isFileGlob, type PathSet } from '../base/globs/glob.ts';
import { contains, mayMeet } from '../base/globs/intersect.ts';
import type { Holding, Owner } from './owner.ts';

export const setOfFile = (path: string): PathSet => ({ glob: { base: path, rest: '' }, except: [] });

/** Whether an owner has a file only in part. A claim that names the file outweighs its patterns. */
export function sharesFile({ writes }: Pick<Owner, 'writes'>, path: string): boolean {
  if (!writes.some(({ shared }) => shared)) return false;
  const held = writes.filter((claim) => holds(claim, path));
  const named = held.filter(({ glob }) => isFileGlob(glob));
  return (named.length ? named : held).some(({ shared }) => shared);
}

/** Whether each of some sets lies within one of some claims. */
export const coverAll = (claims: readonly PathSet[], sets: readonly PathSet[]): boolean =>
  sets.every((set) =>
    claims.some((claim) => (isFileGlob(set.glob) ? holds(claim, set.glob.base) : contains(claim, set))),
  );

/** What is left of some claims without some paths. */
export function without<Claim extends PathSet>(claims: Claim[], globs: readonly Glob[]): Claim[] {
  if (!globs.length) return claims;
  const gone = globs.map((glob) => ({ glob, except: [] }));
  return claims
    .filter((claim) => !coverAll(gone, [claim]))
    .map((claim) => {
      const holes = isFileGlob(claim.glob) ? [] : globs.filter((glob) => mayMeet(glob, claim.glob));
      return holes.length ? { ...claim, except: [...claim.except, ...holes] } : claim;
    });
}

/** The part of some claims that their owner has to itself. */
export const unshared = (writes: Holding[]): Holding[] =>
  without(
    writes,
    writes.flatMap(({ shared, glob }) => (shared ? glob : [])),
  );
