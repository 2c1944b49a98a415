import { addTo } from '../base/collections.ts';
import { locate } from '../base/source.ts';
import type { Isolation } from '../formats/manifest.ts';
import type { Op } from '../formats/ops.ts';
import { type Contest, findContests } from '../ownership/claims/contests.ts';
import { type Claim, filesOf, isBrought } from '../ownership/owner.ts';
import type { Plan, PlannedAgent } from '../plan/plan.ts';

/** A plan as plain JSON; schemas/plan.schema.json describes it. */
export interface PlanView {
  format: string;
  concurrency?: number;
  waves: string[][];
  longestChain: string[];
  edges: { from: string; to: string; reason: string }[];
  agents: {
    id: string;
    op: Op;
    isolation: Isolation;
    location: { file: string; line: number };
    tasks: { text: string; op: Op; reason: string }[];
    claims: { text: string; via: Claim['via']; line: number; files: number; isNew: boolean }[];
    files: string[];
    tests: string[];
  }[];
}

/** Why one agent has to wait for another, as far as the files tell. */
function reasonFinder(plan: Plan): (from: PlannedAgent, to: PlannedAgent) => string | undefined {
  const contestsOf = new Map<string, Contest<Claim>[]>();
  const claims = plan.order.waves.length > 1 ? plan.agents.flatMap(({ writes, reads }) => [...writes, ...reads]) : [];
  for (const contest of findContests(claims, ({ holder }) => holder)) {
    for (const holder of new Set(contest.claims.map((claim) => claim.holder))) addTo(contestsOf, holder, contest);
  }
  return (from, to) => {
    const writes = (contest: Contest<Claim>, { id }: PlannedAgent): boolean =>
      contest.claims.some(({ holder, via }) => holder === id && via !== 'reads');
    const theirs = new Set(contestsOf.get(from.id));
    const common = (contestsOf.get(to.id) ?? []).filter(
      (contest) => theirs.has(contest) && (writes(contest, from) || writes(contest, to)),
    );
    const [first] = common;
    const resource = to.spec.uses.find(
      ({ value }) => value !== 'port' && from.spec.uses.some((other) => other.value === value),
    );
    if (!first) return resource && `both use ${resource.value}`;
    const more = common.filter(({ evidence }) => evidence === 'file').flatMap(({ paths }) => paths).length - 1;
    const paths = `${first.evidence === 'file' ? '' : 'files such as '}${first.paths[0]}${more > 0 ? ` and ${more} more` : ''}`;
    return writes(first, from) && writes(first, to)
      ? `both write ${paths}`
      : `${writes(first, from) ? to.id : from.id} reads ${paths}`;
  };
}

export function viewPlan(plan: Plan): PlanView {
  const { agents, order } = plan;
  const waves = order.waves.map((wave) => wave.flatMap((index) => agents[index] ?? []));
  const reasonFor = reasonFinder(plan);
  const previousWave = (agent: PlannedAgent): PlannedAgent[] =>
    (waves[(order.waveOf[agent.index] ?? 0) - 1] ?? []).filter((other) => order.before(other, agent));

  const edges = agents.flatMap((to) => {
    const named = (order.after[to.index] ?? []).flatMap((index) => agents[index] ?? []);
    const declared = named.map((from) => ({
      from: from.id,
      to: to.id,
      reason: reasonFor(from, to) ?? 'declared; they share no file',
    }));
    // Wave numbers order every pair. Only the pairs that need it are worth drawing, or else one to show the step.
    const earlier = to.spec.wave ? previousWave(to).filter((from) => !named.includes(from)) : [];
    const needed = earlier.slice(0, 50).flatMap((from) => {
      const reason = reasonFor(from, to);
      return reason ? [{ from: from.id, to: to.id, reason }] : [];
    });
    const step =
      declared.length + needed.length
        ? []
        : earlier
            .slice(-1)
            .map((from) => ({ from: from.id, to: to.id, reason: 'an earlier wave; they share no file' }));
    return [...declared, ...needed, ...step];
  });

  const longestChain: string[] = [];
  for (let agent = waves.at(-1)?.[0]; agent; agent = previousWave(agent)[0]) longestChain.unshift(agent.id);

  return {
    format: plan.manifest.format,
    concurrency: plan.manifest.concurrency,
    waves: waves.map((wave) => wave.map(({ id }) => id)),
    longestChain,
    edges,
    agents: agents.map(({ id, op, isolation, at, tasks, writes, reads, files, tests }) => ({
      id,
      op,
      isolation,
      location: { file: at.source.file, line: locate(at).line },
      tasks: tasks.map((task) => ({ text: task.text.value, op: task.op, reason: task.reason })),
      claims: [
        ...Map.groupBy(
          [...writes, ...reads].filter((claim) => !isBrought(claim)),
          ({ via, text }) => `${via} ${text}`,
        ).values(),
      ].flatMap((group) =>
        group.slice(0, 1).map(({ text, via, at: place }) => ({
          text,
          via,
          line: locate(place).line,
          files: new Set(group.flatMap(filesOf)).size,
          isNew: group.every((claim) => !claim.files.length),
        })),
      ),
      files,
      tests,
    })),
  };
}
