import { sortedUnique, unique } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import {
  type BrokenImport,
  conflictsOf,
  type ImportConflict,
  type StrandedConflict,
} from '../../ownership/conflicts/conflict.ts';
import type { Claim } from '../../ownership/owner.ts';
import type { ChangedExport } from '../../plan/changed-exports.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Report, Rule, Scene } from '../rule.ts';
import { fixFor } from '../support/remedies.ts';
import { files, idsOf, names, orderAdvice } from '../support/wording.ts';

const MOST_SHOWN = 5;

function describe(imports: BrokenImport[]): Pick<Report, 'paths' | 'related'> & { deleted: string; importing: string } {
  const targets = sortedUnique(imports.map(({ target }) => target));
  const importers = sortedUnique(imports.map(({ file }) => file));
  return {
    deleted: files(targets),
    importing: `${files(importers)}, which ${importers.length > 1 ? 'import' : 'imports'} from there`,
    paths: [...targets, ...importers],
    related: imports.slice(0, MOST_SHOWN).map(({ target, at }) => ({ message: `imports ${code(target)}`, at })),
  };
}

function underAnother({ agents, claims, imports }: ImportConflict, scene: Scene): Report {
  const [deleter, importer] = agents;
  const { deleted, importing, ...places } = describe(imports);
  return {
    ...places,
    message: `${code(deleter.id)} deletes ${deleted} while ${code(importer.id)} works on ${importing}.`,
    help: `Delete last (${orderAdvice(scene, importer, deleter)}) and have ${code(importer.id)} drop the import, or give both tasks to one agent.`,
    at: (claims.find(scene.request.claims) ?? (claims[0] as Claim)).at,
    agents: idsOf(agents),
    fix: fixFor(scene, agents, () => [{ kind: 'order', pairs: [[importer, deleter]] }]),
  };
}

function leftBehind({ agents: [{ id }], claims, imports }: StrandedConflict): Report {
  const { deleted, importing, ...places } = describe(imports);
  return {
    ...places,
    severity: 'warning',
    message: `${code(id)} deletes ${deleted}, and no agent owns ${importing}.`,
    help: `Add the importing files to the claim of ${code(id)}, so that it can mend them.`,
    at: (claims[0] as Claim).at,
    agents: [id],
  };
}

function changedUnderOthers({ agent, file, name, at, uses }: ChangedExport, plan: Plan): Report {
  const [users, paths] = [unique(uses.map((use) => use.agent)), sortedUnique(uses.map((use) => use.file))];
  return {
    severity: 'warning',
    message: `${code(agent.id)} changes ${code(name)} while ${names(users)} ${users.length > 1 ? 'work' : 'works'} on ${files(paths)}, which ${paths.length > 1 ? 'use' : 'uses'} it.`,
    help: plan.manifest.traits.ourKeys
      ? `Add ${code(`symbols: ${file}#${name}`)} to ${code(agent.id)}. That claims every file that uses it, and \`--fix\` can then order the agents.`
      : `Run ${code(agent.id)} before or after the others, and let it mend the files that use ${code(name)}.`,
    at,
    agents: idsOf([agent, ...users]),
    paths: [file, ...paths],
    related: uses.slice(0, MOST_SHOWN).map((use) => ({ message: `uses ${code(name)}`, at: use.at })),
  };
}

export const rule: Rule = {
  id: 'broken-import',
  severity: 'error',
  summary: 'An agent deletes a module, or changes an export, that other files import.',
  conflicts: (scene) => [
    ...conflictsOf(scene.conflicts, 'import').map((conflict) => underAnother(conflict, scene)),
    ...conflictsOf(scene.conflicts, 'stranded').map(leftBehind),
  ],
  check: (plan) => plan.changedExports.map((change) => changedUnderOthers(change, plan)),
};
