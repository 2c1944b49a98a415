import { mkdirSync } from 'node:fs';
import { unique } from '../base/collections.ts';
import { append } from '../repo/log.ts';
import { PRIVATE_DIR } from '../repo/write.ts';
import { type Entry, enter, isVersion, type Ledger, logOf, lookUp } from './entries.ts';
import { type Origin, writeOrigin } from './origin.ts';
import { takeVersions } from './versions.ts';
import { newWatch, writeWatch } from './watch.ts';

export function makeFolders({ dir }: Ledger): void {
  for (const name of ['snapshots', 'calls']) mkdirSync(`${dir}/${name}`, { recursive: true, mode: PRIVATE_DIR });
}

export const beginLog = (file: string, entries: Entry[] = []): number =>
  append(file, [{ type: 'opened' }, ...entries], { create: true });

/** Puts unchanged files on record, even ignored ones, so that their exact bytes need not come from git. */
export function keep(ledger: Ledger, paths: readonly string[]): void {
  const log = lookUp(ledger);
  const fresh = unique(paths).filter((path) => !log.about(path).some(isVersion));
  enter(ledger, takeVersions(ledger, log, fresh, ({ after }) => [{ content: after }], 'found').versions);
}

/** Begins a ledger. It keeps the uncommitted files and `kept`, and watches those first, then `others`. */
export function createLedger(ledger: Ledger, origin: Origin, kept: readonly string[], others: readonly string[]): void {
  makeFolders(ledger);
  beginLog(logOf(ledger));
  writeOrigin(ledger, origin);
  writeWatch(ledger, newWatch(ledger, [...origin.uncommitted, ...kept, ...others]));
  keep(ledger, [...kept, ...origin.uncommitted]);
}
