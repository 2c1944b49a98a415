import { addTo, unique, uniqueBy } from '../base/collections.ts';
import { holds } from '../base/globs/glob.ts';
import { dirOf, nameOf, stemOf } from '../base/paths.ts';
import type { Place } from '../base/source.ts';
import type { Imports, Link } from '../languages/language.ts';
import { importerOf, isBarrel, languageOf } from '../languages/registry.ts';
import type { TestFiles } from '../languages/test-files.ts';
import type { Repo } from '../repo/repo.ts';
import { claimOnFile } from './claims/reader.ts';
import type { TestConflict } from './conflicts/conflict.ts';
import { sharesFile } from './holdings.ts';
import { type Claim, type Claimant, filesOf, isSweep } from './owner.ts';
import type { Ownership } from './ownership.ts';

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

/** A test that is named after a barrel is the test of the file that has its folder's name, or of its only other file. */
function behindBarrel(named: string, links: Link[], repo: Repo): string | undefined {
  const dir = dirOf(named);
  const beside = repo.children(dir).filter((name) => name !== nameOf(named) && !/test|spec/.test(name));
  const main = links.find(
    ({ target }) => dirOf(target) === dir && (stemOf(target) === nameOf(dir) || beside.length === 1),
  );
  return main && isBarrel(named, repo.read(named) ?? '') ? main.target : undefined;
}

/** The tests that cover claimed files, each with those who may edit it. */
export function findCoveredTests(
  ownership: Ownership<Claimant>,
  testFiles: TestFiles,
  imports: Imports,
  repo: Repo,
): CoveredTest[] {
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
  if (!sources.keys().some(importerOf) && !patterns.length) return [];
  const linksFrom = imports.linksTo((file) => claimsOn(file).length > 0);
  const namedLikeSource = testFiles.namedLike(sources.keys());

  return testFiles.all().flatMap((path): CoveredTest[] => {
    const links = linksFrom(path).filter((link) => !link.typeOnly);
    if (!links.length && !namedLikeSource(path)) return [];
    const named = testFiles.namesake(
      path,
      (source) => links.some(({ target }) => target === source) || imports.mayImport(path, source),
    );
    const namesake = named && !claimsOn(named).length ? (behindBarrel(named, links, repo) ?? named) : named;
    const coversOf = (source: string, at?: Cover['at']): Cover[] =>
      claimsOn(source).map((claim) => ({
        agent: agentOf(claim),
        source,
        claim,
        at,
        shared: sharesFile(agentOf(claim), source) || undefined,
      }));
    const byName = namesake ? coversOf(namesake, links.find(({ target }) => target === namesake)?.at) : [];
    const covers = uniqueBy(
      [...byName, ...links.flatMap(({ target, at }) => coversOf(target, at))],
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
