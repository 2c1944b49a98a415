import { unique, uniqueBy } from '../../base/collections.ts';
import { isFileGlob } from '../../base/globs/glob.ts';
import { dirOf, nameOf, stemOf } from '../../base/paths.ts';
import { textAt } from '../../base/source.ts';
import type { Imports } from '../../languages/language.ts';
import { isBarrel, languageOf } from '../../languages/registry.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Claim, Claimant } from '../owner.ts';
import type { Ownership } from '../ownership.ts';
import type { BrokenImport, ImportConflict, StrandedConflict } from './conflict.ts';

type Break = BrokenImport & { deletion: Claim; direct?: boolean };

/** One line for each pair of files is enough. */
const withoutClaims = (breaks: Break[]): BrokenImport[] =>
  uniqueBy(breaks, ({ file, target }) => `${file}\0${target}`).map(({ file, target, at }) => ({ file, target, at }));

/** The imports that break in the files of agents who run beside the deleter. */
function underOthers(deleter: Claimant, breaks: Break[], ownership: Ownership<Claimant>): ImportConflict[] {
  const byFile = Map.groupBy(breaks, ({ file }) => file);
  return ownership.agents.flatMap((importer): ImportConflict[] => {
    const claims = ownership.concurrent(importer, deleter)
      ? importer.writes.filter(({ files }) => files.some((file) => byFile.has(file)))
      : [];
    const files = unique(claims.flatMap((claim) => claim.files)).sort();
    const own = files.flatMap((file) => byFile.get(file) ?? []);
    const deletions = unique(own.map(({ deletion }) => deletion));
    return own.length
      ? [
          {
            kind: 'import',
            agents: [deleter, importer],
            claims: [...deletions, ...claims],
            imports: withoutClaims(own),
          },
        ]
      : [];
  });
}

/** The imports that break in files that nobody has. */
function stranded(deleter: Claimant, breaks: Break[], ownership: Ownership<Claimant>, repo: Repo): StrandedConflict[] {
  const isOwned = ownership.claimsAmong(() => true).holds;
  const created = deleter.writes.flatMap(({ glob, files }) => (isFileGlob(glob) && !files.length ? glob.base : []));
  const forwarded = new Set(
    breaks.filter(({ file }) => isOwned(file) && isBarrel(file, repo.read(file) ?? '')).map(({ target }) => target),
  );
  /** A use that does not name the file survives a move, if a barrel is mended or the name stays in its package. */
  function maySurvive({ target, at, direct }: Break): boolean {
    const { indexName, importsFolders } = languageOf(target) ?? {};
    const spelling = stemOf(target) === indexName ? nameOf(dirOf(target)) : stemOf(target);
    const namesFile = direct || (!importsFolders && new RegExp(`\\b${RegExp.escape(spelling)}\\b`).test(textAt(at)));
    return !namesFile && (forwarded.has(target) || created.some((file) => dirOf(file) === dirOf(target)));
  }
  const left = breaks.filter((one) => !isOwned(one.file) && !maySurvive(one));
  const claims = unique(left.map(({ deletion }) => deletion));
  return left.length ? [{ kind: 'stranded', agents: [deleter], claims, imports: withoutClaims(left) }] : [];
}

/** The imports of files that agents delete. */
export function findImportConflicts(
  ownership: Ownership<Claimant>,
  imports: Imports,
  repo: Repo,
): (ImportConflict | StrandedConflict)[] {
  const doomed = Map.groupBy(
    ownership.agents
      .flatMap(({ writes }) => writes.filter(({ via }) => via === 'deletes'))
      .flatMap((deletion) => deletion.files.map((file) => ({ file, deletion }))),
    ({ file }) => file,
  );
  if (!doomed.size) return [];
  const linksFrom = imports.linksTo((file) => doomed.has(file));
  const breaks = repo.files
    .filter((file) => !doomed.has(file))
    .flatMap((file) =>
      linksFrom(file).flatMap(({ target, at, direct }) =>
        (doomed.get(target) ?? []).map(({ deletion }): Break => ({ deletion, file, target, at, direct })),
      ),
    );
  return [...Map.groupBy(breaks, ({ deletion }) => ownership.owner(deletion.holder))].flatMap(([deleter, own]) => [
    ...underOthers(deleter, own, ownership),
    ...stranded(deleter, own, ownership, repo),
  ]);
}
