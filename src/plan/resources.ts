import { uniqueBy } from '../base/collections.ts';
import { isWithin } from '../base/paths.ts';
import { resourceName } from '../formats/manifest.ts';
import type { Resource } from '../ownership/owner.ts';
import type { Repo } from '../repo/repo.ts';
import type { PlannedAgent } from './plan.ts';

const reusesServer = (repo: Repo): boolean =>
  ['ts', 'js', 'mjs'].some((extension) =>
    /reuseExistingServer\s*:(?!\s*false)/.test(repo.read(`playwright.config.${extension}`) ?? ''),
  );

/** What an agent says that it uses, and what its commands suggest. */
export function resourcesOf(agent: PlannedAgent, repo: Repo): Resource[] {
  const declared = agent.spec.uses.map((use) => ({ name: resourceName(use), at: use.at, declared: true }));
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
      // An agent that is given a port of its own is told to set it.
      if (effect.kind === 'resource' && effect.byDefault && effect.name.startsWith('port:') && declares('port'))
        return [];
      const name = effect.kind === 'resource' ? effect.name : scratch ? path : undefined;
      return name && applies(name) ? [{ name, at: text.at, declared: false }] : [];
    }),
  );
  return uniqueBy([...declared, ...suggested], ({ name }) => name).filter(({ name }) => name !== 'port');
}
