import type { Config } from '../base/config.ts';
import { fold } from '../base/paths.ts';
import type { Text } from '../base/source.ts';
import type { Manifest } from '../formats/manifest.ts';
import type { Repo } from '../repo/repo.ts';
import { buildPlan } from './build.ts';
import type { Plan } from './plan.ts';

/** The same manifest, with a prefix on each id that `needs` one. */
export function withPrefixedIds(manifest: Manifest, prefix: string, needs: (id: string) => boolean): Manifest {
  const renamed = (id: Text): Text => (needs(id.value) ? { ...id, value: prefix + id.value } : id);
  return {
    ...manifest,
    agents: manifest.agents.map((agent) => ({ ...agent, id: renamed(agent.id), after: agent.after.map(renamed) })),
  };
}

/** Plans that are to run at the same time. Each has the conflicts that it would meet if it joined those before it. */
export async function buildTogether(manifests: Manifest[], repo: Repo, config?: Config): Promise<Plan[]> {
  const plans: Plan[] = [];
  for (const manifest of manifests) {
    const sound = plans.filter(({ problems }) => !problems.length);
    const agents = sound.flatMap((plan) => plan.agents);
    const company = {
      agents,
      dispatcher: sound.flatMap(({ dispatcher }) => dispatcher.writes),
      afterwards: sound.flatMap(({ afterwards }) => afterwards),
    };
    const taken = new Set(agents.map(({ id }) => fold(id)));
    const apart = withPrefixedIds(manifest, `${plans.length + 1}-`, (id) => taken.has(fold(id)));
    plans.push(await buildPlan(apart, repo, config, company));
  }
  return plans;
}
