import { unique } from '../base/collections.ts';
import type { Config } from '../base/config.ts';
import type { Manifest } from '../formats/manifest.ts';
import { pathsIn } from '../formats/prose/paths.ts';
import { conflictsOf } from '../ownership/conflicts/conflict.ts';
import type { Claimant } from '../ownership/owner.ts';
import type { Repo } from '../repo/repo.ts';
import { buildPlan } from './build.ts';
import type { Plan, PlannedAgent } from './plan.ts';

/** A task whose files are unknown, or that installs packages, has to keep its place among all the others. */
const isBarrier = ({ writes, commands }: PlannedAgent): boolean =>
  !writes.length ||
  commands.some(({ effects }) => effects.some((effect) => effect.kind === 'reach' && effect.reach === 'install'));

/** Whether a task's text names a file that another creates, by its path or as an import. */
function usesNewFile(text: string, mentioned: string[], creator: PlannedAgent): boolean {
  return creator.writes.some(({ glob: { base, rest }, files }) => {
    const stem = /([\w-]{3,})\.\w+$/.exec(base)?.[1];
    if (rest || files.length) return false;
    return (
      mentioned.includes(base) ||
      (!!stem &&
        stem !== 'index' &&
        text.includes(stem) &&
        new RegExp(`(?:from|import|require)\\b.*[/. ]${stem}\\b`).test(text))
    );
  });
}

/** The waves that a sequential plan could safely run in. Tasks that touch keep the order in which they were written. */
export async function buildParallelPlan(manifest: Manifest, repo: Repo, config?: Config): Promise<Plan> {
  const unordered = { ...manifest, agents: manifest.agents.map((agent) => ({ ...agent, wave: undefined })) };
  const [written, loose] = [await buildPlan(manifest, repo, config), await buildPlan(unordered, repo, config)];
  const sequence = written.order.waves.flat().flatMap((index) => loose.agents[index] ?? []);
  const groups: Claimant[][] = [
    ...conflictsOf(loose.conflicts, 'sweep', 'write', 'merge', 'read')
      .filter(({ evidence }) => evidence !== 'possibility')
      .map(({ agents }) => agents),
    ...loose.tests
      .filter(({ assigned, namesake }) => !assigned && !namesake)
      .map(({ rivals }) => rivals.map(({ agent }) => agent)),
  ];

  const waitsFor = new Map<PlannedAgent, PlannedAgent[]>();
  const ancestry = new Map<PlannedAgent, Set<PlannedAgent>>();
  for (const [n, agent] of sequence.entries()) {
    const text = agent.tasks.map((task) => task.text.value).join('\n');
    const mentioned = pathsIn(text).map(({ path }) => path);
    const touching = new Set(groups.filter((group) => group.includes(agent)).flat());
    const known = new Set<PlannedAgent>();
    const direct: PlannedAgent[] = [];
    for (const earlier of sequence.slice(0, n).reverse()) {
      if (
        known.has(earlier) ||
        !(touching.has(earlier) || isBarrier(agent) || isBarrier(earlier) || usesNewFile(text, mentioned, earlier))
      )
        continue;
      direct.unshift(earlier);
      for (const before of [earlier, ...(ancestry.get(earlier) ?? [])]) known.add(before);
    }
    waitsFor.set(agent, direct);
    ancestry.set(agent, known);
  }
  const agents = loose.agents.map((agent) => {
    const names = unique([
      ...agent.spec.after.map(({ value }) => value),
      ...(waitsFor.get(agent) ?? []).map(({ id }) => id),
    ]);
    return { ...agent.spec, after: names.map((value) => ({ value, at: agent.at })) };
  });
  return buildPlan({ ...manifest, agents }, repo, config);
}
