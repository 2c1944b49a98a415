// The ledger of a checkout that has no run, kept in step with who comes and goes.

import { lstatSync } from 'node:fs';
import { unique } from '../../base/collections.ts';
import { ancestors, child } from '../../base/paths.ts';
import { activityIn, forgetCalls } from '../../ledger/calls.ts';
import { type Entry, enter, type Ledger, ledgerAt, logOf } from '../../ledger/entries.ts';
import { observe } from '../../ledger/observe.ts';
import { beginNextLedger, isFull, ledgerDirs } from '../../ledger/series.ts';
import { unsavedIn } from '../../ledger/unsaved.ts';
import { type Checkout, findCheckout } from '../../repo/checkout.ts';
import { readJsonFile, writeJsonFile } from '../../repo/json-file.ts';
import { readLog } from '../../repo/log.ts';
import type { Period } from './marker.ts';
import { type Attendee, Presence } from './presence.ts';

interface CaughtUp {
  /** The period that the ledger has been brought up to. */
  period?: number;
}

/** When a file last changed; for one that is gone, when its folder did. */
function changedAt(root: string, path: string): number {
  for (const place of [path, ...ancestors(path)]) {
    try {
      return lstatSync(child(root, place)).ctimeMs;
    } catch {
      // It is gone too.
    }
  }
  return 0;
}

/** The clock of files lags behind the system's by a tick. */
const TICK_MS = 10;

/** Returns the agent that was alone when a file of a checkout changed. */
function creditTo(presence: Presence, solo: Period['solo'], root: string): (path: string) => string | undefined {
  const agent = solo && presence.known(solo.id);
  const wasHere = !!agent && Object.hasOwn(agent.checkouts, root);
  return (path) => (solo && wasHere && (!path || changedAt(root, path) >= solo.since - TICK_MS) ? solo.id : undefined);
}

/** Enters those of some agents that the ledger does not have as present. */
export function enrol(ledger: Ledger, agents: readonly Attendee[]): void {
  const log = ledger.log.refresh();
  const times = (type: 'arrived' | 'left', id: string): number =>
    log.where('type', type).filter((entry) => 'agent' in entry && entry.agent === id).length;
  const isIn = ({ id }: Attendee): boolean => {
    if (!times('left', id)) return times('arrived', id) > 0;
    return log.where('agent', id).findLast(({ type }) => type === 'arrived' || type === 'left')?.type === 'arrived';
  };
  enter(
    ledger,
    agents.filter((agent) => !isIn(agent)).map(({ id, lead }) => ({ type: 'arrived', agent: id, lead })),
  );
}

const departures = (agents: readonly Attendee[]): Entry[] =>
  agents.map(({ id, lapsed }) => ({ type: 'left', agent: id, lapsed: lapsed || undefined }));

/** Returns whose unsaved work each file of a ledger's tree is. `idOf` gives the agent behind a name in that ledger. */
export function authorsIn(
  ledger: Ledger,
  presence: Presence,
  idOf: (author: string) => string[] = (author) => [author],
): (path: string) => string[] {
  const files = new Map(unsavedIn(ledger)(() => true).map(({ path, changes }) => [path, changes.flat()]));
  return (path) =>
    unique((files.get(path) ?? []).flatMap(idOf).flatMap((author) => presence.holderOf(author)?.id ?? []));
}

/** Opens ledgers, and keeps what has been read of each. */
export class Ledgers {
  private readonly open = new Map<string, Ledger>();

  private at(dir: string, root: string): Ledger {
    const known = this.open.get(root);
    const ledger = known?.dir === dir ? known : ledgerAt(dir, root);
    this.open.set(root, ledger);
    return ledger;
  }

  /** The ledger that a checkout has, as it is. */
  existing(checkout: Checkout): Ledger | undefined {
    const [dir] = ledgerDirs(checkout);
    return dir ? this.at(dir, checkout.root) : undefined;
  }

  /** Replaces a checkout's ledger by one that starts from the tree as it is. */
  beginAnew(
    checkout: Checkout,
    presence: Presence,
    authorsOf: (path: string) => string[],
    previous = this.existing(checkout),
  ): Ledger {
    const period = presence.period();
    const agents = presence.present.filter(({ checkouts }) => Object.hasOwn(checkouts, checkout.root));
    const solo = period?.solo && presence.known(period.solo.id);
    const gone = solo && !presence.present.includes(solo) ? [solo] : [];
    const dir = beginNextLedger(checkout, previous?.dir, authorsOf, (draft) => {
      enrol(draft, [...gone, ...agents]);
      enter(draft, departures(gone));
      writeJsonFile(`${draft.dir}/caught-up.json`, { period: period?.watched ? period.since : undefined });
    });
    return this.at(dir, checkout.root);
  }

  /**
   * A checkout's ledger, with whatever happened while nobody was watching. Unless it is only to be `read`, one that none
   * of the present agents has a part in is replaced, and so is one that has grown too large.
   */
  current(checkout: Checkout, presence: Presence, purpose: 'record' | 'read'): Ledger {
    const period = presence.period();
    const unwatched = creditTo(presence, period?.solo, checkout.root);
    const fromSolo = (path: string): string[] => [unwatched(path) ?? []].flat();
    const ledger = this.existing(checkout);
    if (!ledger) return this.beginAnew(checkout, presence, fromSolo, undefined);
    const isBehind =
      !period?.watched || readJsonFile<CaughtUp>(`${ledger.dir}/caught-up.json`)?.period !== period.since;
    if (isBehind) {
      const here = new Set([period?.solo?.id, ...presence.present.map(({ id }) => id)]);
      const isInUse = ledger.log
        .refresh()
        .where('type', 'arrived')
        .some((entry) => 'agent' in entry && here.has(entry.agent));
      if (purpose === 'record' && !isInUse) return this.beginAnew(checkout, presence, fromSolo, ledger);
      enrol(
        ledger,
        presence.present.filter(({ id }) => id === period?.solo?.id),
      );
      observe(ledger, { everywhere: true, unwatched });
      if (period?.watched) writeJsonFile(`${ledger.dir}/caught-up.json`, { period: period.since });
    }
    // Now and then is often enough to count the snapshots. A call that is open would lose its start.
    if (purpose === 'read' || !isFull(ledger, isBehind || Math.random() < 0.02) || activityIn(ledger).calls.length > 1)
      return ledger;
    observe(ledger, { everywhere: true });
    return this.beginAnew(checkout, presence, authorsIn(ledger, presence), ledger);
  }

  /** Puts a new ledger in the place of one that cannot be read. It never throws. */
  replaceIfDamaged(checkout: Checkout, idleMs: number): void {
    const attempt = (work: () => unknown): boolean => {
      try {
        work();
        return true;
      } catch {
        return false;
      }
    };
    attempt(() => {
      const ledger = this.existing(checkout);
      const isSound =
        !ledger || attempt(() => [activityIn(ledger), readLog(logOf(ledger)), unsavedIn(ledger)(() => true)]);
      if (!isSound) this.beginAnew(checkout, new Presence(checkout.commonDir, idleMs), () => []);
    });
  }

  /** Tells the ledgers of their checkouts that some agents have gone. */
  seeOff(agents: readonly Attendee[], also?: Ledger): void {
    const roots = unique(agents.flatMap(({ checkouts }) => Object.keys(checkouts)));
    const ledgers = roots.flatMap((root) => {
      const checkout = findCheckout(root);
      return (checkout?.root === root && this.existing(checkout)) || [];
    });
    for (const ledger of agents.length ? [...ledgers, ...(also ? [also] : [])] : []) {
      enter(ledger, departures(agents));
      forgetCalls(ledger, (call) => agents.some(({ id }) => id === call.agent));
    }
  }
}
