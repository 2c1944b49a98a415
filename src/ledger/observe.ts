import { once, unique } from '../base/collections.ts';
import { child } from '../base/paths.ts';
import { statOf } from '../repo/checkout.ts';
import { changedBetween, git, records, statusOf } from '../repo/git.ts';
import { quickStatus } from '../repo/quick-status.ts';
import { type Activity, activityIn, type Call } from './calls.ts';
import { stampOf } from './disk.ts';
import { type Credit, type Entry, enter, isVersion, type Ledger, type Lookup, logOf, lookUp } from './entries.ts';
import { explain, explainCommit } from './explain.ts';
import { ignoredAtStart, ignoredFiles, type Origin, readOrigin } from './origin.ts';
import { type Sighting, type Step, type Taken, takeVersions } from './versions.ts';
import { glanceAtDirs, readWatch, touchedFiles, type Watch, withStamps, writeWatch } from './watch.ts';

/** What a plan adds to the record. */
export interface Claims {
  /** Who may change a file now. */
  ownersOf(path: string): string[];
  /** The files that claims name. Git would not tell of an ignored one. */
  named(): string[];
}

export interface Looking {
  /** Files to look at besides the watched ones. */
  paths?: readonly string[];
  /** Leave out those of `paths` that have no version yet. */
  recordedOnly?: boolean;
  /** Look at the whole tree, as is needed around a call that may write anywhere. */
  everywhere?: boolean;
  claims?: Claims;
  /** The caller whose hook this is, and its call if that has just run. */
  caller?: string;
  ending?: Call;
  /** For what lint-briefs has just done itself to `paths`. */
  by?: Credit['by'];
  /** No call has been recorded since the last look. Gives the agent, if any, that was alone when a file changed. */
  unwatched?(path: string): string | undefined;
}

interface Survey {
  /** Files that differ from HEAD. */
  dirty: Set<string>;
  /** Files that may differ from the origin. */
  suspects: string[];
  /** Untracked repositories, into which git does not look. */
  nested: string[];
  head: string | null;
}

function survey({ root, dir: store }: Ledger, origin: Origin): Survey {
  const parts = Object.entries(origin.heads).map(([dir, start]) => {
    const cwd = child(root, dir);
    const { head, changed } = dir ? statusOf(cwd, '--ignore-submodules') : quickStatus(cwd, `${store}/indexes`);
    const committed =
      start && head ? changedBetween(cwd, start, head) : head ? records(git(cwd, ['ls-files', '-z'])) : [];
    const inside = (paths: string[]): string[] =>
      paths.map((path) => child(dir, path)).filter((path) => !Object.hasOwn(origin.heads, path) && !path.endsWith('/'));
    const nested = changed.flatMap((path) => (path.endsWith('/') ? child(dir, path.slice(0, -1)) : []));
    return { dir, head, nested, dirty: inside(changed), committed: inside(committed) };
  });
  const wasIgnored = ignoredAtStart(origin);
  return {
    dirty: new Set(parts.flatMap(({ dirty }) => dirty)),
    suspects: parts.flatMap(({ dirty, committed }) => [...dirty, ...committed]).filter((path) => !wasIgnored(path)),
    nested: parts.flatMap(({ nested }) => nested).filter((path) => statOf(`${root}/${path}/.git`)?.isDirectory()),
    head: parts.find(({ dir }) => !dir)?.head ?? null,
  };
}

function activityWith(ledger: Ledger, ending: Call | undefined): Activity {
  const open = activityIn(ledger);
  return ending ? { ...open, calls: [ending, ...open.calls.filter(({ id }) => id !== ending.id)] } : open;
}

const MOST_ROUNDS = 4;

/**
 * Needs no lock. The log is read first, then a file, then the open calls; so if the call that changed the file has
 * ended meanwhile, the entry from its own hook comes first, and stands.
 */
function recordChanges(ledger: Ledger, touched: string[], looking: Looking): Taken {
  const { paths = [], recordedOnly, everywhere, claims, ending, by, unwatched } = looking;
  const origin = once(() => readOrigin(ledger));
  const tree = once(() => survey(ledger, origin()));
  const own = new Set(by ? paths : []);

  function worthLooking(log: Lookup): string[] {
    const onRecord = (path: string): boolean => log.about(path).some(isVersion);
    const isClaimed = (dir: string): boolean => !!claims?.ownersOf(`${dir}/file`).length;
    const listed = new Set(everywhere ? [...tree().suspects, ...tree().nested.filter(isClaimed)] : []);
    // Git sees neither ignored files nor a change that has been undone.
    const unlisted = everywhere
      ? [...origin().uncommitted, ...log.changedPaths(), ...(claims?.named().filter(onRecord) ?? [])]
      : [];
    const unknown = paths.filter((path) => !listed.has(path) && !onRecord(path));
    const skipped = unknown.length && !recordedOnly ? ignoredFiles(ledger, origin(), unknown) : new Set(unknown);
    return unique([...paths.filter((path) => !skipped.has(path)), ...touched, ...listed, ...unlisted]);
  }

  function creditUnwatched(path: string): Credit {
    const agent = unwatched?.(path);
    return unwatched ? { unwatched: true, during: agent ? [{ agent }] : undefined, stray: undefined } : {};
  }

  function stepsTo(sighting: Sighting): Step[] {
    const { path, before, after: content } = sighting;
    // No open call made a file that is first seen now, and is missing or older than the ledger.
    const isOld =
      before === undefined &&
      !everywhere &&
      !ending &&
      !(Number(statOf(`${ledger.root}/${path}`)?.ctimeMs) > origin().at);
    const change = { ...sighting, isClean: () => !tree().dirty.has(path) };
    const steps: Step[] = own.has(path)
      ? [{ content, by }]
      : isOld
        ? [{ content, unchanged: true }]
        : explain(change, activityWith(ledger, ending), ending);
    return steps.map((step) => ({
      ...step,
      ...(step.by || step.unchanged ? {} : creditUnwatched(path)),
      owners: claims?.ownersOf(path),
    }));
  }

  function newHead(log: Lookup): Entry[] {
    const commit = everywhere && tree().head;
    if (!commit || commit === (log.lastHead() ?? origin().heads[''])) return [];
    return [
      { type: 'head', commit, ...(by ? { by } : explainCommit(activityWith(ledger, ending))), ...creditUnwatched('') },
    ];
  }

  let log = lookUp(ledger);
  const all = takeVersions(ledger, log, worthLooking(log), stepsTo);
  let pending = all.versions;
  // The bytes are on the disk before any entry points at them. If another hook wrote meanwhile, ours may not stand.
  for (let round = 1; pending.length && log.size + enter(ledger, pending) !== statOf(logOf(ledger))?.size; round += 1) {
    for (const { path } of pending) all.stamps.set(path, undefined);
    if (round === MOST_ROUNDS) break;
    log = lookUp(ledger);
    pending = takeVersions(ledger, log, unique(pending.map(({ path }) => path)), stepsTo).versions;
  }
  enter(ledger, newHead(log));
  return all;
}

/** Records what has changed in the checkout, and whose doing that may be. Returns those of `paths` that are on record. */
export function observe(ledger: Ledger, looking: Looking = {}): Set<string> {
  const { caller } = looking;
  const watch = readWatch(ledger);
  const newcomer = caller === undefined || watch.hooked.includes(caller) ? [] : [caller];
  enter(
    ledger,
    newcomer.map((agent) => ({ type: 'hooked', agent })),
  );

  const touched = touchedFiles(ledger, watch);
  const { dirs, appeared } = glanceAtDirs(ledger, watch);
  const log = once(() => lookUp(ledger));
  const isOnRecord = (path: string): boolean => log().about(path).some(isVersion);
  // Before a file is made there is nothing to keep, and so no need to ask git whether it is ignored.
  const paths = (looking.paths ?? []).filter(
    (path) => looking.ending || looking.by || stampOf(`${ledger.root}/${path}`) !== 'none' || isOnRecord(path),
  );
  const everywhere = looking.everywhere || appeared.some((path) => !paths.includes(path));
  const watched = new Set(watch.files.map(([path]) => path));
  // An edit can be told from another's change only against the content that it started from.
  const isKnown = (path: string): boolean => watched.has(path) && (!!looking.recordedOnly || isOnRecord(path));
  const mustLook = everywhere || touched.length || !paths.every(isKnown);
  const taken = mustLook ? recordChanges(ledger, touched, { ...looking, paths, everywhere }) : undefined;

  const changed = taken?.versions.map(({ path }) => path) ?? [];
  const files = taken ? withStamps(watch, taken.stamps, changed) : watch.files;
  const next: Watch = { files, dirs, hooked: [...watch.hooked, ...newcomer] };
  const mayDiffer =
    taken || newcomer.length || dirs.length !== watch.dirs.length || dirs.some((dir, n) => dir !== watch.dirs[n]);
  if (mayDiffer && JSON.stringify(next) !== JSON.stringify(watch)) writeWatch(ledger, next);
  return new Set(paths.filter((path) => watched.has(path) || taken?.stamps.has(path)));
}
