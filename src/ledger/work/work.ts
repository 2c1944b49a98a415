// The uncommitted work in a checkout, file by file and agent by agent.

import { readFileSync } from 'node:fs';
import { addTo, compare, once, unique } from '../../base/collections.ts';
import { ancestors } from '../../base/paths.ts';
import { type Blob, type Intake, intakesIn, marksInIndex, storedFiles } from '../../repo/blobs.ts';
import { TOO_LARGE } from '../disk.ts';
import type { Chronicle } from '../history.ts';
import { checkoutHolding, ignoredFiles } from '../origin.ts';
import { type FileHistory, hasChanged, type State, stateOf } from '../states.ts';
import { OUTSIDER } from '../writers.ts';
import { sharesOf } from './file-work.ts';
import type { Shares } from './share.ts';
import type { Stroke } from './weave.ts';

export interface FileWork {
  path: string;
  history: FileHistory;
  intake: Intake;
  /** The file in the commit that the work is measured against. */
  base: Blob | null;
  shares: Shares;
  /** The same against another content, such as the index's. */
  against(base: Blob | null): Shares;
}

export interface TreeWork {
  files: FileWork[];
  /** Files in which nothing can be told apart, and why. */
  opaque: { path: string; reason: string }[];
}

const authorOf = ({ writer }: State): string => writer.agent ?? OUTSIDER;

/** A file too large to keep is one agent's if nobody else has touched it. It then needs no history. */
function asOneStep({ ledger }: Chronicle, history: FileHistory, base: Blob | null): FileHistory | undefined {
  const steps = history.committed ? history.states : history.states.slice(1);
  const last = history.states.at(-1) as State;
  if (unique(steps.map(authorOf)).length > 1 || steps.some(({ unkept }) => unkept && unkept !== TOO_LARGE))
    return undefined;
  const content = last.unkept ? once(() => readFileSync(`${ledger.root}/${history.path}`)) : last.content;
  return { ...history, committed: undefined, states: [stateOf(base?.content ?? null), { ...last, content }] };
}

/** Returns those of some files that cannot exist beside a path, since one would be the other's folder. */
export function crossingsAmong<File extends { path: string }>(files: readonly File[]): (path: string) => File[] {
  const [byPath, inside] = [new Map(files.map((file) => [file.path, file])), new Map<string, File[]>()];
  for (const file of files) for (const dir of ancestors(file.path)) addTo(inside, dir, file);
  return (path) => [...ancestors(path).flatMap((dir) => byPath.get(dir) ?? []), ...(inside.get(path) ?? [])];
}

/** The files that some authors may have work in which a commit lacks. The ledger must be up to date. */
export function workOf(chronicle: Chronicle, commit: string | null, authors: readonly string[]): TreeWork {
  const { ledger, origin, entries } = chronicle;
  const isTouched = ({ states, committed }: FileHistory): boolean =>
    states
      .slice(committed ? 0 : 1)
      .some((state) => [authorOf(state), ...state.writer.candidates].some((one) => authors.includes(one)));
  const crossing = crossingsAmong(chronicle.histories);
  const touched = unique(chronicle.histories.filter(isTouched).flatMap((one) => [one, ...crossing(one.path)]));
  const inSubmodule = ({ path }: FileHistory): boolean => !!checkoutHolding(origin, path);
  const own = touched.filter((history) => !inSubmodule(history));
  const paths = own.map(({ path }) => path);
  const [stored, intakeOf] = [storedFiles(ledger.root, commit, paths), intakesIn(ledger.root, paths)];
  const ignored = ignoredFiles(
    ledger,
    origin,
    paths.filter((path) => !stored.has(path)),
  );
  const { unmerged, overlooked } = marksInIndex(ledger.root, paths);
  const marks = Map.groupBy(
    entries.flatMap((entry, position) =>
      entry.type === 'committed' || entry.type === 'undone' ? { ...entry, position } : [],
    ),
    ({ path }) => path,
  );
  const opaque = touched
    .filter((history) => inSubmodule(history) && hasChanged(history))
    .map(({ path }) => ({ path, reason: 'it lies in a submodule' }));

  const files = own.flatMap((recorded): FileWork | [] => {
    const { path, states } = recorded;
    if (unmerged.has(path)) opaque.push({ path, reason: 'its conflict is not marked as resolved' });
    if (ignored.has(path) || overlooked.has(path) || unmerged.has(path)) return [];
    const [base, reason] = [stored.get(path) ?? null, states.find(({ unkept }) => unkept)?.unkept];
    const history = reason ? asOneStep(chronicle, recorded, base) : recorded;
    if (!history) opaque.push({ path, reason: reason as string });
    if (!history) return [];
    const intake = intakeOf(path, base);
    const against = (other: Blob | null): Shares => sharesOf(history, other, intake, marks.get(path) ?? []);
    return { path, history: recorded, intake, base, shares: against(base), against };
  });
  return { files: files.filter(({ shares }) => shares.changes.length).sort((a, b) => compare(a.path, b.path)), opaque };
}

export const changesBy = ({ changes }: Shares, authors: readonly string[]): Stroke[] =>
  changes.filter(({ author }) => authors.includes(author));

/** Whose those of some changes are that are not the work of `authors`. */
export const othersAmong = (changes: readonly Stroke[], authors: readonly string[]): string[] =>
  unique(changes.map(({ author }) => author)).filter((author) => !authors.includes(author));
