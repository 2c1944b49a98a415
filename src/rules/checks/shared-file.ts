import { once } from '../../base/collections.ts';
import { isFileGlob, patternMatcher } from '../../base/globs/glob.ts';
import { dirOf, isWithin } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { HOT_FILES } from '../../generated/hot-files.ts';
import { isBarrel } from '../../languages/registry.ts';
import { isWriter } from '../../ownership/owner.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Rule } from '../rule.ts';
import { idsOf, names, ownAgents } from '../support/wording.ts';

/** Only agents that work below these need them. */
const LOCAL_KINDS = ['package manifest', 'lockfile', 'changelog', 'barrel'];

const builtIn = once(() =>
  Object.entries(HOT_FILES).map(([kind, patterns]) => ({ kind, test: patternMatcher(patterns) })),
);

function kindFinder({ config }: Plan, repo: Repo): (path: string) => string | undefined {
  const configured = patternMatcher(config.hotFiles);
  return (path) => {
    if (configured(path)) return 'hot file';
    const kind = builtIn().find(({ test }) => test(path))?.kind;
    return kind === 'barrel' && !(repo.kind(path) && isBarrel(path, repo.read(path) ?? '')) ? undefined : kind;
  };
}

export const rule: Rule = {
  id: 'shared-file',
  severity: 'warning',
  summary: 'An agent claims a file that the writers beside it are likely to need too.',
  check(plan, repo) {
    const kindOf = kindFinder(plan, repo);
    const held = ownAgents(plan).flatMap((agent) =>
      agent.writes.flatMap((claim) => {
        const path = claim.glob.base;
        const kind = claim.via === 'owns' && isFileGlob(claim.glob) ? kindOf(path) : undefined;
        if (!kind) return [];
        const scope = LOCAL_KINDS.includes(kind) ? dirOf(path) : '';
        const others = plan.ownership
          .besides(agent)
          .filter((other) => isWriter(other) && other.writes.some(({ glob }) => isWithin(scope, glob.base)));
        return others.length ? [{ agent, claim, path, kind, others }] : [];
      }),
    );
    return [...Map.groupBy(held, ({ path }) => path).values()].flatMap((group) =>
      group.slice(0, 1).map(({ agent, claim, path, kind, others }) => ({
        message: `${code(agent.id)} claims ${code(path)}, a ${kind}. The writers beside it (${names(others)}) may need that too.`,
        help: 'List it under `dispatcher.afterwards` instead: the agents report what they need in it, and the dispatcher edits it once. Or list it under the `shares` of each agent that edits a part of it.',
        at: claim.at,
        agents: idsOf(group.map((one) => one.agent)),
        paths: [path],
      })),
    );
  },
};
