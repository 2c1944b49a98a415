// What keeps some agents' lines from being committed or undone by themselves.

import { memoize, unique } from '../../base/collections.ts';
import type { Shares } from '../../ledger/work/share.ts';
import type { Stroke } from '../../ledger/work/weave.ts';
import {
  changesBy,
  crossingsAmong,
  type FileWork,
  othersAmong,
  type TreeWork,
  workOf,
} from '../../ledger/work/work.ts';
import type { Outcome } from '../outcomes/result.ts';
import { type Authors, shownId } from './authors.ts';

const idsOf = ({ ids }: Authors): string[] => ids.map(shownId);

export const opaqueFiles = ({ opaque }: TreeWork, authors: Authors): Outcome[] =>
  opaque.map((file) => ({ kind: 'work-opaque', agents: idsOf(authors), ...file }));

/** The files with changes that may be these agents', and are not known to be. */
export function doubtfulFiles({ files }: TreeWork, authors: Authors): Outcome[] {
  const paths = files
    .filter(({ shares }) =>
      shares.changes.some(
        ({ author, suspects }) => !authors.ids.includes(author) && suspects.some((id) => authors.ids.includes(id)),
      ),
    )
    .map(({ path }) => path);
  return paths.length ? [{ kind: 'work-doubtful', agents: idsOf(authors), paths }] : [];
}

interface Relate {
  within(shares: Shares, own: Stroke[]): Stroke[];
  /** Whether a file needs the place of another, one being where the other's folder is. */
  displaces(file: FileWork, other: FileWork): boolean;
}

function tangles({ files }: TreeWork, ids: readonly string[], relate: Relate): { paths: string[]; others: string[] } {
  const crossing = crossingsAmong(files);
  function related(file: FileWork): Stroke[] {
    const own = changesBy(file.shares, ids);
    if (!own.length) return [];
    const displaced = crossing(file.path).filter((other) => relate.displaces(file, other));
    return [...relate.within(file.shares, own), ...displaced.flatMap(({ shares }) => shares.changes)];
  }
  const found = files
    .map((file) => ({ path: file.path, others: othersAmong(related(file), ids) }))
    .filter(({ others }) => others.length);
  return { paths: found.map(({ path }) => path), others: unique(found.flatMap(({ others }) => others)) };
}

/** Who must go first, by a relation between changes. Those among them who wait in turn for these must go `together` with them. */
export function entanglement(
  work: TreeWork,
  authors: Authors,
  commit: string | null,
  relate: Relate,
): { agents: string[]; paths: string[]; others: string[]; together: string[] } | undefined {
  const { paths, others } = tangles(work, authors.ids, relate);
  if (!others.length) return undefined;
  const awaitedBy = memoize((id: string) => tangles(workOf(authors.chronicle, commit, [id]), [id], relate).others);
  const reachedFrom = (start: string[]): string[] => {
    const all = new Set(start);
    for (const id of all) for (const next of awaitedBy(id)) all.add(next);
    return [...all];
  };
  const together = reachedFrom(others).filter(
    (id) => !authors.ids.includes(id) && reachedFrom([id]).some((other) => authors.ids.includes(other)),
  );
  return { agents: idsOf(authors), paths, others: others.map(shownId), together: together.map(shownId) };
}

export const GROUND: Relate = {
  within: (shares, own) => shares.withGround(own),
  displaces: (file, other) => !file.base && !!other.base,
};
export const RESTING: Relate = {
  within: (shares, own) => shares.restingOn(own),
  displaces: (file, other) => !!file.base && !other.base,
};
