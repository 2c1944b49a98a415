/** Agents are numbered from 0. */
export interface Constraints {
  size: number;
  /** [a, b]: a finishes before b starts. These must not form a cycle. */
  before: [number, number][];
  /** Pairs that may not run together. */
  apart: [number, number][];
  /** Pairs among `apart` that are better in this order, where that costs no wave. */
  preferred: [number, number][];
}

/** Enough to try everything for a dozen agents; past it, the best schedule so far stands. */
const EFFORT = 400_000;

function adjacency(size: number, pairs: [number, number][]): number[][] {
  const lists: number[][] = Array.from({ length: size }, () => []);
  for (const [from, to] of pairs) lists[from]?.push(to);
  return lists;
}

const flipped = (pairs: [number, number][]): [number, number][] => pairs.map(([a, b]) => [b, a]);

/** For each agent, how many waves must follow it. Undefined if the order has a cycle. */
function tails(size: number, before: [number, number][]): number[] | undefined {
  const earlier = adjacency(size, flipped(before));
  const waiting = adjacency(size, before).map((later) => later.length);
  const tail = waiting.map(() => 0);
  const ready = [...waiting.keys()].filter((agent) => !waiting[agent]);
  for (const agent of ready) {
    for (const previous of earlier[agent] ?? []) {
      tail[previous] = Math.max(tail[previous] as number, (tail[agent] as number) + 1);
      waiting[previous] = (waiting[previous] as number) - 1;
      if (!waiting[previous]) ready.push(previous);
    }
  }
  return ready.length === size ? tail : undefined;
}

export const isAcyclic = (size: number, before: [number, number][]): boolean => !!tails(size, before);

/** Returns a search that fits a group of agents into at most so many waves, by colouring the most hemmed-in first. */
function searcher(
  size: number,
  before: [number, number][],
  rivals: number[][],
): (group: number[], most: number) => Map<number, number> | undefined {
  const tail = tails(size, before);
  const [earlier, later] = [adjacency(size, flipped(before)), adjacency(size, before)];
  return (group, most) => {
    if (!tail) return undefined;
    const waves = new Map<number, number>();
    const unplaced = new Map(
      group.map((agent) => [agent, { waitsFor: earlier[agent]?.length ?? 0, taken: new Map<number, number>() }]),
    );
    let effort = most === Infinity ? Infinity : EFFORT + group.length ** 2;

    function mark(agent: number, wave: number, change: 1 | -1): void {
      for (const next of later[agent] ?? []) (unplaced.get(next) as { waitsFor: number }).waitsFor -= change;
      for (const rival of rivals[agent] ?? []) {
        const taken = unplaced.get(rival)?.taken;
        const times = (taken?.get(wave) ?? 0) + change;
        if (times) taken?.set(wave, times);
        else taken?.delete(wave);
      }
    }
    function place(): boolean {
      let [agent, urgency] = [-1, -1];
      for (const [candidate, { waitsFor, taken }] of unplaced) {
        const score = (taken.size + (tail?.[candidate] ?? 0)) * size + (rivals[candidate]?.length ?? 0);
        if (!waitsFor && (score > urgency || (score === urgency && candidate < agent)))
          [agent, urgency] = [candidate, score];
      }
      const state = unplaced.get(agent);
      if (!state) return true;
      effort -= unplaced.size + (rivals[agent]?.length ?? 0);
      unplaced.delete(agent);
      const first = (earlier[agent] ?? []).reduce(
        (wave, previous) => Math.max(wave, (waves.get(previous) as number) + 1),
        0,
      );
      for (let wave = first; wave + (tail?.[agent] ?? 0) < most && effort > 0; wave += 1) {
        if (state.taken.has(wave)) continue;
        waves.set(agent, wave);
        mark(agent, wave, 1);
        if (place()) return true;
        mark(agent, wave, -1);
      }
      unplaced.set(agent, state);
      return false;
    }
    return place() ? waves : undefined;
  };
}

/** Agents that no constraint links are scheduled apart. */
function linkedGroups(size: number, pairs: [number, number][]): number[][] {
  const neighbours = adjacency(size, [...pairs, ...flipped(pairs)]);
  const left = new Set(neighbours.keys());
  return [...neighbours.keys()].flatMap((first) => {
    const group = left.delete(first) ? [first] : [];
    for (const agent of group) for (const next of neighbours[agent] ?? []) if (left.delete(next)) group.push(next);
    return group.length ? [group] : [];
  });
}

/** A set of agents that all conflict, which no schedule can beat. */
function cliqueSize(group: number[], rivals: number[][]): number {
  const byDegree = group.toSorted((a, b) => (rivals[b]?.length ?? 0) - (rivals[a]?.length ?? 0));
  let candidates = new Set(byDegree);
  let size = 0;
  for (const agent of byDegree) {
    if (!candidates.has(agent)) continue;
    size += 1;
    candidates = new Set(rivals[agent]?.filter((rival) => candidates.has(rival)));
  }
  return size;
}

const lengthOf = (waves: Map<number, number>): number =>
  [...waves.values()].reduce((most, wave) => Math.max(most, wave + 1), 0);

/** The wave of each agent, in as few waves as can be found. */
export function schedule({ size, before, apart, preferred }: Constraints): number[] {
  const rivals = adjacency(size, [...apart, ...flipped(apart)]).map((list) => [...new Set(list)]);
  const freely = searcher(size, before, rivals);
  const asPreferred = preferred.length ? searcher(size, [...before, ...preferred], rivals) : undefined;

  let needed = 1;
  const groups = linkedGroups(size, [...before, ...apart]).map((group) => {
    let best = freely(group, Infinity) as Map<number, number>;
    const floor = Math.max(needed, cliqueSize(group, rivals));
    for (
      let shorter: typeof best | undefined = best;
      shorter;
      shorter = lengthOf(best) > floor ? freely(group, lengthOf(best) - 1) : undefined
    )
      best = shorter;
    needed = Math.max(needed, lengthOf(best));
    return { group, best };
  });

  const waves: number[] = [];
  for (const { group, best } of groups)
    for (const [agent, wave] of asPreferred?.(group, needed) ?? best) waves[agent] = wave;
  return waves;
}

/** The fewest `after` links, as [earlier, later], that keep every conflicting pair in the order of `waves`. */
export function linksFor(
  waves: number[],
  existing: [number, number][],
  needed: [number, number][],
): [number, number][] {
  const waveOf = (agent: number): number => waves[agent] as number;
  const given = adjacency(waves.length, flipped(existing));
  const wanted = adjacency(
    waves.length,
    needed.map(([a, b]) => (waveOf(a) < waveOf(b) ? [b, a] : [a, b])),
  );
  const ancestry = waves.map((_, agent) => 1n << BigInt(agent));
  const links: [number, number][] = [];
  for (const agent of [...waves.keys()].sort((a, b) => waveOf(a) - waveOf(b))) {
    let known = (given[agent] ?? []).reduce(
      (bits, earlier) => bits | (ancestry[earlier] as bigint),
      ancestry[agent] as bigint,
    );
    for (const earlier of (wanted[agent] ?? []).sort((a, b) => waveOf(b) - waveOf(a) || a - b)) {
      if ((known >> BigInt(earlier)) & 1n) continue;
      known |= ancestry[earlier] as bigint;
      links.push([earlier, agent]);
    }
    ancestry[agent] = known;
  }
  return links;
}
