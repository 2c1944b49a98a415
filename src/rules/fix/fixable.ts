import type { Plan, PlannedAgent } from '../../plan/plan.ts';

const BETWEEN_AGENTS = [
  'sweep-overlap',
  'write-overlap',
  'resource-collision',
  'read-write-overlap',
  'broken-import',
  'shared-test',
];

export const installs = (agent: PlannedAgent): boolean =>
  agent.commands.some(
    ({ refusal, effects }) =>
      refusal?.rule === 'tree-wide-command' &&
      effects.some((effect) => effect.kind === 'reach' && effect.reach === 'install'),
  );

/** Whether `--fix` has a remedy for an error. */
export function isFixable(rule: string, agents: readonly string[], plan: Plan): boolean {
  const parties = plan.manifest.origin === 'own' ? agents.flatMap((id) => plan.byId.get(id) ?? []) : [];
  if (rule === 'tree-wide-command') return parties.some(installs);
  return rule === 'deploy-during-run' ? parties.length > 0 : parties.length > 1 && BETWEEN_AGENTS.includes(rule);
}
