import { unique } from '../../base/collections.ts';
import type { Imports } from '../../languages/language.ts';
import type { Claim, Claimant } from '../owner.ts';
import type { Ownership } from '../ownership.ts';
import type { ImportConflict } from './conflict.ts';
/** The imports, in one agent's files, of modules that another deletes meanwhile. */
export function findImportConflicts(ownership: Ownership<Claimant>, imports: Imports): ImportConflict[] {
  const deletions = ownership.agents.flatMap((agent) => agent.writes.filter(({ via }) => via === 'deletes'));
  const doomed = Map.groupBy(
    deletions.flatMap((deletion) => deletion.files.map((file) => ({ file, deletion }))),
    ({ file }) => file,
  );
  if (!doomed.size) return [];
  const linksFrom = imports.linksTo((file) => doomed.has(file));
  return ownership.agents.flatMap((importer) => {
    const rivals = deletions.filter(({ holder }) => ownership.concurrent(importer, ownership.owner(holder)));
    const claimOn = new Map(
      rivals.length
        ? importer.writes.toReversed().flatMap((claim) => claim.files.map((file) => [file, claim] as const))
        : [],
    );
    const broken = [...claimOn.keys()]
      .filter((file) => !doomed.has(file))
      .sort()
      .flatMap((file) =>
        linksFrom(file).flatMap(({ target, at }) =>
          (doomed.get(target) ?? [])
            .filter(({ deletion }) => rivals.includes(deletion))
            .map(({ deletion }) => ({ deletion, file, target, at })),
        ),
      );
    return [...Map.groupBy(broken, ({ deletion }) => deletion.holder)].map(
      ([deleter, group]): ImportConflict => ({
        kind: 'import',
        agents: [ownership.owner(deleter), importer],
        claims: unique([
          ...group.map(({ deletion }) => deletion),
          ...group.map(({ file }) => claimOn.get(file) as Claim),
        ]),
        imports: group.map(({ file, target, at }) => ({ file, target, at })),
      }),
    );
  });
}
