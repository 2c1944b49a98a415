import { groupBy } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { ancestors, isWithin } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { besides, type Cover, isWriter, type Plan, type PlannedAgent, shareTree } from '../../plan/plan.ts';
import type { RuleReport } from '../lint.ts';
import { installs, isFixable } from './fixable.ts';
import { type Constraints, isAcyclic, linksFor, schedule } from './schedule.ts';

/** One value to add to one agent. */
export interface Addition {
  agent: PlannedAgent;
  key: 'after' | 'tests';
  value: string;
  reason: string;
}

type Pair = [number, number];

/** The order that the manifest already gives, as pairs. */
function givenOrder({ agents, order }: Plan): Pair[] {
  const numbered = [
    ...groupBy(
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
export function findRemedies(plan: Plan, errors: RuleReport[]): Addition[] {
  const { agents, order } = plan;
  const existing = givenOrder(plan);
  const constraints: Constraints = { size: agents.length, before: [...existing], apart: [], preferred: [] };
  const reasons = new Map<number, string>();
  const keyOf = (a: number, b: number): number => Math.min(a, b) * agents.length + Math.max(a, b);
  // Sweeps go before the edits that they would erase, and readers after the work that they report on.
  const rank = (agent: PlannedAgent): number => (agent.op === 'sweep' ? 0 : isWriter(agent) ? 1 : 2);

  function separate(a: PlannedAgent, b: PlannedAgent, reason: string): void {
    if (b === plan.dispatcher || !order.concurrent(a, b) || reasons.has(keyOf(a.index, b.index))) return;
    reasons.set(keyOf(a.index, b.index), reason);
    constraints.apart.push([a.index, b.index]);
    if (rank(a) !== rank(b)) constraints.preferred.push(rank(a) < rank(b) ? [a.index, b.index] : [b.index, a.index]);
  }
  /** Demands an order, unless that contradicts one already demanded; then the pairs are only kept apart. */
  function demand(pairs: [PlannedAgent, PlannedAgent][], reason: string): void {
    const open = pairs.filter(([a, b]) => a !== plan.dispatcher && b !== plan.dispatcher && order.concurrent(a, b));
    for (const [a, b] of open) separate(a, b, reason);
    const before = [...constraints.before, ...open.map(([a, b]): Pair => [a.index, b.index])];
    if (isAcyclic(agents.length, before)) constraints.before = before;
  }

  const partiesOf = (report: RuleReport): PlannedAgent[] =>
    (report.agents ?? []).flatMap((id) => plan.byId.get(id) ?? []);
  const fixable = errors.filter((report) => isFixable(report.rule.id, report.agents ?? [], plan));
  for (const report of fixable.toSorted(
    (a, b) => Number(b.rule.id === 'tree-wide-command') - Number(a.rule.id === 'tree-wide-command'),
  )) {
    const parties = partiesOf(report);
    const [first, second] = parties as [PlannedAgent, PlannedAgent];
    const { id } = report.rule;
    const reason = report.paths?.length ? `${id} on ${code(report.paths[0] as string)}` : id;
    if (id === 'tree-wide-command') {
      const others = besides(plan, first).filter((other) => shareTree(first, other));
      demand(
        others.filter((other) => !installs(other)).map((other) => [first, other]),
        `${code(first.id)} installs packages`,
      );
      for (const other of others) separate(first, other, 'both install packages');
    } else if (id === 'deploy-during-run')
      demand(
        besides(plan, first)
          .filter(({ writes }) => writes.length)
          .map((other) => [other, first]),
        `${code(first.id)} deploys`,
      );
    else if (id === 'broken-import') demand([[second, first]], reason);
    else if (id === 'read-write-overlap') for (const writer of parties.slice(1)) separate(first, writer, reason);
    else if (id !== 'shared-test')
      for (const [n, a] of parties.entries()) for (const b of parties.slice(n + 1)) separate(a, b, reason);
  }

  const assigned: Addition[] = [];
  const contested = new Set(
    fixable.filter(({ rule }) => rule.id === 'shared-test').flatMap(({ paths }) => paths ?? []),
  );
  for (const { path, rivals } of plan.tests.filter((test) => contested.has(test.path))) {
    // Whoever gets the test must keep clear of sweeps over it and of those who read it.
    const holders = agents.filter(
      (other) => anyHolds(other.writes, path) || (!isWriter(other) && anyHolds(other.reads, path)),
    );
    const clashes = (owner: PlannedAgent): PlannedAgent[] =>
      holders.filter(
        (other) =>
          shareTree(owner, other) && order.concurrent(owner, other) && !reasons.has(keyOf(owner.index, other.index)),
      );
    // Other things being equal, it goes with the source that lies nearest to it.
    const nearness = ({ source }: Cover): number => ancestors(path).filter((dir) => isWithin(dir, source)).length;
    const [owner] = rivals
      .toSorted((a, b) => clashes(a.agent).length - clashes(b.agent).length || nearness(b) - nearness(a))
      .map(({ agent }) => agent) as [PlannedAgent];
    for (const other of clashes(owner)) separate(owner, other, `both need ${code(path)}`);
    assigned.push({ agent: owner, key: 'tests', value: path, reason: 'shared-test' });
  }

  const demanded = new Set(constraints.before.slice(existing.length).map(([a, b]) => keyOf(a, b)));
  constraints.preferred = constraints.preferred.filter(([a, b]) => !demanded.has(keyOf(a, b)));
  const links = constraints.apart.length ? linksFor(schedule(constraints), existing, constraints.apart) : [];
  return [
    ...links.map(
      ([earlier, later]): Addition => ({
        agent: agents[later] as PlannedAgent,
        key: 'after',
        value: agents[earlier]?.id ?? '',
        reason: reasons.get(keyOf(earlier, later)) ?? '',
      }),
    ),
    ...assigned,
  ];
}
