import { anyHolds } from '../claims/glob.ts';
import { memoize, once } from '../core/collections.ts';
import { authorOf } from '../state/activity.ts';
import { orderOf } from '../state/order.ts';
import type { Run } from '../state/run.ts';
import { type Content, sameContent } from '../state/snapshots.ts';
import type { History, State } from './history.ts';
import { applyHunks, bare, crossing, type Hunk, hunksBetween, linesOf, tokensOf } from './hunks.ts';

/** A recorded change whose lines have gone back to what they were, by another hand. */
export interface Loss {
  victim: string;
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

/** What a file's own history does not tell. */
export interface Suspicion {
  /** The hand cannot have meant to edit the victim's lines: it was running beside the victim, or sweeping. */
  unaware(hand: string | undefined, victim: string): boolean;
  /** The hand was to delete the file, or has put these lines into another. */
  moved(hand: string | undefined, path: string, lines: string[]): boolean;
}

const isTelling = (line: string): boolean => /[\w\x80-\xff]/.test(line);

function tally(lines: readonly string[]): (line: string) => number {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line.trim(), (counts.get(line.trim()) ?? 0) + 1);
  return (line) => counts.get(line.trim()) ?? 0;
}

export function suspicionIn(run: Run, histories: History[]): Suspicion {
  const order = once(() => orderOf(run));
  const agents = new Map(run.agents.map((agent) => [agent.id, agent]));
  const gainedBy = memoize((hand: string) => {
    const gains = histories.flatMap(({ path, states }) =>
      states.flatMap((state, n) => {
        const had = n && authorOf(state) === hand ? tally(linesOf(states[n - 1]?.content() ?? null)) : undefined;
        return had
          ? linesOf(state.content())
              .filter((line) => !had(line))
              .map((line): [string, string] => [line.trim(), path])
          : [];
      }),
    );
    return new Map(gains);
  });
  return {
    unaware: (hand, victim) =>
      !!hand && agents.has(hand) && (agents.get(hand)?.op === 'sweep' || order().concurrent(hand, victim)),
    moved: (hand, path, lines) =>
      !!hand &&
      (anyHolds(agents.get(hand)?.deletes ?? [], path) ||
        (lines.length > 0 && lines.every((line) => (gainedBy(hand).get(line.trim()) ?? path) !== path))),
  };
}

/** How much of the change from one text to another a later text lacks. */
function reversal(before: string[], after: string[], later: string[]): (hunk: Hunk) => 'whole' | 'overrun' | undefined {
  const drift = hunksBetween(before, later);
  const [inBefore, inAfter, inLater] = [tally(before), tally(after), tally(later)];
  return (hunk) => {
    const removed = before.slice(hunk.from, hunk.to);
    const telling = hunk.added.filter(isTelling);
    // A diff may place the same lines elsewhere, and so may a later edit.
    if (
      !removed.length &&
      (telling.length ? telling : hunk.added).some(
        (line) => inLater(line) >= inAfter(line) && inAfter(line) > inBefore(line),
      )
    )
      return undefined;
    if (!hunk.added.length && !removed.some((line) => inLater(line) > inAfter(line))) return undefined;
    const [other, more] = crossing(hunk, drift);
    if (!other)
      return removed.length &&
        telling.length &&
        telling.every((line) => inAfter(line) > inBefore(line) && inLater(line) >= inAfter(line))
        ? undefined
        : 'whole';
    if (!removed.length)
      return telling.length && telling.every((line) => inLater(line) <= inBefore(line)) ? 'overrun' : undefined;
    // Both changed this one line. Are the victim's words in it back to what they were?
    if (
      more ||
      removed.length !== 1 ||
      hunk.added.length !== 1 ||
      other.added.length !== 1 ||
      other.to - other.from !== 1
    )
      return undefined;
    const words = tokensOf(removed[0] as string);
    const theirs = hunksBetween(words, tokensOf(other.added[0] as string));
    return hunksBetween(words, tokensOf(hunk.added[0] as string)).every((word) => !crossing(word, theirs).length)
      ? 'overrun'
      : undefined;
  };
}

const sameHand = (a: State, b: State | undefined): boolean => !!b && a.by === b.by && authorOf(a) === authorOf(b);

/** With its own calls on record, a change to an agent's file that none of them made is another's. */
const isOwnDoing = (eraser: State, victim: State): boolean =>
  eraser.by ? eraser.by === authorOf(victim) : !victim.by && eraser.likely === victim.likely;

/** The loss, if any, of what one hand did between two states. */
function lossBetween(
  { path, states }: History,
  first: number,
  last: number,
  suspicion: Suspicion,
  text: (n: number) => string[],
): Loss | undefined {
  const author = states[last] as State;
  const victim = authorOf(author) as string;
  const end = states.length - 1;
  const [base, own, now] = [first, last, end].map((n) => states[n]?.content() ?? null) as [Content, Content, Content];
  if (sameContent(base, own) || (base && !now)) return undefined;
  const later = [...states.keys()].slice(last + 1);
  const [before, after] = [text(first), text(last)];
  const binary = [base, own].some((content) => content?.includes(0));
  const hunks = binary ? [] : hunksBetween(before, after);
  const reversalAt = memoize((n: number) => reversal(before, after, text(n)));
  const eraserOf = (hunk: Hunk): number => later.find((n) => reversalAt(n)(hunk)) ?? end;
  // Putting back what an erasing write took is not a loss to the eraser.
  const earlier = once(() =>
    [...states.keys()]
      .slice(1, first + 1)
      .flatMap((n) => hunksBetween(text(n - 1), text(n)).map((hunk) => ({ hunk, old: text(n - 1) }))),
  );
  const gained = once(() => new Set(earlier().flatMap(({ hunk }) => hunk.added.map(bare))));
  const dropped = once(() => new Set(earlier().flatMap(({ hunk, old }) => old.slice(hunk.from, hunk.to).map(bare))));
  const undoes = ({ from, to, added }: Hunk): boolean =>
    first > 0 &&
    before.slice(from, to).every((line) => gained().has(bare(line))) &&
    added.every((line) => dropped().has(bare(line)));

  const lost = hunks.filter((hunk) => {
    if (!reversalAt(end)(hunk) || undoes(hunk)) return false;
    const n = eraserOf(hunk);
    const eraser = states[n] as State;
    if (isOwnDoing(eraser, author) || eraser.recovery) return false;
    if (reversalAt(end)(hunk) === 'overrun' && !suspicion.unaware(authorOf(eraser), victim)) return false;
    return hunk.to > hunk.from || !suspicion.moved(authorOf(eraser), path, hunk.added.filter(isTelling));
  });
  const [firstLost] = lost;
  if (!firstLost) {
    // What has no lines to compare is lost when the whole file is back.
    const eraser =
      hunks.length || !sameContent(base, now)
        ? undefined
        : states.slice(last + 1).find((state) => sameContent(state.content(), base));
    const isUndo = states.slice(0, first).some((state) => sameContent(state.content(), own));
    const meant =
      !eraser || isOwnDoing(eraser, author) || isUndo || (!now && suspicion.moved(authorOf(eraser), path, []));
    return meant ? undefined : { victim, eraser, base, restored: own, lines: [], line: 1 };
  }
  const shift = hunksBetween(before, text(end)).reduce(
    (sum, { from, to, added }) => sum + (to <= firstLost.from ? added.length - (to - from) : 0),
    0,
  );
  return {
    victim,
    eraser: states[eraserOf(firstLost)] as State,
    base,
    restored: lost.length === hunks.length ? own : Buffer.from(applyHunks(before, lost).join(''), 'latin1'),
    lines: lost.flatMap(({ added }) => added.map((line) => Buffer.from(bare(line), 'latin1').toString())),
    line: Math.max(1, Math.min(firstLost.from + shift + 1, text(end).length)),
  };
}

/** The lost updates in a file's history, the earliest first. */
export function findLosses(history: History, suspicion: Suspicion): Loss[] {
  const { states } = history;
  const text = memoize((n: number) => linesOf(states[n]?.content() ?? null));
  const losses: Loss[] = [];
  for (let first = 1, last = 1; last < states.length - 1; first = last += 1) {
    const state = states[first] as State;
    while (sameHand(state, states[last + 1])) last += 1;
    if (!authorOf(state) || state.recovery || last === states.length - 1) continue;
    // The erasing write may have started from any state in the victim's run of edits.
    const found = Array.from(
      { length: last - first + 1 },
      (_, n) => lossBetween(history, first - 1 + n, last, suspicion, text) ?? [],
    ).flat();
    losses.push(...found.sort((a, b) => b.lines.length - a.lines.length).slice(0, 1));
  }
  return losses;
}
