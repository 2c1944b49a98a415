// Lines that leave one file are not lost if they turn up in another.

import { addTo, once } from '../base/collections.ts';
import { isLeftover } from '../base/paths.ts';
import type { Chronicle } from './history.ts';
import { wordShare } from './likeness.ts';
import { comparableLines, keysOf, linesOf } from './lines.ts';
import type { Setting } from './losses.ts';
import type { Roles } from './roles.ts';
import { exists, type FileHistory, type State } from './states.ts';

/** A move may change an import or a name, so one line in so many need not arrive. */
const LINES_PER_CHANGE = 6;
/** Of a deleted file's words, a new file has at least this share if it is that file renamed. */
const RENAMED_SHARE = 2 / 3;

interface Arrival {
  path: string;
  state: State;
  /** The state in which the line was gone again. */
  left?: State;
}

/** Where each line was added, in files that are meant to stay. */
function arrivalsIn(histories: FileHistory[]): Map<string, Arrival[]> {
  const arrivals = new Map<string, Arrival[]>();
  for (const { path, states } of histories.filter((history) => !isLeftover(history.path))) {
    let had = new Map<string, Arrival>();
    for (const state of states) {
      const has = new Map<string, Arrival>();
      for (const key of keysOf(comparableLines(state.content()))) {
        const known = has.get(key) ?? had.get(key);
        const arrival = known ?? { path, state };
        if (!known && state.position >= 0) addTo(arrivals, key, arrival);
        has.set(key, arrival);
      }
      for (const [key, arrival] of had) if (!has.has(key)) arrival.left = state;
      had = has;
    }
  }
  return arrivals;
}

const authorsOf = ({ writer }: State): string => writer.candidates.join();

/** One who moves lines and then wipes them out has not dropped work of their own. Another's doing so shows there. */
const isWiped = (left: State | undefined, mover: State): boolean =>
  !!left && authorsOf(left) === authorsOf(mover) && (!exists(left) || left.writer.how === 'restore');

export function movesIn({ histories }: Chronicle, { lead }: Roles): Setting['haveMoved'] {
  const arrivals = once(() => arrivalsIn(histories));
  const createdAt = once(() =>
    Map.groupBy(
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
        ({ states: [, made, ...later] }) =>
          made &&
          authorsOf(made) === authorsOf(erasure) &&
          !isWiped(later.at(-1), erasure) &&
          wordShare(keys, linesOf(made.content())) >= RENAMED_SHARE,
      );
  return (keys, from, work, erasure) => {
    if (isRenamed(keys, erasure)) return true;
    // The work's own writer may have put the same lines in two files.
    const isMove = ({ path, state, left }: Arrival): boolean =>
      path !== from &&
      !isWiped(left, erasure) &&
      state.position > work.position &&
      authorsOf(state) === authorsOf(erasure) &&
      (state.at === erasure.at || authorsOf(state) !== authorsOf(work));
    // One who has no claim on the file is not moving it in steps, and may only have written something similar.
    const { owners = [], writer } = erasure;
    const isStranger = owners.length > 0 && !!writer.agent && !owners.includes(writer.agent) && writer.agent !== lead;
    const arrived = keys.map((key) => arrivals().get(key)?.filter(isMove) ?? []);
    const inOneStep = arrived.some((places) => places.some(({ state }) => state.at === erasure.at));
    const missing = arrived.filter((places) => !places.length).length;
    return keys.length > 0 && (isStranger && !inOneStep ? !missing : missing * LINES_PER_CHANGE <= keys.length);
  };
}
