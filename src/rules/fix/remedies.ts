import { compare } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { ancestors, isWithin } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { type Claimant, isWriter, shareTree } from '../../ownership/owner.ts';
import type { Cover } from '../../ownership/tests.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Remedy, RuleReport } from '../rule.ts';
import { type Constraints, isAcyclic, linksFor, schedule } from './schedule.ts';

/** One value to add to one agent. */
export interface Addition {
  agent: Claimant;
  key: 'after' | 'tests';
  value: string;
  reason: string;
}

type Pair = [number, number];

/** The order that the manifest already gives, as pairs. */
function givenOrder({ agents, order }: Plan): Pair[] {
  const numbered = [
    ...Map.groupBy(
      agents.filter(({ spec }) => spec.wave),
      ({ spec }) => spec.wave?.value ?? 0,
    ),
  ]
    .sort(([a], [b]) => a - b)
    .map(([, wave]) => wave);
  return [
    ...order.after.flatMap((earlier, agent) => earlier.map((other): Pair => [other, agent])),
    ...numbered.flatMap((wave, n) => (numbered[n - 1] ?? []).flatMap((a) => wave.map((b): Pair => [a.index, b.index]))),
  ];
}

/** The `after` links and test assignments that clear the errors. */
export function additionsFor(plan: Plan, errors: RuleReport[]): Addition[] {
  const { agents, order, ownership } = plan;
  const existing = givenOrder(plan);
  const constraints: Constraints = { size: agents.length, before: [...existing], apart: [], preferred: [] };
  const reasons = new Map<number, string>();
  const keyOf = (a: number, b: number): number => Math.min(a, b) * agents.length + Math.max(a, b);
  // Sweeps go before the edits that they would erase, and readers after the work that they report on.
  const rank = (agent: Claimant): number => (agent.op === 'sweep' ? 0 : isWriter(agent) ? 1 : 2);

  function separate(a: Claimant, b: Claimant, reason: string): void {
    if ([a, b].includes(ownership.dispatcher) || !order.concurrent(a, b) || reasons.has(keyOf(a.index, b.index)))
      return;
    reasons.set(keyOf(a.index, b.index), reason);
    constraints.apart.push([a.index, b.index]);
    if (rank(a) !== rank(b)) constraints.preferred.push(rank(a) < rank(b) ? [a.index, b.index] : [b.index, a.index]);
  }
  /** Demands an order, unless that contradicts one already demanded; then the pairs are only kept apart. */
  function demand(pairs: [Claimant, Claimant][], reason: string): void {
    const open = pairs.filter(([a, b]) => ![a, b].includes(ownership.dispatcher) && order.concurrent(a, b));
    for (const [a, b] of open) separate(a, b, reason);
    const before = [...constraints.before, ...open.map(([a, b]): Pair => [a.index, b.index])];
    if (isAcyclic(agents.length, before)) constraints.before = before;
  }

  const remedies = errors.flatMap(({ fix, rule, paths: [path] = [] }) =>
    (fix?.() ?? []).map((remedy) => ({
      reason: path ? `${rule.id} on ${code(path)}` : rule.id,
      rule: rule.id,
      ...remedy,
    })),
  );
  const isBasic = (remedy: Remedy): number => Number(remedy.kind === 'order' && !!remedy.basic);
  for (const remedy of remedies.toSorted((a, b) => isBasic(b) - isBasic(a))) {
    if (remedy.kind === 'order') demand(remedy.pairs, remedy.reason);
    if (remedy.kind === 'separate') for (const [a, b] of remedy.pairs) separate(a, b, remedy.reason);
  }

  const assigned: Addition[] = [];
  const contested = remedies.flatMap((remedy) =>
    remedy.kind === 'assign-tests' ? remedy.tests.map((test) => ({ ...test, reason: remedy.rule })) : [],
  );
  for (const { path, rivals, reason } of contested.sort((a, b) => compare(a.path, b.path))) {
    // Whoever gets the test must keep clear of sweeps over it and of those who read it.
    const holders = agents.filter(
      (other) => anyHolds(other.writes, path) || (!isWriter(other) && anyHolds(other.reads, path)),
    );
    const clashes = (owner: Claimant): Claimant[] =>
      holders.filter(
        (other) =>
          shareTree(owner, other) && order.concurrent(owner, other) && !reasons.has(keyOf(owner.index, other.index)),
      );
    // Other things being equal, it goes with the source that lies nearest to it.
    const nearness = ({ source }: Cover): number => ancestors(path).filter((dir) => isWithin(dir, source)).length;
    const [owner] = rivals
      .toSorted((a, b) => clashes(a.agent).length - clashes(b.agent).length || nearness(b) - nearness(a))
      .map(({ agent }) => agent) as [Claimant];
    for (const other of clashes(owner)) separate(owner, other, `both need ${code(path)}`);
    assigned.push({ agent: owner, key: 'tests', value: path, reason });
  }

  const demanded = new Set(constraints.before.slice(existing.length).map(([a, b]) => keyOf(a, b)));
  constraints.preferred = constraints.preferred.filter(([a, b]) => !demanded.has(keyOf(a, b)));
  const links = constraints.apart.length ? linksFor(schedule(constraints), existing, constraints.apart) : [];
  return [
    ...links.map(
      ([earlier, later]): Addition => ({
        agent: agents[later] as Claimant,
        key: 'after',
        value: agents[earlier]?.id ?? '',
        reason: reasons.get(keyOf(earlier, later)) ?? '',
      }),
    ),
    ...assigned,
  ];
}
