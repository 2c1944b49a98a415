// With no run open, a checkout has a series of ledgers. The last is in use; the others are kept for `run recover`.

import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { ancestors, dirOf, isWithin, nameOf } from '../base/paths.ts';
import { type Checkout, statOf } from '../repo/checkout.ts';
import { git, records, tryGit } from '../repo/git.ts';
import { PRIVATE_DIR } from '../repo/write.ts';
import { createLedger } from './create.ts';
import { type Ledger, ledgerAt, logOf } from './entries.ts';
import { type Origin, readOrigin, takeOrigin, writeOrigin } from './origin.ts';

export const KEPT_DAYS = 14;
const MB = 1024 * 1024;
/** Every hook reads the log, so a ledger is replaced when that or its snapshots have grown past these. */
const MOST_LOG = 2 * MB;
const MOST_SNAPSHOTS = 256 * MB;
const MOST_KEPT = 512 * MB;
/** A folder with so many untracked files is output that nobody has told git to ignore. */
const MOST_UNTRACKED = 1000;

const seriesDir = ({ gitDir }: Checkout): string => `${gitDir}/lint-briefs/ledgers`;

const namesIn = (dir: string): string[] => (statOf(dir) ? readdirSync(dir) : []);

/** The directories of a checkout's ledgers, the latest first. */
export const ledgerDirs = (checkout: Checkout): string[] =>
  namesIn(seriesDir(checkout))
    .filter((name) => /^\d+$/.test(name))
    .sort((a, b) => Number(b) - Number(a))
    .map((name) => `${seriesDir(checkout)}/${name}`);

const snapshotBytes = (dir: string): number =>
  namesIn(`${dir}/snapshots`).reduce((sum, name) => sum + Number(statOf(`${dir}/snapshots/${name}`)?.size ?? 0), 0);

/** `thorough` counts the snapshots too, which takes a look at each. What a ledger began with would only be copied again. */
export function isFull(ledger: Ledger, thorough: boolean): boolean {
  const logBytes = Number(statOf(logOf(ledger))?.size ?? 0);
  if (logBytes < MOST_LOG && !thorough) return false;
  const [firstLog = 0, firstSnapshots = 0] = readOrigin(ledger).bytes ?? [];
  return logBytes - firstLog > MOST_LOG || (thorough && snapshotBytes(ledger.dir) - firstSnapshots > MOST_SNAPSHOTS);
}

/** Deletes the ledgers that are too old, and the oldest of those that take too much room. */
export function pruneLedgers(checkout: Checkout): void {
  const age = (path: string): number => Date.now() - Number(statOf(path)?.mtimeMs ?? 0);
  const drafts = namesIn(seriesDir(checkout))
    .filter((name) => name.startsWith('draft-'))
    .map((name) => `${seriesDir(checkout)}/${name}`);
  const doomed = drafts.filter((dir) => age(dir) > 3_600_000);
  let kept = 0;
  for (const [n, dir] of ledgerDirs(checkout).entries()) {
    if (n) kept += snapshotBytes(dir) + Number(statOf(logOf({ dir }))?.size ?? 0);
    if (age(logOf({ dir })) > KEPT_DAYS * 86_400_000 || (n > 1 && kept > MOST_KEPT)) doomed.push(dir);
  }
  for (const dir of doomed) rmSync(dir, { recursive: true, force: true });
}

const submodulesOf = (root: string): string[] =>
  (statOf(`${root}/.gitmodules`)
    ? records(tryGit(root, ['config', '-z', '-f', '.gitmodules', '--get-regexp', '\\.path$']).stdout)
    : []
  )
    .map((entry) => entry.slice(entry.indexOf('\n') + 1))
    .filter((path) => !path.split('/').includes('..') && statOf(`${root}/${path}/.git`));

function withoutBulk(origin: Origin, tracked: readonly string[]): Origin {
  if (origin.uncommitted.length < MOST_UNTRACKED) return origin;
  const known = new Set(tracked.flatMap(ancestors));
  const groups = Map.groupBy(origin.uncommitted, (path) => ancestors(path).findLast((dir) => dir && !known.has(dir)));
  const bulk = [...groups].flatMap(([dir, paths]) => (dir && paths.length >= MOST_UNTRACKED ? dir : []));
  return {
    ...origin,
    uncommitted: origin.uncommitted.filter((path) => !bulk.some((dir) => isWithin(dir, path))),
    ignored: [...origin.ignored, ...bulk.map((dir) => `${dir}/`)],
  };
}

/**
 * Begins the ledger that follows `previous`, from the tree as it is. Of several hooks that do so at once, all end up
 * with that of the first. `authorsOf` says whose work an uncommitted file is.
 */
export function beginNextLedger(
  checkout: Checkout,
  previous: string | undefined,
  authorsOf: (path: string) => string[],
  prepare: (draft: Ledger) => void,
): string {
  const { root } = checkout;
  const dir = `${seriesDir(checkout)}/${previous ? Number(nameOf(previous)) + 1 : 1}`;
  const draft = ledgerAt(`${seriesDir(checkout)}/draft-${process.pid}-${Math.random().toString(36).slice(2)}`, root);
  try {
    mkdirSync(dirOf(seriesDir(checkout)), { recursive: true });
    mkdirSync(draft.dir, { recursive: true, mode: PRIVATE_DIR });
    const tracked = records(git(root, ['ls-files', '-z']));
    const origin = withoutBulk(takeOrigin(root, submodulesOf(root)), tracked);
    origin.authors = Object.fromEntries(
      origin.uncommitted.map((path) => [path, authorsOf(path)] as const).filter(([, authors]) => authors.length),
    );
    createLedger(draft, origin, [], tracked);
    prepare(draft);
    writeOrigin(draft, { ...origin, bytes: [Number(statOf(logOf(draft))?.size), snapshotBytes(draft.dir)] });
    renameSync(draft.dir, dir);
  } catch (error) {
    rmSync(draft.dir, { recursive: true, force: true });
    if (!statOf(dir)) throw error;
  }
  if (previous) rmSync(`${previous}/indexes`, { recursive: true, force: true });
  pruneLedgers(checkout);
  return dir;
}
