import { code } from '../../base/quote.ts';
import { clip, list } from '../../base/words.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { formatNamed } from '../../formats/registry.ts';
import type { Claimant, Owner } from '../../ownership/owner.ts';
import type { Plan, PlannedAgent } from '../../plan/plan.ts';
import type { Scene } from '../rule.ts';

export const idsOf = (agents: readonly Owner[]): string[] => agents.map(({ id }) => id);

export const names = (agents: readonly Owner[]): string =>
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
export function orderAdvice({ manifest }: Scene, earlier: Owner, later: Owner): string {
  if (earlier.plan !== later.plan) return `start ${code(later.plan)} once ${code(earlier.id)} has finished`;
  const inItsWords = formatNamed(manifest.format)?.delay?.(code(later.id));
  if (inItsWords) return inItsWords;
  return manifest.traits.ourKeys
    ? `add ${code(`after: ${earlier.id}`)} to ${code(later.id)}`
    : `start ${code(later.id)} once ${code(earlier.id)} has finished`;
}

/** Two agents in the order to advise. Of two plans, the one that was there first goes first. */
export const inOrder = ({ request }: Scene, a: Claimant, b: Claimant): [Claimant, Claimant] =>
  a.plan !== b.plan && request.agents(a) && b.id !== DISPATCHER ? [b, a] : [a, b];

/** Advice-level rules speak only of our own format, whose author can act on them. */
export const ownAgents = (plan: Plan): PlannedAgent[] => (plan.manifest.traits.ourKeys ? plan.agents : []);

export const isolatedAgents = (plan: Plan): PlannedAgent[] =>
  ownAgents(plan).filter(({ isolation }) => isolation === 'worktree');

/** At most this many other places are shown with a finding. */
export const MOST_RELATED = 20;

export const describeHidden = (hidden: string[] = []): string =>
  hidden.length
    ? ` A sparse checkout hides ${files(hidden)}; \`git sparse-checkout add\` brings a directory back.`
    : '';
