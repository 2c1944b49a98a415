// What the verbs look at when no run is open.

import { type Config, DEFAULT_CONFIG } from '../../base/config.ts';
import { type Ledger, ledgerAt } from '../../ledger/entries.ts';
import { observe } from '../../ledger/observe.ts';
import { type Origin, readOrigin } from '../../ledger/origin.ts';
import { ledgerDirs } from '../../ledger/series.ts';
import { type Checkout, requireCheckout } from '../../repo/checkout.ts';
import { leadsOf } from '../guard/crew.ts';
import { observeTree } from '../state/recording.ts';
import { findRunDir, lastEndedRun, openRun, type Recorded, type Run } from '../state/run.ts';
import { emptyRun } from '../state/store.ts';
import { authorsIn, Ledgers } from './ledgers.ts';
import { idleTimeIn, Presence, sessionIdOf } from './presence.ts';

export const presenceOf = ({ commonDir }: Checkout): Presence => new Presence(commonDir, idleTimeIn(process.env));

/** A ledger with no plan. `command` starts lint-briefs. */
export function withoutPlan(ledger: Ledger, command = 'lint-briefs', config = DEFAULT_CONFIG): Recorded {
  const plan = { ...emptyRun(ledger.root), startedAt: readOrigin(ledger).at, command, config };
  return { dir: ledger.dir, ledger, plan, agents: [], retired: [], leads: [], spawns: [] };
}

/** A checkout's ledger, brought up to the tree as it is now. Undefined if no agent has been there. */
export function ledgerNow(checkout: Checkout, presence = presenceOf(checkout)): Ledger | undefined {
  const ledgers = new Ledgers();
  const isAttended = presence.present.some(({ checkouts }) => Object.hasOwn(checkouts, checkout.root));
  if (!isAttended && !ledgers.existing(checkout)) return undefined;
  const ledger = ledgers.current(checkout, presence, 'read');
  if (presence.period()?.watched) observe(ledger, { everywhere: true });
  return ledger;
}

/** Whose unsaved work each file is, for the ledger of a run that starts. Only the work of live agents needs a name. */
export function authorsBeforeRun(checkout: Checkout, paths: readonly string[]): Origin['authors'] {
  const presence = presenceOf(checkout);
  if (presence.live().length < 2) return undefined;
  try {
    const ledger = ledgerNow(checkout, presence);
    const authorsOf = ledger && authorsIn(ledger, presence);
    return (
      authorsOf &&
      Object.fromEntries(paths.map((path) => [path, authorsOf(path)] as const).filter(([, authors]) => authors.length))
    );
  } catch {
    // The run protects that work all the same, as what it found.
    return undefined;
  }
}

/** Hands the tree back from a run that ends. The work of its agents passes to the sessions that led it. */
export function handBackTree(run: Run): void {
  const checkout = requireCheckout(run.plan.root);
  const presence = presenceOf(checkout);
  const ledgers = new Ledgers();
  if (presence.live().length < 2 && !ledgers.existing(checkout)) return;
  const idOf = (author: string): string[] => (presence.known(author) ? [author] : leadsOf(run).map(sessionIdOf));
  ledgers.beginAnew(checkout, presence, authorsIn(run.ledger, presence, idOf));
}

/** The records that a checkout has besides the one in use, the latest first. Each is opened, and brought up to date, when it is needed. */
export function* earlierRecords(checkout: Checkout, inUse: Recorded | undefined): Generator<Recorded> {
  const { command, config } = inUse?.plan ?? {};
  const ledgers = ledgerDirs(checkout).filter((dir) => dir !== inUse?.dir);
  const ended = inUse?.plan.manifests.length ? undefined : lastEndedRun(checkout);
  if (ended) {
    observeTree(ended, { unwatched: () => undefined });
    yield ended;
  }
  for (const dir of ledgers) {
    const record = withoutPlan(ledgerAt(dir, checkout.root), command, config);
    observeTree(record, { unwatched: () => undefined });
    yield record;
  }
}

/** The open run, or else the checkout's ledger if it has one. */
export function recordInUse(cwd: string, command?: string, config?: Config): Recorded | undefined {
  if (findRunDir(cwd)) return openRun(cwd);
  const ledger = ledgerNow(requireCheckout(cwd));
  return ledger && withoutPlan(ledger, command, config);
}
