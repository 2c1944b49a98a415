import { unique } from '../base/collections.ts';
import { fold } from '../base/paths.ts';
import type { Owner } from './owner.ts';

type Indexed = { index: number };

/** Which agents finish before which. Agents are given by their position in the manifest. */
export interface Order {
  before(a: Indexed, b: Indexed): boolean;
  /** Anyone past the last agent, as the dispatcher is, runs beside all. */
  concurrent(a: Indexed, b: Indexed): boolean;
  /** For each agent, those that its `after` names. */
  after: number[][];
  /** Each agent at the earliest step at which it can start. */
  waves: number[][];
  waveOf: number[];
  /** The names in `after` that no agent of the same plan has. */
  unknown: { agent: number; name: string }[];
  /** Each waits for the next, and the last for the first. */
  cycles: number[][];
}

export function orderAgents(agents: readonly Pick<Owner, 'id' | 'plan' | 'after' | 'wave'>[]): Order {
  const total = agents.length;
  const indexes = new Map(agents.map(({ plan, id }, index) => [`${plan}\0${fold(id)}`, index]));
  const indexOf = (plan: string, name: string): number | undefined => indexes.get(`${plan}\0${fold(name)}`);
  const unknown = agents.flatMap(({ plan, after }, agent) =>
    after.filter((name) => indexOf(plan, name) === undefined).map((name) => ({ agent, name })),
  );
  const after = agents.map(({ plan, after: names }) => unique(names.flatMap((name) => indexOf(plan, name) ?? [])));

  // One extra node stands for the end of each numbered wave, which keeps the edges linear in the agents.
  const waitsFor = after.map((list) => [...list]);
  const inWaves = [...agents.keys()].filter((index) => agents[index]?.wave !== undefined);
  for (const ofOnePlan of Map.groupBy(inWaves, (index) => agents[index]?.plan).values()) {
    const numbered = Map.groupBy(ofOnePlan, (index) => agents[index]?.wave ?? 0);
    for (const [n, [, members]] of [...numbered].sort(([a], [b]) => a - b).entries()) {
      if (n) for (const member of members) waitsFor[member]?.push(waitsFor.length - 1);
      waitsFor.push(members);
    }
  }

  const words = (total >> 5) + 1;
  const ancestry = waitsFor.map(() => new Uint32Array(words));
  const level = waitsFor.map(() => 0);
  const cycles: number[][] = [];
  for (const component of stronglyConnected(waitsFor)) {
    const bits = new Uint32Array(words);
    let depth = 0;
    for (const earlier of component.flatMap((node) => waitsFor[node] ?? [])) {
      const inherited = ancestry[earlier] as Uint32Array;
      for (let word = 0; word < words; word += 1) bits[word] = (bits[word] as number) | (inherited[word] as number);
      if (earlier < total) bits[earlier >> 5] = (bits[earlier >> 5] as number) | (1 << (earlier & 31));
      if (component.length === 1 || !component.includes(earlier))
        depth = Math.max(depth, (level[earlier] as number) + Number(earlier < total));
    }
    for (const node of component) [ancestry[node], level[node]] = [bits, depth];
    const first = Math.min(...component);
    if (component.length > 1 || waitsFor[first]?.includes(first))
      cycles.push(cycleThrough(first, waitsFor).filter((node) => node < total));
  }

  const before = (a: Indexed, b: Indexed): boolean =>
    a.index < total &&
    b.index < total &&
    (((ancestry[b.index]?.[a.index >> 5] as number) >>> (a.index & 31)) & 1) === 1;
  const waves = [...Map.groupBy(agents.keys(), (index) => level[index] as number)]
    .sort(([a], [b]) => a - b)
    .map(([, wave]) => wave);
  const waveOf = agents.map(() => 0);
  for (const [n, wave] of waves.entries()) for (const index of wave) waveOf[index] = n;
  return {
    before,
    concurrent: (a, b) => a.index !== b.index && !before(a, b) && !before(b, a),
    after,
    waves,
    waveOf,
    unknown,
    cycles,
  };
}

/** Kosaraju's components, each after those that it has edges to. Iterative, as a chain may be thousands long. */
function stronglyConnected(edges: number[][]): number[][] {
  const reversed: number[][] = edges.map(() => []);
  for (const [from, targets] of edges.entries()) for (const to of targets) reversed[to]?.push(from);
  const finished: number[] = [];
  const seen = new Set<number>();
  for (const root of edges.keys()) {
    for (const stack = seen.has(root) ? [] : [root]; stack.length; ) {
      const node = stack.at(-1) as number;
      seen.add(node);
      const next = reversed[node]?.pop();
      if (next === undefined) finished.push(stack.pop() as number);
      else if (!seen.has(next)) stack.push(next);
    }
  }
  const components: number[][] = [];
  for (const root of finished.reverse()) {
    if (!seen.delete(root)) continue;
    const component = [root];
    for (const node of component) for (const next of edges[node] ?? []) if (seen.delete(next)) component.push(next);
    components.push(component);
  }
  return components;
}

function cycleThrough(start: number, edges: number[][]): number[] {
  const cameFrom = new Map<number, number>();
  for (const queue = [start]; queue.length && !cameFrom.has(start); ) {
    const node = queue.shift() as number;
    for (const next of edges[node] ?? []) {
      if (cameFrom.has(next)) continue;
      cameFrom.set(next, node);
      queue.push(next);
    }
  }
  const cycle: number[] = [];
  for (let node = cameFrom.get(start) as number; node !== start; node = cameFrom.get(node) as number)
    cycle.unshift(node);
  return [start, ...cycle];
}
