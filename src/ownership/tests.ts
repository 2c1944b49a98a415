import { addTo, unique, uniqueBy } from '../base/collections.ts';
import { holds } from '../base/globs/glob.ts';
import { child, dirOf, nameOf } from '../base/paths.ts';
import type { Graph } from '../languages/javascript/graph.ts';
import type { TestFiles } from '../languages/test-files.ts';
import {
  type Claim,
  type Cover,
  type CoveredTest,
  filesOf,
  isSweep,
  type Plan,
  type PlannedAgent,
} from '../plan/plan.ts';
import type { Repo } from '../repo/repo.ts';
import type { ClaimReader } from './claims/reader.ts';

type Draft = Pick<Plan, 'agents' | 'dispatcher' | 'afterwards' | 'byId' | 'order'>;

/** A sweep's change is mechanical, so it needs no say in the tests. A guess from its wording earns no such exemption. */
export const bringsTests = (claim: Claim): boolean =>
  claim.verdict.op !== 'read-only' && claim.via !== 'implied' && !(isSweep(claim) && claim.verdict.basis !== 'wording');

/** The tests that cover claimed files, each with those who may edit it. */
export function findCoveredTests(plan: Draft, testFiles: TestFiles, graph: Graph, repo: Repo): CoveredTest[] {
  const agentOf = (claim: Claim): PlannedAgent => plan.byId.get(claim.holder) ?? plan.dispatcher;
  const claims = plan.agents.flatMap((agent) => agent.writes);
  const sources = new Map<string, Claim[]>();
  const assignments = new Map<string, Claim[]>();
  for (const claim of [...claims, ...plan.dispatcher.writes, ...plan.afterwards]) {
    const assigns = claim.via === 'tests' || !isSweep(claim);
    const covered = bringsTests(claim) && agentOf(claim) !== plan.dispatcher;
    for (const file of assigns || covered ? filesOf(claim) : []) {
      if (!testFiles.isTest(file)) {
        if (covered) addTo(sources, file, claim);
      } else if (assigns) addTo(assignments, file, claim);
    }
  }
  const patterns = claims.filter((claim) => claim.glob.rest && bringsTests(claim));
  const claimsOn = (file: string): Claim[] =>
    sources.get(file) ?? (repo.kind(file) ? [] : patterns.filter((claim) => holds(claim, file)));
  const focus = graph.focusOn((file) => claimsOn(file).length > 0);
  const namedLikeSource = testFiles.namedLike(sources.keys());

  return testFiles.all.flatMap((path): CoveredTest[] => {
    const links = focus.linksFrom(path).filter((link) => !link.typeOnly);
    if (!links.length && !namedLikeSource(path)) return [];
    const namesake = testFiles.namesake(
      path,
      (source) => links.some(({ target }) => target === source) || graph.mentions(path).includes(source),
    );
    const coversOf = (source: string, at?: Cover['at']): Cover[] =>
      claimsOn(source).map((claim) => ({ agent: agentOf(claim), source, claim, at }));
    const byName = namesake ? coversOf(namesake, links.find(({ target }) => target === namesake)?.at) : [];
    const covers = uniqueBy(
      [...byName, ...links.flatMap(({ target, at }) => coversOf(target, at))],
      ({ agent }) => agent,
    );
    covers.sort((a, b) => a.agent.index - b.agent.index);
    if (!covers.length) return [];

    const hasRival = (cover: Cover, among: Cover[]): boolean =>
      among.some(({ agent }) => plan.order.concurrent(cover.agent, agent));
    const assignees = assignments.get(path)?.map(agentOf);
    const candidates = namesake ? byName : covers;
    const owners = assignees ?? candidates.filter((cover) => !hasRival(cover, candidates)).map(({ agent }) => agent);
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

/** Adds each test to its owners' claims, with its snapshot file. */
export function handOutTests(tests: CoveredTest[], reader: ClaimReader, repo: Repo): void {
  for (const { path, covers, owners, assigned } of tests) {
    const snapshot = child(dirOf(path), `__snapshots__/${nameOf(path)}.snap`);
    for (const { agent, claim, source } of assigned ? [] : covers.filter((cover) => owners.includes(cover.agent))) {
      const origin = { ...claim, via: 'cover' as const, text: source };
      for (const file of repo.kind(snapshot) ? [path, snapshot] : [path])
        agent.writes.push(reader.onFile(file, origin));
    }
  }
}
