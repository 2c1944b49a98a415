import { code } from '../../base/quote.ts';
import { conflictsOf } from '../../ownership/conflicts/conflict.ts';
import type { Resource } from '../../ownership/owner.ts';
import type { Rule } from '../rule.ts';
import { keepApart } from '../support/remedies.ts';
import { both, idsOf, MOST_RELATED, names } from '../support/wording.ts';

function remedy(name: string): string {
  if (/^(?:port|test-server)/.test(name))
    return 'Give each its own port: with `uses: port`, a run allots a free one as `PORT`.';
  return name.startsWith('/')
    ? 'Give each its own path.'
    : `Give each its own, named in \`uses\` (such as ${code(`${name.split(':')[0]}:one`)} and ${code(`${name.split(':')[0]}:two`)}).`;
}

export const rule: Rule = {
  id: 'resource-collision',
  severity: 'error',
  summary: 'Concurrent agents use the same port, database or other resource.',
  conflicts: (scene) =>
    conflictsOf(scene.conflicts, 'resource').map(({ agents, uses }) => {
      const main = agents.findLastIndex(scene.request.agents);
      const { name, at } = uses[main] as Resource;
      const sure = uses.every(({ declared }) => declared);
      return {
        severity: sure ? 'error' : 'warning',
        message: `${names(agents)} run at the same time, and ${sure ? '' : 'their commands suggest that they '}${both(agents)} use ${code(name)}. Worktrees do not separate it.`,
        help: `${remedy(name)} Or order them with \`after\`.`,
        at,
        agents: idsOf(agents),
        related: uses
          .flatMap((use, n) => (n === main ? [] : { message: `${code(agents[n]?.id ?? '')} uses it`, at: use.at }))
          .slice(0, MOST_RELATED),
        mutual: true,
        fix: keepApart(scene, agents),
      };
    }),
};
