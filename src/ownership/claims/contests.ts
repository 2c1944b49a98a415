import { addTo } from '../../base/collections.ts';
import { expand, isFileGlob, type PathSet, spellGlob } from '../../base/globs/glob.ts';
import { commonPath, contains, mayMeet } from '../../base/globs/intersect.ts';
import { LIMITS } from '../../base/limits.ts';
import { ancestors } from '../../base/paths.ts';
import { indexFiles } from '../../repo/file-index.ts';
import { caseMatters } from './resolve.ts';

/** A set of paths, with the existing files in it. */
export interface Expanded extends PathSet {
  files: readonly string[];
}

/** Paths that several claims hold. */
export interface Contest<Claim> {
  claims: Claim[];
  paths: string[];
  /** A file that exists or is named; a pattern that holds another; or only a file that both could match. */
  evidence: 'file' | 'containment' | 'possibility';
}

/** Patterns are compared in pairs, so their number is bounded. `claim` is the first past the limit. */
export class TooManyPatterns<Claim> extends Error {
  claim: Claim;
  constructor(claim: Claim) {
    super(`more than ${LIMITS.patternPairs} pairs of patterns could meet`);
    this.claim = claim;
  }
}

/** Every way in which claims meet, the surest first. Claims of one `party` do not contest each other. */
export function findContests<Claim extends Expanded>(
  claims: Claim[],
  party: (claim: Claim) => unknown,
): Contest<Claim>[] {
  const contested = (group: Claim[]): boolean => group.some((claim) => party(claim) !== party(group[0] as Claim));
  const patterns = [...patternContests(claims, contested)];
  return [
    ...fileContests(claims).filter((contest) => contested(contest.claims)),
    ...patterns.filter((contest) => contest.evidence === 'containment'),
    ...patterns.filter((contest) => contest.evidence === 'possibility'),
  ];
}

function fileContests<Claim extends Expanded>(claims: Claim[]): Contest<Claim>[] {
  const isNew = (claim: Claim): boolean => isFileGlob(claim.glob) && !claim.files.length;
  const named = indexFiles(new Set(claims.filter(isNew).map((claim) => claim.glob.base)));
  const holders = new Map<string, number[]>();
  claims.forEach((claim, n) => {
    const glob = { ...claim.glob, nocase: claim.glob.nocase || !caseMatters(claim.glob) };
    const tree = { kind: () => undefined, filesUnder: (dir: string) => namedWithin(dir) };
    const future = named.files.length ? expand({ glob, except: claim.except }, tree) : [];
    for (const paths of [claim.files, future]) for (const path of paths) addTo(holders, path, n);
  });
  function namedWithin(dir: string): readonly string[] {
    return named.kind(dir) === 'file' ? [dir, ...named.filesUnder(dir)] : named.filesUnder(dir);
  }

  const shared = [...holders].filter(([, indexes]) => indexes.length > 1);
  return [...Map.groupBy(shared, ([, indexes]) => indexes.join()).values()].map((group) => ({
    claims: (group[0]?.[1] ?? []).map((n) => claims[n] as Claim),
    paths: group.map(([path]) => path),
    evidence: 'file',
  }));
}

function* patternContests<Claim extends Expanded>(
  claims: Claim[],
  contested: (group: Claim[]) => boolean,
): Generator<Contest<Claim>> {
  const spelling = (claim: Claim): string => [claim.glob, ...claim.except].map(spellGlob).join('\0');
  const alike = Map.groupBy(
    claims.filter((claim) => !isFileGlob(claim.glob)),
    spelling,
  );
  const byBase = Map.groupBy(alike.values(), (group) => (group[0] as Claim).glob.base);
  const pairs: [Claim, Claim, Claim[]][] = [];
  for (const [base, groups] of byBase) {
    // Two patterns can only meet if the base of one holds the base of the other.
    const above = ancestors(base).flatMap((dir) => byBase.get(dir) ?? []);
    for (const [n, group] of groups.entries()) {
      for (const other of [...above, ...groups.slice(0, n + 1)]) {
        const [a, b] = [other[0] as Claim, group[0] as Claim];
        if (!mayMeet(a.glob, b.glob)) continue;
        const both = other === group ? group : [...other, ...group];
        if (contested(both) && pairs.push([a, b, both]) > LIMITS.patternPairs) throw new TooManyPatterns(b);
      }
    }
  }
  for (const [a, b, both] of pairs) {
    const path = commonPath(a, b);
    if (path === undefined) continue;
    const sure = a === b || contains(a, b) || contains(b, a);
    yield { claims: both, paths: [path], evidence: sure ? 'containment' : 'possibility' };
  }
}
