import { addTo, sortedUnique, uniqueBy } from '../../base/collections.ts';
import { type Contest, findContests } from '../claims/contests.ts';
import { sharesFile } from '../holdings.ts';
import { type Claim, type Claimant, isSweep, shareTree } from '../owner.ts';
import type { Ownership } from '../ownership.ts';
import type { Overlap } from './conflict.ts';

interface Party {
  agent: Claimant;
  claim: Claim;
}
type Group = [kind: Overlap['kind'], parties: Party[]];

/** The sets of two or more parties that `clash` connects. */
function connected(parties: Party[], clash: (a: Claimant, b: Claimant) => boolean): Party[][] {
  const left = new Set(parties);
  const groups: Party[][] = [];
  for (const first of left) {
    left.delete(first);
    const group = [first];
    for (const member of group) {
      for (const other of left) if (clash(member.agent, other.agent) && left.delete(other)) group.push(other);
    }
    if (group.length > 1) groups.push(group.sort((a, b) => a.agent.index - b.agent.index));
  }
  return groups;
}

function groupsIn(contest: Contest<Claim>, ownership: Ownership<Claimant>): Group[] {
  const partiesOf = (claims: Claim[]): Party[] =>
    uniqueBy(claims, (claim) => claim.holder).map((claim) => ({ agent: ownership.owner(claim.holder), claim }));
  const writing = contest.claims.filter(({ via }) => via !== 'reads');
  // An agent that both sweeps and edits a file counts by the sweep.
  const writers = partiesOf([...writing.filter(isSweep), ...writing]);
  const readers = partiesOf(
    contest.claims.filter(({ via, holder }) => via === 'reads' && !writing.some((claim) => claim.holder === holder)),
  );
  const together = (a: Claimant, b: Claimant): boolean => shareTree(a, b) && ownership.concurrent(a, b);
  const against = (one: Party, others: Party[]): Party[] => others.filter(({ agent }) => together(one.agent, agent));

  const sweeps = writers.filter(({ claim }) => isSweep(claim));
  const others = writers.filter(({ claim }) => !isSweep(claim));
  // An agent that deletes a file does not edit it in part, whatever else it says.
  const isSharing = ({ agent }: Party): boolean =>
    contest.paths.every((path) => sharesFile(agent, path)) &&
    !writing.some(({ holder, via }) => holder === agent.id && via === 'deletes');
  const sharers = new Set(others.filter(isSharing).map(({ agent }) => agent));
  const collide = (a: Claimant, b: Claimant): boolean => together(a, b) && !(sharers.has(a) && sharers.has(b));
  const sweepers = new Set(sweeps.map(({ agent }) => agent));
  const sweepGroups =
    sweeps.length < 3
      ? sweeps.flatMap((sweep, n) => against(sweep, [...sweeps.slice(n + 1), ...others]).map((other) => [sweep, other]))
      : connected(writers, (a, b) => (sweepers.has(a) || sweepers.has(b)) && together(a, b));
  const isolated = writers.some(({ agent }) => agent.isolation === 'worktree');
  // Finished work in another tree still has to be merged.
  const mergeGroups = isolated ? connected(writers, (a, b) => !shareTree(a, b) && ownership.unordered(a, b)) : [];
  return [
    ...sweepGroups.map((group): Group => ['sweep', group]),
    ...connected(others, collide).map((group): Group => ['write', group]),
    ...mergeGroups.map((group): Group => ['merge', group]),
    ...readers
      .map((reader): Group => ['read', [reader, ...against(reader, writers)]])
      .filter(([, group]) => group.length > 1),
  ];
}

/** One overlap for each group of concurrent agents that have paths in common through a claim that `matters`. */
export function findOverlaps(ownership: Ownership<Claimant>, matters: (claim: Claim) => boolean): Overlap[] {
  const claims = [...ownership.agents, ownership.dispatcher].flatMap((agent) => [...agent.writes, ...agent.reads]);
  const byKey = new Map<string, Overlap>();
  const byAgent = new Map<Claimant, Overlap[]>();
  const family = (kind: Overlap['kind']): string => (kind === 'sweep' ? 'write' : kind);

  for (const contest of findContests(claims, (claim) => claim.holder)) {
    const concerned = new Set(contest.claims.filter(matters).map(({ holder }) => holder));
    for (const [kind, parties] of groupsIn(contest, ownership)) {
      if (!parties.some(({ agent }) => concerned.has(agent.id))) continue;
      const agents = parties.map(({ agent }) => agent);
      const key = `${kind} ${agents.map(({ index }) => index)}`;
      const known = byKey.get(key);
      if (known) {
        if (known.evidence === contest.evidence) known.paths = known.paths.concat(contest.paths);
        continue;
      }
      // An example path says nothing new about agents that are already known to collide.
      const sure = (earlier: Overlap): boolean =>
        family(earlier.kind) === family(kind) && agents.every((agent) => earlier.agents.includes(agent));
      if (contest.evidence !== 'file' && byAgent.get(agents.at(-1) as Claimant)?.some(sure)) continue;
      const overlap = {
        kind,
        agents,
        claims: parties.map(({ claim }) => claim),
        paths: contest.paths,
        evidence: contest.evidence,
      };
      byKey.set(key, overlap);
      for (const agent of agents) addTo(byAgent, agent, overlap);
    }
  }
  return [...byKey.values()].map((overlap) => ({ ...overlap, paths: sortedUnique(overlap.paths) }));
}
