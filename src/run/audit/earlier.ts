import { sortedUnique } from '../../base/collections.ts';
import { readChronicle } from '../../ledger/history.ts';
import { committedSince } from '../../ledger/shelved.ts';
import type { FileHistory } from '../../ledger/states.ts';
import { tracesIn } from '../../ledger/traces.ts';
import type { Checkout } from '../../repo/checkout.ts';
import { earlierRecords } from '../agents/record.ts';
import { rolesIn } from '../state/recording.ts';
import type { Recorded } from '../state/run.ts';

const MOST_RECORDS = 3;

/** The files in which work was lost before the record in use began, and which have been neither mended nor committed since. */
export function earlierLosses(checkout: Checkout, inUse: Recorded | undefined): string[] {
  const paths: string[] = [];
  let records = 0;
  for (const record of earlierRecords(checkout, inUse)) {
    const chronicle = readChronicle(record.ledger);
    const [traceOf, isCommitted] = [tracesIn(chronicle, rolesIn(record)), committedSince(chronicle)];
    // What went after the record was closed is for the next one to judge.
    const isLost = (history: FileHistory): boolean =>
      traceOf(history).losses.some(({ verdict, after }) => verdict === 'error' && !after.unwatched);
    paths.push(
      ...chronicle.histories.filter((history) => isLost(history) && !isCommitted(history.path)).map(({ path }) => path),
    );
    if (++records === MOST_RECORDS) break;
  }
  return sortedUnique(paths);
}
