import { sortedUnique } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import { conflictsOf } from '../../ownership/conflicts/conflict.ts';
import type { Claim } from '../../ownership/owner.ts';
import type { Rule } from '../rule.ts';
import { fixFor } from '../support/remedies.ts';
import { files, idsOf, orderAdvice } from '../support/wording.ts';

export const rule: Rule = {
  id: 'broken-import',
  severity: 'error',
  summary: 'An agent deletes a module that a concurrent agent’s files import.',
  conflicts: (scene) =>
    conflictsOf(scene.conflicts, 'import').map(({ agents, claims, imports }) => {
      const [deleter, importer] = agents;
      const targets = sortedUnique(imports.map(({ target }) => target));
      const importing = sortedUnique(imports.map(({ file }) => file));
      return {
        message: `${code(deleter.id)} deletes ${files(targets)} while ${code(importer.id)} works on ${files(importing)}, which ${importing.length > 1 ? 'import' : 'imports'} from there.`,
        help: `Delete last (${orderAdvice(scene, importer, deleter)}) and have ${code(importer.id)} drop the import, or give both tasks to one agent.`,
        at: (claims.find(scene.request.claims) ?? (claims[0] as Claim)).at,
        agents: idsOf(agents),
        paths: [...targets, ...importing],
        related: imports.slice(0, 5).map(({ target, at }) => ({ message: `imports ${code(target)}`, at })),
        fix: fixFor(scene, agents, () => [{ kind: 'order', pairs: [[importer, deleter]] }]),
      };
    }),
};
