import { memoize } from '../base/collections.ts';
import { isLeftover } from '../base/paths.ts';
import type { Ledger } from './entries.ts';
import { type Chronicle, readChronicle } from './history.ts';
import { type Loss, type Trace, trace } from './losses.ts';
import { movesIn } from './moves.ts';
import type { Roles } from './roles.ts';
import { branchesOf, committedSince, stashesOf } from './shelved.ts';
import type { FileHistory } from './states.ts';
import { OUTSIDE, OUTSIDER } from './writers.ts';

export interface FoundLoss extends Loss {
  /** Its writer put it in a stash, by which nobody means to lose even their own work. */
  stashed?: boolean;
  /** It is committed on this branch, which is no longer checked out. */
  branch?: string;
  /** It went while nobody had company, from a file that has been committed since. Git may well have it. */
  superseded?: boolean;
}

/** What git writes into a file at a conflict is nobody's work. */
const isConflict = ({ lines, verdict, work }: Loss): boolean =>
  lines.some((line) => /^(?:<{7}|>{7}) /.test(line)) ||
  (verdict === 'dropped' && !!work.content()?.includes('\n>>>>>>> '));

/** Returns, for each file that has changed, its losses and who wrote what in it. */
export function tracesIn(
  chronicle: Chronicle,
  roles: Roles,
): (history: FileHistory) => Pick<Trace, 'work'> & { losses: FoundLoss[] } {
  const setting = { roster: chronicle.roster, roles, haveMoved: movesIn(chronicle, roles) };
  const [isStashed, branchWith] = [stashesOf(chronicle), branchesOf(chronicle)];
  const isCommitted = committedSince(chronicle);
  return memoize((history: FileHistory) => {
    const { losses, work } = trace(history, setting);
    return {
      work,
      losses: losses.flatMap((loss): FoundLoss | [] => {
        if (isLeftover(loss.path) && !loss.work.writer.how && loss.work.position >= 0) return [];
        if (isConflict(loss)) return [];
        if (loss.after.unwatched && isCommitted(loss.path) && !isStashed(loss))
          return { ...loss, verdict: 'dropped', superseded: true };
        const branch = branchWith(loss);
        const isLeads = loss.eraser.candidates.every((one) => one === roles.lead || one === OUTSIDER);
        if (loss.verdict !== 'dropped')
          return { ...loss, branch, verdict: branch && isLeads ? 'warning' : loss.verdict };
        if (branch) return [];
        // With no plan, an agent may put its own work aside.
        const isOwnStash = chronicle.roster.leadOf(loss.work.writer.agent) && (loss.eraser.how || loss.after.unwatched);
        if (isStashed(loss)) return isOwnStash ? [] : { ...loss, verdict: 'error', stashed: true };
        const isOwnUndo =
          loss.eraser.how &&
          (loss.work.writer.how || !loss.eraser.wide) &&
          `${loss.work.writer.candidates}` === `${loss.eraser.candidates}`;
        return isOwnUndo ? [] : loss;
      }),
    };
  });
}

/** The bytes of one file's versions that a hook goes through, and the fewest versions. */
const RECENT = { bytes: 1_000_000, versions: 8 };

/** The end of a long history. What was written before that counts as nobody's. */
function recentPartOf(history: FileHistory): FileHistory {
  const { states } = history;
  const size = Math.max(1, ...states.slice(-2).map((state) => state.content()?.length ?? 0));
  const [first, ...rest] = states.slice(-Math.max(RECENT.versions, Math.floor(RECENT.bytes / size)));
  return first && first !== states[0]
    ? { ...history, committed: undefined, states: [{ ...first, writer: OUTSIDE, position: -1 }, ...rest] }
    : history;
}

/** The losses of recent work in some files, at a cost that does not grow with the record. */
export function recentLosses(ledger: Ledger, roles: Roles, paths: readonly string[]): FoundLoss[] {
  const chronicle = readChronicle(ledger);
  const traceOf = tracesIn(chronicle, roles);
  return chronicle.histories
    .filter(({ path }) => paths.includes(path))
    .flatMap((history) => traceOf(recentPartOf(history)).losses);
}
