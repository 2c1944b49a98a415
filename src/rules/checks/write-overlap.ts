import { sharesFile } from '../../ownership/holdings.ts';
import type { Claimant } from '../../ownership/owner.ts';
import type { Rule } from '../rule.ts';
import { excludeAdvice, overlapReports, shared } from '../support/overlap.ts';
import { keepApart } from '../support/remedies.ts';
import { both, inOrder, names, orderAdvice } from '../support/wording.ts';

export const rule: Rule = {
  id: 'write-overlap',
  severity: 'error',
  summary: 'Two concurrent writers share a tree and a file.',
  conflicts: (scene) =>
    overlapReports(scene, 'write', (overlap) => {
      const { agents } = overlap;
      const first = agents[0] as Claimant;
      const second = agents.find((agent) => scene.ownership.concurrent(first, agent)) ?? first;
      const could = overlap.evidence === 'possibility';
      const own = scene.manifest.traits.ourKeys;
      const owners = agents.filter((agent) => !sharesFile(agent, overlap.paths[0] ?? ''));
      let help = `Order them (${orderAdvice(scene, ...inOrder(scene, first, second))}), merge them, or give ${overlap.paths.length > 1 ? 'each' : 'the'} file to one${own ? '; or use `isolation: worktree`' : ''}.`;
      if (second === scene.ownership.dispatcher)
        help = 'Move the dispatcher’s claim to `dispatcher.afterwards`, or take the file out of the agent’s claim.';
      else if (own && owners.length < agents.length && owners.length)
        help = `List it under \`shares\` for ${names(owners)} too, if each edit is to a part of it; or order them with \`after\`.`;
      else if (own && overlap.claims.some(({ via }) => via === 'listing'))
        help = 'List it under the `shares` of each, or under `dispatcher.afterwards`; or order them with `after`.';
      else if (agents.length > 2 && own)
        help =
          'Take it out of their claims and list it under `dispatcher.afterwards`, or order them with `after`. If each edits only a part of it, list it under their `shares`.';
      return {
        message: `${names(agents)} run at the same time, and ${could ? `could ${both(agents)}` : both(agents)} write ${shared(overlap)}. The later write erases the earlier.`,
        help: could ? excludeAdvice(overlap) : help,
        fix: keepApart(scene, agents),
      };
    }),
};
