import { unique, uniqueBy } from '../../base/collections.ts';
import { spellGlob } from '../../base/globs/glob.ts';
import { child } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { atLine } from '../../base/source.ts';
import { exists } from '../../ledger/states.ts';
import { conflictsOf } from '../../ownership/conflicts/conflict.ts';
import { isSequenceDir, sequenceNumber } from '../../ownership/conflicts/numbers.ts';
import type { Claim } from '../../ownership/owner.ts';
import { answerableFor } from '../audit/authors.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';
import { both, files, idsOf, MOST_RELATED, names } from '../support/wording.ts';

/** New entries of a numbered directory, in any tree, that have one number. */
const duplicateNumbers = ({ repo, histories, branches }: Evidence): Report[] => {
  const created = [...branches.flatMap(({ changes }) => changes), ...histories].filter(
    ({ states }) => !exists(states[0]) && exists(states.at(-1)),
  );
  const createdPaths = new Set(created.map(({ path }) => path));
  const isOld = (path: string): boolean =>
    repo.kind(path) === 'file'
      ? !createdPaths.has(path)
      : repo.filesUnder(path).some((file) => !createdPaths.has(file));
  const takings = created.flatMap(({ path, states }) =>
    path.split('/').flatMap((name, n, names) => {
      const [dir, number] = [names.slice(0, n).join('/'), sequenceNumber(name)];
      const old =
        number && !isOld(child(dir, name)) ? repo.children(dir).filter((entry) => isOld(child(dir, entry))) : undefined;
      return old && isSequenceDir(dir, old)
        ? {
            dir,
            number,
            path,
            entry: name.replace(/(?:[._](?:up|down|undo))?\.\w+$/, ''),
            agent: states.map(answerableFor).find(Boolean),
          }
        : [];
    }),
  );
  return [...Map.groupBy(takings, ({ dir, number }) => `${dir}/${number}`).values()].flatMap((all) => {
    const group = uniqueBy(all, ({ entry }) => entry);
    const [first] = group;
    const agents = unique(group.flatMap(({ agent }) => agent ?? []));
    if (!first || group.length < 2 || (agents.length === 1 && group.every(({ agent }) => agent))) return [];
    const paths = group.map(({ path }) => path);
    return {
      message: `${files(paths)} have the same number, ${first.number}. Git merges them without a conflict.`,
      help: 'Renumber all but one.',
      mutual: true,
      agents,
      paths,
      at: atLine(first.path),
    };
  });
};

export const rule: Rule = {
  id: 'sequence-collision',
  severity: 'error',
  summary: 'Concurrent agents take the same next number, as of a migration.',
  conflicts: ({ conflicts, request }) =>
    conflictsOf(conflicts, 'number').map(({ agents, claims, dir, number }) => {
      const main = claims.findLast(request.claims) ?? (claims[0] as Claim);
      return {
        message: `${names(agents)} ${both(agents)} take number ${number} in ${code(`${dir}/`)}. Git will merge them without a conflict.`,
        help: 'Give each its own number, by naming the new file in its claim, or order them with `after`.',
        at: main.at,
        agents: idsOf(agents),
        paths: claims.map(({ takes, glob }) => (takes?.path ? spellGlob(glob) : dir)),
        related: claims
          .filter((claim) => claim !== main)
          .slice(0, MOST_RELATED)
          .map(({ holder, at }) => ({ message: `${code(holder)} takes it`, at })),
        mutual: true,
      };
    }),
  audit: { rank: 10, withoutPlan: true, check: duplicateNumbers },
};
