import { code } from '../../base/quote.ts';
import { clip, list } from '../../base/words.ts';
import { FORMATS } from '../../formats/formats.ts';
import type { Plan, PlannedAgent } from '../../plan/plan.ts';

export const idsOf = (agents: readonly PlannedAgent[]): string[] => agents.map(({ id }) => id);

export const names = (agents: readonly PlannedAgent[]): string =>
  list(
    agents.map(({ id }, n) => (n < 5 ? code(id) : '')),
    4,
  );

export function files(paths: readonly string[]): string {
  const shown = paths.slice(0, paths.length > 3 ? 2 : 3).map((path) => code(clip(path, 160)));
  return list(paths.length > 3 ? [...shown, `${paths.length - 2} more files`] : shown);
}

export const both = (agents: readonly unknown[]): string => (agents.length === 2 ? 'both' : 'all');

/** How to put `later` behind `earlier`, in the words of the plan's own format. */
export function orderAdvice({ manifest }: Plan, earlier: PlannedAgent, later: PlannedAgent): string {
  const inItsWords = FORMATS[manifest.format]?.delay?.(code(later.id));
  if (inItsWords) return inItsWords;
  return manifest.origin === 'own'
    ? `add ${code(`after: ${earlier.id}`)} to ${code(later.id)}`
    : `start ${code(later.id)} once ${code(earlier.id)} has finished`;
}

/** Advice-level rules speak only of our own format, whose author can act on them. */
export const ownAgents = (plan: Plan): PlannedAgent[] => (plan.manifest.origin === 'own' ? plan.agents : []);

export const isolatedAgents = (plan: Plan): PlannedAgent[] =>
  ownAgents(plan).filter(({ isolation }) => isolation === 'worktree');

/** At most this many other places are shown with a finding. */
export const MOST_RELATED = 20;
