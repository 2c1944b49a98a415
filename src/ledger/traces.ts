import { addTo, groupBy, memoize, once } from '../core/collections.ts';
import { isLeftover } from '../core/paths.ts';
import { readCommitted, tryGit } from '../repo/git.ts';
import { type Chronicle, exists, type History, type State, sameText } from './history.ts';
import { wordShare } from './likeness.ts';
import { comparableLines, keysOf, linesOf } from './lines.ts';
import { type Loss, type Setting, type Trace, trace } from './losses.ts';
import type { Roles } from './verdict.ts';

/** A move may change an import or a name, so one line in so many need not arrive. */
const LINES_PER_CHANGE = 6;
/** Of a deleted file's words, a new file has at least this share if it is that file renamed. */
const RENAMED_SHARE = 2 / 3;

/** Where each line was added, in files that are meant to stay. */
function arrivalsIn(histories: History[]): Map<string, { path: string; state: State }[]> {
  const arrivals = new Map<string, { path: string; state: State }[]>();
  for (const { path, states } of histories.filter((history) => !isLeftover(history.path))) {
    let had = new Set<string>();
    for (const state of states) {
      const has = new Set(keysOf(comparableLines(state.content())));
      for (const key of state.position < 0 ? [] : has) if (!had.has(key)) addTo(arrivals, key, { path, state });
      had = has;
    }
  }
  return arrivals;
}

function movesIn({ histories }: Chronicle, { lead }: Roles): Setting['haveMoved'] {
  const arrivals = once(() => arrivalsIn(histories));
  const hand = ({ writer }: State): string => writer.candidates.join();
  const createdAt = once(() =>
    groupBy(
      histories.filter(({ path, states }) => !exists(states[0]) && !isLeftover(path)),
      ({ states }) => states[1]?.at,
    ),
  );
  /** A file that is renamed may have its names changed too. */
  const isRenamed = (keys: string[], erasure: State): boolean =>
    !erasure.mode &&
    !!createdAt()
      .get(erasure.at)
      ?.some(
        ({ states: [, made] }) =>
          made && hand(made) === hand(erasure) && wordShare(keys, linesOf(made.content())) >= RENAMED_SHARE,
      );
  return (keys, from, work, erasure) => {
    if (isRenamed(keys, erasure)) return true;
    // The work's own writer may have put the same lines in two files.
    const isMove = ({ path, state }: { path: string; state: State }): boolean =>
      path !== from &&
      state.position > work.position &&
      hand(state) === hand(erasure) &&
      (state.at === erasure.at || hand(state) !== hand(work));
    // One who has no claim on the file is not moving it in steps, and may only have written something similar.
    const { owners = [], writer } = erasure;
    const isStranger = owners.length > 0 && !!writer.agent && !owners.includes(writer.agent) && writer.agent !== lead;
    const arrived = keys.map((key) => arrivals().get(key)?.filter(isMove) ?? []);
    const inOneStep = arrived.some((places) => places.some(({ state }) => state.at === erasure.at));
    const missing = arrived.filter((places) => !places.length).length;
    return keys.length > 0 && (isStranger && !inOneStep ? !missing : missing * LINES_PER_CHANGE <= keys.length);
  };
}

/** Returns whether a stash that was made since the ledger began holds a file as it was before a loss. */
function stashesOf({ ledger, origin }: Chronicle): (loss: Loss) => boolean {
  const stashes = once(() =>
    [...tryGit(ledger.root, ['log', '-g', '--format=%H %ct', 'refs/stash', '--']).stdout.matchAll(/^(\w+) (\d+)$/gm)]
      .filter(([, , seconds]) => Number(seconds) >= Math.floor(origin.at / 1000))
      // Untracked files are in the third parent.
      .flatMap(([, commit]) => [commit, `${commit}^3`]),
  );
  const copies = memoize((path: string) =>
    readCommitted(
      ledger.root,
      stashes().map((commit) => ({ commit, path })),
    ),
  );
  return ({ path, before }) => copies(path).some((copy) => copy && sameText(copy, before.content()));
}

export interface FoundLoss extends Loss {
  /** Its writer put it in a stash, by which nobody means to lose even their own work. */
  stashed?: boolean;
}

/** Returns, for each file that has changed, its losses and who wrote what in it. */
export function tracesIn(
  chronicle: Chronicle,
  roles: Roles,
): (history: History) => Pick<Trace, 'work'> & { losses: FoundLoss[] } {
  const setting = { roster: chronicle.roster, roles, haveMoved: movesIn(chronicle, roles) };
  const isStashed = stashesOf(chronicle);
  return memoize((history: History) => {
    const { losses, work } = trace(history, setting);
    return {
      work,
      losses: losses.flatMap((loss): FoundLoss | [] => {
        if (isLeftover(loss.path) && !loss.work.writer.how && loss.work.position >= 0) return [];
        if (loss.verdict !== 'dropped') return loss;
        if (isStashed(loss)) return { ...loss, verdict: 'error', stashed: true };
        return loss.eraser.how && loss.work.writer.candidates.length < 2 ? [] : loss;
      }),
    };
  });
}
