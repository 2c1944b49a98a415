import { nearest } from '../../base/nearest.ts';
import { code } from '../../base/quote.ts';
import type { Text } from '../../base/source.ts';
import { clip } from '../../base/words.ts';
import type { Rule } from '../rule.ts';
import { idsOf, names } from '../support/wording.ts';

export const rule: Rule = {
  id: 'unknown-dependency',
  severity: 'error',
  summary: '`after` names an agent that does not exist.',
  fundamental: true,
  check: ({ agents, order }) =>
    order.unknown.map(({ agent: index, name: value }) => {
      const name = agents[index]?.spec.after.find((one) => one.value === value) as Text;
      const id = agents[index]?.id ?? '';
      const meant = nearest(
        name.value,
        idsOf(agents).filter((other) => other !== id),
      );
      return {
        message: `${code(id)} comes after ${code(clip(name.value))}, but no agent has that id.`,
        help: meant ? `Did you mean ${code(meant)}?` : `The agents are ${names(agents)}.`,
        at: name.at,
        agents: [id],
      };
    }),
};
