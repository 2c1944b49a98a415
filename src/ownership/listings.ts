import { uniqueBy } from '../base/collections.ts';
import { anyHolds, isFileGlob } from '../base/globs/glob.ts';
import { child } from '../base/paths.ts';
import { listFinder } from '../languages/listings.ts';
import type { Repo } from '../repo/repo.ts';
import { claimOnFile } from './claims/reader.ts';
import type { Claim, Claimant } from './owner.ts';
import type { Ownership } from './ownership.ts';

const ADDS_AN_ENTRY: Claim['verdict'] = { op: 'targeted', reason: 'it lists a file', basis: 'structure' };

/** The files that a claim adds to the tree by name, or takes from it. */
function comingOrGoing(claim: Claim): readonly string[] {
  const { via, glob, files } = claim;
  if (via === 'deletes') return files;
  if (files.length) return [];
  // A new folder among Rust modules is a module too.
  return isFileGlob(glob) ? [glob.base] : [child(glob.base, 'mod.rs')].filter((index) => anyHolds([claim], index));
}

/** The claims on the files that must list what some claims create, or stop listing what they delete. */
export function listingClaims(ownership: Ownership<Claimant>, isAsked: (claim: Claim) => boolean, repo: Repo): Claim[] {
  const listOf = listFinder(repo);
  /** Someone who works before or after it has the list by name, and so does the wiring. */
  const isSeenTo = (list: string, agent: Claimant): boolean =>
    ownership.isDispatchers(list) ||
    anyHolds(agent.writes, list) ||
    ownership.agents.some(
      (other) =>
        other.writes.some(({ via, glob }) => via !== 'listing' && glob.base === list) &&
        !ownership.unordered(agent, other),
    );
  return ownership.agents.flatMap((agent) => {
    const needed = (agent.op === 'read-only' ? [] : agent.writes.filter(isAsked)).flatMap((claim) =>
      comingOrGoing(claim).flatMap((file) => {
        const list = listOf(file);
        return list ? { claim, file, list } : [];
      }),
    );
    return uniqueBy(needed, ({ list }) => list)
      .filter(({ list }) => !isSeenTo(list, agent))
      .map(({ claim: { holder, at }, file, list }) =>
        claimOnFile(list, { holder, at, via: 'listing', text: file, verdict: ADDS_AN_ENTRY }, repo),
      );
  });
}
