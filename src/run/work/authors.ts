// Finds the record that holds the work of the agents that a user names.

import { unique } from '../../base/collections.ts';
import { ToolError } from '../../base/errors.ts';
import { isFileGlob } from '../../base/globs/glob.ts';
import { nearest } from '../../base/nearest.ts';
import { fold } from '../../base/paths.ts';
import { list } from '../../base/words.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { type Chronicle, readChronicle } from '../../ledger/history.ts';
import type { Looking } from '../../ledger/observe.ts';
import { OUTSIDER } from '../../ledger/writers.ts';
import { claimsOf, type Member } from '../../plan/frozen.ts';
import { requireCheckout } from '../../repo/checkout.ts';
import { withLock } from '../../repo/lock.ts';
import { earlierRecords, recordInUse } from '../agents/record.ts';
import { declined, type Outcome, type RunResult, wordOutcome } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import type { Recorded } from '../state/run.ts';

/** How a user names the changes that are no agent's. */
export const OUTSIDE_ID = 'outside';

export interface Authors {
  record: Recorded;
  /** The record in use, if the work is in an earlier one. What we change must be entered in both. */
  records: Recorded[];
  chronicle: Chronicle;
  ids: string[];
  /** Those who work in a worktree of the run. */
  apart: Member[];
}

export const shownId = (author: string): string => (author === OUTSIDER ? OUTSIDE_ID : author);

function idsIn({ agents, retired, plan }: Recorded, { entries, origin }: Chronicle): string[] {
  return unique([
    ...[...agents, ...retired].map(({ id }) => id),
    ...entries.flatMap((entry) => (entry.type === 'arrived' ? entry.agent : [])),
    ...Object.values(origin.authors ?? {}).flat(),
    ...(plan.manifests.length ? [DISPATCHER] : []),
  ]);
}

/** What no hook has seen is an agent's only in its claim. If that is a list of files, the rest of the tree can wait. */
function lookingAt({ agents }: Recorded, typed: readonly string[]): Looking {
  const members = agents.filter(({ id }) => typed.includes(id));
  const globs = members.flatMap((member) => claimsOf(member).map(({ glob }) => glob));
  return members.length === typed.length && globs.every(isFileGlob)
    ? { everywhere: false, paths: globs.map(({ base }) => base) }
    : {};
}

function* recordsOf(cwd: string, command?: string, onlyOf?: readonly string[]): Generator<Recorded> {
  const inUse = recordInUse(cwd, command);
  if (inUse?.plan.manifests.length) observeTree(inUse, onlyOf && lookingAt(inUse, onlyOf));
  if (inUse) yield inUse;
  yield* earlierRecords(requireCheckout(inUse?.plan.root ?? cwd), inUse);
}

/** Looks in the open run or the checkout's ledger first, and then in those that have ended. */
export function findAuthors(
  typed: readonly string[],
  cwd: string,
  command?: string,
  { onlyToShow = false } = {},
): Authors {
  const [known, passed]: [string[], Recorded[]] = [[], []];
  for (const record of recordsOf(cwd, command, onlyToShow ? typed : undefined)) {
    const chronicle = readChronicle(record.ledger, { withFound: true });
    const own = idsIn(record, chronicle);
    const ids = unique(
      typed.map((name) => own.find((id) => fold(id) === fold(name)) ?? (name === OUTSIDE_ID ? OUTSIDER : '')),
    );
    if (!ids.includes('')) {
      const apart = [...record.agents, ...record.retired].filter(({ id, worktree }) => worktree && ids.includes(id));
      return { record, records: [record, ...passed.slice(0, 1)], chronicle, ids, apart };
    }
    known.push(...own);
    passed.push(record);
  }
  if (!known.length)
    throw new ToolError(wordOutcome({ kind: 'nothing-recorded', root: requireCheckout(cwd).root }, ''));
  const unknown = typed.find((name) => name !== OUTSIDE_ID && !known.some((id) => fold(id) === fold(name)));
  if (unknown === undefined) throw new ToolError(`${list(typed, 8)} are not on one record. Name them one at a time.`);
  const meant = nearest(unknown, known);
  const hint = meant ? `Did you mean ${meant}?` : `The agents are ${list(unique(known), 12)}.`;
  throw new ToolError(`no agent "${unknown}" is on record here. ${hint}`);
}

/** Enters what we have just done to some files. */
export function enterChanges({ records }: Authors, paths: string[], by: Looking['by']): void {
  for (const record of records) observeTree(record, { everywhere: false, paths, by });
}

/** Does `work` while no other command commits or undoes anything. It is not for those who have a worktree. */
export async function exclusively({ record, apart }: Authors, work: () => Promise<RunResult>): Promise<RunResult> {
  const trees = apart.flatMap(({ id, worktree }): Outcome | [] =>
    worktree ? { kind: 'work-apart', agent: id, ...worktree } : [],
  );
  if (trees.length) return declined(record, ...trees);
  return withLock(record.dir, 'work', work);
}
