import { memoize } from '../core/collections.ts';
import { authorOf } from '../state/activity.ts';
import { type Content, sameContent } from '../state/snapshots.ts';
import type { History, State } from './history.ts';
import { applyHunks, bare, type Hunk, hunksBetween, linesOf } from './hunks.ts';
import { isTelling, reversalIn } from './reversal.ts';
import type { Suspicion } from './suspicion.ts';

/** A recorded change whose lines have gone back to what they were, by another hand. */
export interface Loss {
  victim: string;
  /** The change was there, uncommitted, when the run started. */
  preexisting: boolean;
  /** It may as well have been replaced on purpose. */
  doubtful: boolean;
  /** The first state that lacks the change. */
  eraser: State;
  /** The file before the change, and that file with just the lost part of it. */
  base: Content;
  restored: Content;
  /** The lost lines; for a deletion, none. */
  lines: string[];
  /** Where they belong in the file as it is now. */
  line: number;
}

/** A file's states, each read once. */
interface Timeline {
  path: string;
  states: State[];
  text(n: number): string[];
  /** The lines that came and went between two states. */
  delta(from: number, to: number): { gained: Set<string>; dropped: Set<string> };
  suspicion: Suspicion;
}

/** One hand's consecutive changes: the states from `first` to `last`. */
interface Stint {
  first: number;
  last: number;
}

/** With its own calls on record, a change to an agent's file that none of them made is another's. */
const isOwnDoing = (eraser: State, author: State): boolean =>
  eraser.by ? eraser.by === authorOf(author) && !eraser.stashed : !author.by && eraser.likely === author.likely;

/** Whether a hunk against the state `from` is the stint's own work, and not the undoing of someone else's. */
function ownHunks({ text, delta }: Timeline, { first, last }: Stint, from: number): (hunk: Hunk) => boolean {
  const steps = Array.from({ length: from }, (_, n) => n);
  return ({ from: start, to, added }) => {
    const removed = text(from).slice(start, to).map(bare);
    const own = delta(Math.max(from, first - 1), last);
    if (
      from < first - 1 &&
      !added.some((line) => own.gained.has(bare(line))) &&
      !removed.some((line) => own.dropped.has(line))
    )
      return false;
    // Putting back what an erasing write took is no loss to the eraser.
    const undoes =
      removed.every((line) => steps.some((n) => delta(n, n + 1).gained.has(line))) &&
      added.every((line) => steps.some((n) => delta(n, n + 1).dropped.has(bare(line))));
    return !undoes;
  };
}

/** What has no lines to compare is lost when the whole file is back. */
function wholeFileEraser({ path, states, suspicion }: Timeline, { last }: Stint, from: number): State | undefined {
  const [author, base] = [states[last] as State, states[from]?.content() ?? null];
  const eraser = sameContent(base, states.at(-1)?.content() ?? null)
    ? states.slice(last + 1).find((state) => sameContent(state.content(), base))
    : undefined;
  const isUndo = states.slice(0, from).some((state) => sameContent(state.content(), author.content()));
  return !eraser ||
    eraser.recovery ||
    isOwnDoing(eraser, author) ||
    isUndo ||
    (!base && suspicion.moved(authorOf(eraser), path, []))
    ? undefined
    : eraser;
}

/** What is lost of a stint, if the erasing write started from the state `from`. */
function lossAgainst(timeline: Timeline, stint: Stint, from: number): Loss | undefined {
  const { path, states, text, suspicion } = timeline;
  const { last } = stint;
  const [author, end] = [states[last] as State, states.length - 1];
  const [base, own, now] = [from, last, end].map((n) => states[n]?.content() ?? null) as [Content, Content, Content];
  if (sameContent(base, own) || (base && !now)) return undefined;
  const common = { victim: authorOf(author) as string, preexisting: !!author.start, base };
  const hunks = [base, own].some((content) => content?.includes(0)) ? [] : hunksBetween(text(from), text(last));
  if (!hunks.length) {
    const eraser = wholeFileEraser(timeline, stint, from);
    return eraser && { ...common, doubtful: false, eraser, restored: own, lines: [], line: 1 };
  }

  const reversalAt = memoize((n: number) => reversalIn(text(from), text(last), text(n)));
  const isOwn = ownHunks(timeline, stint, from);
  const lost = hunks.flatMap((hunk) => {
    const how = reversalAt(end)(hunk);
    if (!how || !isOwn(hunk)) return [];
    const eraser = states.find(
      (_, n) => n > last && (reversalAt(n)(hunk) === how || reversalAt(n)(hunk) === 'back'),
    ) as State;
    const hand = authorOf(eraser);
    const doubtful = how !== 'back' && !suspicion.unaware(hand, common.victim);
    if (isOwnDoing(eraser, author) || eraser.recovery || (doubtful && (how === 'overrun' || !base || author.start)))
      return [];
    return hunk.to === hunk.from && suspicion.moved(hand, path, hunk.added.filter(isTelling))
      ? []
      : { ...hunk, eraser, doubtful };
  });
  const [first] = lost;
  if (!first) return undefined;
  const above = hunksBetween(text(from), text(end)).filter(({ to }) => to <= first.from);
  const shift = above.reduce((sum, hunk) => sum + hunk.added.length - (hunk.to - hunk.from), 0);
  return {
    ...common,
    doubtful: lost.every(({ doubtful }) => doubtful),
    eraser: first.eraser,
    restored: lost.length === hunks.length ? own : Buffer.from(applyHunks(text(from), lost).join(''), 'latin1'),
    lines: lost.flatMap(({ added }) => added.map((line) => Buffer.from(bare(line), 'latin1').toString())),
    line: Math.max(1, Math.min(first.from + shift + 1, text(end).length)),
  };
}

function stintsOf(states: State[]): Stint[] {
  const stints: Stint[] = [];
  for (let n = 1; n < states.length; n += 1) {
    const [previous, state, open] = [states[n - 1] as State, states[n] as State, stints.at(-1)];
    const sameHand = previous.by === state.by && authorOf(previous) === authorOf(state);
    if (open && sameHand && !previous.start && previous.stashed === state.stashed) open.last = n;
    else stints.push({ first: n, last: n });
  }
  return stints;
}

/** How many earlier states are tried as the one that an erasing write started from. It keeps the cost linear. */
const MOST_BASES = 24;

/** The lost updates in a file's history, the latest first. */
export function findLosses({ path, committed, states: inRun }: History, suspicion: Suspicion): Loss[] {
  const states = committed ? [committed, ...inRun] : inRun;
  const text = memoize((n: number) => linesOf(states[n]?.content() ?? null));
  const deltas = memoize((key: string) => {
    const [from = 0, to = 0] = key.split(' ').map(Number);
    const hunks = hunksBetween(text(from), text(to));
    return {
      gained: new Set(hunks.flatMap(({ added }) => added.map(bare))),
      dropped: new Set(hunks.flatMap((hunk) => text(from).slice(hunk.from, hunk.to).map(bare))),
    };
  });
  const timeline: Timeline = { path, states, text, suspicion, delta: (from, to) => deltas(`${from} ${to}`) };
  return stintsOf(states)
    .slice(0, -1)
    .reverse()
    .flatMap((stint) => {
      const author = states[stint.last] as State;
      if (!authorOf(author) || author.recovery) return [];
      const recent = Array.from({ length: Math.min(stint.last, MOST_BASES) }, (_, n) => stint.last - 1 - n);
      const bases = new Set([stint.first - 1, ...recent, ...(committed && stint.last > 1 ? [1] : []), 0]);
      const found = [...bases].flatMap((from) => lossAgainst(timeline, stint, from) ?? []);
      return found
        .sort((a, b) => Number(a.doubtful) - Number(b.doubtful) || b.lines.length - a.lines.length)
        .slice(0, 1);
    });
}
