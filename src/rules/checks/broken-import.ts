import { groupBy, sortedUnique } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import type { DoomedImport } from '../../plan/plan.ts';
import type { Rule } from '../rule.ts';
import { files, orderAdvice } from '../support/wording.ts';

export const rule: Rule = {
  id: 'broken-import',
  severity: 'error',
  summary: 'An agent deletes a module that a concurrent agent’s files import.',
  check: (plan) =>
    [...groupBy(plan.doomedImports, ({ importer, deletion }) => `${deletion.holder} ${importer.id}`).values()].map(
      (imports) => {
        const { importer, deletion } = imports[0] as DoomedImport;
        const deleter = plan.byId.get(deletion.holder) ?? importer;
        const targets = sortedUnique(imports.map(({ target }) => target));
        const importing = sortedUnique(imports.map(({ file }) => file));
        return {
          message: `${code(deleter.id)} deletes ${files(targets)} while ${code(importer.id)} works on ${files(importing)}, which ${importing.length > 1 ? 'import' : 'imports'} from there.`,
          help: `Delete last (${orderAdvice(plan, importer, deleter)}) and have ${code(importer.id)} drop the import, or give both tasks to one agent.`,
          at: deletion.at,
          agents: [deleter.id, importer.id],
          paths: [...targets, ...importing],
          related: imports.slice(0, 5).map(({ target, at }) => ({ message: `imports ${code(target)}`, at })),
        };
      },
    ),
};
