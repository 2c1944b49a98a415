import { addTo, sortedUnique, unique, uniqueBy } from '../base/collections.ts';
import { holds, type PathSet } from '../base/globs/glob.ts';
import { type Place, placeIn } from '../base/source.ts';
import type { UnreadFile } from '../languages/language.ts';
import { languageOf } from '../languages/registry.ts';
import type { TestFiles } from '../languages/test-files.ts';
import type { Repo } from '../repo/repo.ts';
import { claimOnFile } from './claims/reader.ts';
import type { TestConflict } from './conflicts/conflict.ts';
import { sharesFile } from './holdings.ts';
import { type Claim, type Claimant, filesOf, isSweep } from './owner.ts';
import type { Ownership } from './ownership.ts';
import { findTestTies, sourceAt } from './test-ties.ts';

export interface Cover {
  agent: Claimant;
  source: string;
  claim: Claim;
  /** The agent shares the source, and so the test. */
  shared?: true;
  /** The import; undefined if the test is only named after the source. */
  at?: Place;
}

/** A test that covers claimed files. */
export interface CoveredTest {
  path: string;
  /** One for each agent. */
  covers: Cover[];
  /** The covers whose agents run beside another's. */
  rivals: Cover[];
  assigned: boolean;
  namesake?: string;
  owners: Claimant[];
}

/** A sweep's change is mechanical, so it needs no say in the tests. A guess from its wording earns no such exemption. */
export const bringsTests = (claim: Claim): boolean =>
  claim.verdict.op !== 'read-only' &&
  claim.via !== 'implied' &&
  claim.via !== 'listing' &&
  !(isSweep(claim) && claim.verdict.basis !== 'wording');

/** The same set, spelt the same way whoever claims it. */
const plainSets = (claims: Claim[]): PathSet[] =>
  sortedUnique(claims.map(({ glob, except }) => JSON.stringify({ glob, except }))).map((text) => JSON.parse(text));

/** The tests that cover claimed files, each with those who may edit it. */
export async function findCoveredTests(
  ownership: Ownership<Claimant>,
  testFiles: TestFiles,
  repo: Repo,
): Promise<{ tests: CoveredTest[]; unread: UnreadFile[] }> {
  const agentOf = (claim: Claim): Claimant => ownership.owner(claim.holder);
  const all = ownership.agents.flatMap((agent) => agent.writes);
  const claims = all.filter(({ via }) => via !== 'cover');
  const handedOut = Map.groupBy(
    all.filter(({ via }) => via === 'cover'),
    ({ glob }) => glob.base,
  );
  const sources = new Map<string, Claim[]>();
  const assignments = new Map<string, Claim[]>();
  for (const claim of [...claims, ...ownership.dispatcher.writes, ...ownership.afterwards]) {
    const assigns = claim.via === 'tests' || !isSweep(claim);
    const covered = bringsTests(claim) && agentOf(claim) !== ownership.dispatcher;
    for (const file of assigns || covered ? filesOf(claim) : []) {
      if (!testFiles.isTest(file)) {
        if (covered) addTo(sources, file, claim);
      } else if (assigns) addTo(assignments, file, claim);
    }
  }
  const patterns = claims.filter((claim) => claim.glob.rest && bringsTests(claim));
  const claimsOn = (file: string): Claim[] =>
    sources.get(file) ?? (!patterns.length || repo.kind(file) ? [] : patterns.filter((claim) => holds(claim, file)));
  const question = {
    sources: [...sources.keys()].sort(),
    patterns: plainSets(patterns),
    planned: plainSets(all.filter((claim) => !isSweep(claim) && (claim.glob.rest || !claim.files.length))),
    isOpenEnded: patterns.some(({ files }) => !files.length),
  };
  const { ties, unread } = await findTestTies(question, testFiles, repo);

  const tests = ties.flatMap(({ path, links, namesake }): CoveredTest[] => {
    const source = sourceAt(path, repo);
    const placed = links.map(({ target, span }) => ({ target, at: placeIn(source, ...span) }));
    const coversOf = (source: string, at?: Cover['at']): Cover[] =>
      claimsOn(source).map((claim) => ({
        agent: agentOf(claim),
        source,
        claim,
        at,
        shared: sharesFile(agentOf(claim), source) || undefined,
      }));
    const byName = namesake ? coversOf(namesake, placed.find(({ target }) => target === namesake)?.at) : [];
    const covers = uniqueBy(
      [...byName, ...placed.flatMap(({ target, at }) => coversOf(target, at))],
      ({ agent }) => agent,
    );
    covers.sort((a, b) => a.agent.index - b.agent.index);
    if (!covers.length) return [];

    const hasRival = (cover: Cover, among: Cover[]): boolean =>
      among.some(({ agent, shared }) => !(shared && cover.shared) && ownership.concurrent(cover.agent, agent));
    const assignees = assignments.get(path)?.map(agentOf);
    const candidates = namesake ? byName : covers;
    // A test that an agent has been given stays with it.
    const given = handedOut.get(path) ?? [];
    const isFree = ({ agent, shared }: Cover): boolean =>
      !given.some((claim) => !(shared && claim.shared) && ownership.concurrent(agent, agentOf(claim)));
    const owners = assignees ?? [
      ...given.map(agentOf),
      ...candidates.filter((cover) => !hasRival(cover, candidates) && isFree(cover)).map(({ agent }) => agent),
    ];
    return [
      {
        path,
        covers,
        rivals: covers.filter((cover) => hasRival(cover, covers)),
        assigned: !!assignees,
        namesake,
        owners: unique(owners),
      },
    ];
  });
  return { tests, unread };
}

/** The claims that give each test, and the files that go with it, to those of its owners who lack it. */
export function testClaims(tests: CoveredTest[], repo: Repo): Claim[] {
  return tests.flatMap(({ path, covers, owners, assigned }) => {
    const files = [
      path,
      ...(languageOf(path)
        ?.tests.companions?.(path)
        .filter((file) => repo.kind(file)) ?? []),
    ];
    const lacks = ({ writes }: Claimant): boolean =>
      !writes.some(({ via, glob }) => via === 'cover' && glob.base === path);
    return (assigned ? [] : covers.filter(({ agent }) => owners.includes(agent) && lacks(agent))).flatMap(
      ({ claim, source, shared }) =>
        files.map((file) => claimOnFile(file, { ...claim, shared, via: 'cover', text: source }, repo)),
    );
  });
}

export function findTestConflicts(tests: CoveredTest[]): TestConflict[] {
  // Agents that claim the very same source have an overlap instead.
  const contested = tests.filter(
    ({ rivals, assigned }) => !assigned && new Set(rivals.map(({ source }) => source)).size > 1,
  );
  const causes = Map.groupBy(contested, (test) => `${!test.namesake} ${test.rivals.map(({ agent }) => agent.index)}`);
  return [...causes.values()].map((group) => ({
    kind: 'test',
    agents: (group[0] as CoveredTest).rivals.map(({ agent }) => agent),
    claims: unique(group.flatMap(({ rivals }) => rivals.map(({ claim }) => claim))),
    tests: group,
  }));
}
