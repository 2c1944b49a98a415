import { fold } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import type { Rule } from '../rule.ts';
import { idsOf, MOST_RELATED } from '../support/wording.ts';

export const rule: Rule = {
  id: 'dependency-cycle',
  severity: 'error',
  summary: 'The order that `after` and `wave` ask for cannot be met.',
  fundamental: true,
  check: ({ agents, order }) =>
    order.cycles.map((indexes) => {
      const cycle = indexes.flatMap((index) => agents[index] ?? []);
      const steps = cycle.slice(0, MOST_RELATED).map((agent, n) => {
        const next = cycle[(n + 1) % cycle.length] ?? agent;
        const named = agent.spec.after.find(({ value }) => fold(value) === fold(next.id));
        const why = named ? 'comes after' : 'is in a later wave than';
        return {
          message: `${code(agent.id)} ${why} ${code(next.id)}`,
          at: named?.at ?? agent.spec.wave?.at ?? agent.at,
        };
      });
      return {
        message: `No agent in this cycle can start: ${steps.map(({ message }) => message).join(', ')}${cycle.length > steps.length ? ', …' : ''}.`,
        help: 'Remove one of these links, or merge the agents.',
        at: (steps[0] as (typeof steps)[number]).at,
        agents: idsOf(cycle),
        related: steps.slice(1),
      };
    }),
};
