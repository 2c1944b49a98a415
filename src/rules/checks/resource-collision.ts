import { groupBy, uniqueBy } from '../../base/collections.ts';
import { isWithin } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import type { Place } from '../../base/source.ts';
import { resourceName } from '../../formats/manifest.ts';
import type { PlannedAgent } from '../../plan/plan.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Rule } from '../rule.ts';
import { both, idsOf, MOST_RELATED, names } from '../support/wording.ts';

interface Use {
  agent: PlannedAgent;
  name: string;
  at: Place;
  declared: boolean;
}

const reusesServer = (repo: Repo): boolean =>
  ['ts', 'js', 'mjs'].some((extension) =>
    /reuseExistingServer\s*:(?!\s*false)/.test(repo.read(`playwright.config.${extension}`) ?? ''),
  );

function usesOf(agent: PlannedAgent, repo: Repo): Use[] {
  const declared = agent.spec.uses.map((use) => ({ agent, name: resourceName(use), at: use.at, declared: true }));
  const declares = (kind: string): boolean => declared.some(({ name }) => name.split(':')[0] === kind);
  const applies = (name: string): boolean => {
    if (name === 'compose') return agent.isolation === 'shared';
    if (name === 'test-server') return !declares('port') && reusesServer(repo);
    return name !== 'db' || !declares('db');
  };
  const suggested = agent.commands.flatMap(({ effects, text }) =>
    effects.flatMap((effect) => {
      const path = effect.kind === 'write' && effect.action === 'overwrite' ? effect.target?.path : undefined;
      const scratch =
        path &&
        /^\/(?!dev\/|placeholder)(?!.*(?:\*|XXXXXX))/.test(path) &&
        !isWithin(repo.root, path) &&
        !path.startsWith(`${repo.root}.`);
      const name = effect.kind === 'resource' ? effect.name : scratch ? path : undefined;
      return name && applies(name) ? [{ agent, name, at: text.at, declared: false }] : [];
    }),
  );
  return uniqueBy([...declared, ...suggested], ({ name }) => name).filter(({ name }) => name !== 'port');
}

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
  check: ({ agents, order }, repo) =>
    [
      ...groupBy(
        agents.flatMap((agent) => usesOf(agent, repo)),
        ({ name }) => name,
      ),
    ].flatMap(([name, uses]) => {
      const rivalsAmong = (group: Use[]): Use[] =>
        group.filter((a) => group.some((b) => order.concurrent(a.agent, b.agent)));
      const sure = rivalsAmong(uses.filter(({ declared }) => declared));
      const rivals = sure.length ? sure : rivalsAmong(uses);
      const users = rivals.map(({ agent }) => agent);
      return rivals.slice(-1).map(({ at }) => ({
        severity: sure.length ? 'error' : 'warning',
        message: `${names(users)} run at the same time, and ${sure.length ? '' : 'their commands suggest that they '}${both(users)} use ${code(name)}. Worktrees do not separate it.`,
        help: `${remedy(name)} Or order them with \`after\`.`,
        at,
        agents: idsOf(users),
        related: rivals
          .slice(0, -1)
          .slice(0, MOST_RELATED)
          .map((use) => ({ message: `${code(use.agent.id)} uses it`, at: use.at })),
        mutual: true,
      }));
    }),
};
