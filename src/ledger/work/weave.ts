// Every line that a file has ever had, in one order, each with the changes that put it in and took it out.

import { addTo, joined } from '../../base/collections.ts';
import { type Hunk, hasWords, hunksBetween, pairsBetween } from '../lines.ts';
import { isLine } from './tokens.ts';

/** What one step did in one place. */
export interface Stroke {
  /** The agent's id, or `OUTSIDER`. */
  author: string;
  /** Others who may have made it, if it is no agent's for certain. */
  suspects: string[];
  /** It is our own undo or recovery, and so nobody's work. */
  mends?: boolean;
}

export interface Strand {
  /** In the order of first appearance, so it stays the same as the weave grows. */
  id: number;
  token: string;
  alive: boolean;
  /** The changes that put it in and took it out, in turn. One that was there from the start begins with a removal. */
  events: Stroke[];
  /** It was put into the middle of what this change had added. */
  inside?: Strand;
}

/** The id of a line that git has, and the working tree never had. */
export const FOREIGN = -1;

export interface WeaveStep extends Stroke {
  tokens: string[];
  /** Its lines were typed, and are its author's even if somebody had them there before. */
  isEdit: boolean;
  /** It only brings an earlier state back. */
  restores: boolean;
}

/** What comes back from a stash or a recovery is still the work of whoever did it first. */
const precedent = ({ events }: Strand): Stroke | undefined =>
  events.findLast(({ mends }, n) => !mends && (events.length - n) % 2 === 0);

const strokeOf = ({ author, suspects, mends }: Stroke): Stroke => ({ author, suspects, mends });

/** Whether a cut between two live strands splits what one change added. */
const splits = (above: Strand | undefined, below: Strand | undefined): boolean =>
  !!above?.events.length && above.events.at(-1) === below?.events.at(-1);

/** Where equal lines let an insertion or a deletion stand in several places, moves it to where it splits the least. */
function slide(hunk: Hunk, live: Strand[], least: number, most: number): Hunk {
  const isInsertion = hunk.from === hunk.to;
  if (!isInsertion && hunk.added.length) return hunk;
  const tokenAt = (n: number): string | undefined => live[n]?.token;
  const costOf = ({ from, to }: Hunk): number =>
    Number(splits(live[from - 1], live[from])) + Number(splits(live[to - 1], live[to]));
  let best = hunk;
  for (const step of [-1, 1]) {
    let { from, to, added } = hunk;
    while (costOf(best) && (step < 0 ? from > least : to < most)) {
      const passed = tokenAt(step < 0 ? from - 1 : to) as string;
      if (passed !== (isInsertion ? added.at(step < 0 ? -1 : 0) : tokenAt(step < 0 ? to - 1 : from))) break;
      if (isInsertion) added = step < 0 ? [passed, ...added.slice(0, -1)] : [...added.slice(1), passed];
      [from, to] = [from + step, to + step];
      if (costOf({ from, to, added }) < costOf(best)) best = { from, to, added };
    }
  }
  return best;
}

/** The last of the strands that took a dead one's place in turn, or else itself. It passes none that is `kept`. */
function successorIn(gap: Strand[], strand: Strand, kept: Set<Strand>): Strand {
  let [last, removal] = [strand, strand.events.at(-1)];
  for (
    let n = gap.indexOf(strand) + 1;
    removal && gap[n]?.events[0] === removal && !kept.has(gap[n] as Strand);
    n += 1
  ) {
    last = gap[n] as Strand;
    if (!last.alive && gap[n + 1]?.events[0] !== removal) removal = last.events.at(-1);
  }
  return last;
}

/** For each of some new tokens, the dead strand of that place that it brings back, if any. */
function revivals(dead: Strand[], added: string[]): (Strand | undefined)[] {
  const found: (Strand | undefined)[] = added.map(() => undefined);
  if (!dead.length) return found;
  const pairs = pairsBetween(
    dead.map(({ token }) => token),
    added,
  );
  // A lone bracket in new text is new too.
  if (pairs.length < added.length && !pairs.some(([, n]) => isLine(added[n] as string) && hasWords(added[n] as string)))
    return found;
  for (const [old, n] of pairs) found[n] = dead[old];
  return found;
}

export class Weave {
  strands: Strand[];
  /** In the order in which they were made. */
  readonly changes: Stroke[] = [];
  private count = 0;
  /** The last strand of each text to have gone. */
  private readonly graves = new Map<string, Strand>();

  constructor(tokens: string[]) {
    this.strands = tokens.map((token) => this.spin(token, []));
  }

  private spin(token: string, events: Stroke[], inside?: Strand): Strand {
    return { id: this.count++, token, alive: true, events, inside };
  }

  /** Makes one hunk's changes in `gap`, the strands between its live neighbours. */
  private rework(gap: Strand[], hunk: Hunk, step: WeaveStep, inside: Strand | undefined): Strand[] {
    const [leaving, dead] = [gap.filter(({ alive }) => alive), gap.filter(({ alive }) => !alive)];
    const revived = revivals(dead, hunk.added);
    const restores = step.restores || (!step.isEdit && revived.some((strand) => strand && precedent(strand)));
    // Where as many lines come as go, each pair is a change of its own.
    const isPaired = leaving.length === hunk.added.length && !revived.some(Boolean);
    const changes = (isPaired ? leaving : [hunk]).map(() => strokeOf(step));
    const changeAt = (n: number): Stroke => changes[isPaired ? n : 0] as Stroke;
    for (const change of changes) this.changes.push(change);
    const flip = (strand: Strand, change: Stroke): void => {
      strand.alive = !strand.alive;
      strand.events.push((restores && precedent(strand)) || change);
    };

    const following = new Map<Strand | undefined, Strand[]>();
    let anchor = revived.some(Boolean) ? undefined : leaving.at(-1);
    for (const [n, token] of hunk.added.entries()) {
      const back = revived[n];
      if (back) flip(back, changeAt(n));
      anchor = back ?? (isPaired ? leaving[n] : anchor);
      const grave = step.restores ? this.graves.get(token) : undefined;
      const earlier = grave && precedent(grave);
      if (!back) addTo(following, anchor, this.spin(token, [earlier ?? changeAt(n)], inside));
    }
    for (const [n, strand] of leaving.entries()) {
      flip(strand, changeAt(n));
      this.graves.set(strand.token, strand);
    }
    return joined([following.get(undefined) ?? [], ...gap.map((strand) => [strand, ...(following.get(strand) ?? [])])]);
  }

  get live(): Strand[] {
    return this.strands.filter(({ alive }) => alive);
  }

  /** Goes to a state whose strands are known, which a diff might match with others of the same text. */
  jump(ids: Set<number>, step: Omit<WeaveStep, 'tokens'>, { undoes = false } = {}): void {
    const stroke = strokeOf(step);
    this.changes.push(stroke);
    for (const strand of this.strands.filter(({ id, alive }) => alive !== ids.has(id))) {
      const isFresh = !step.restores || (undoes && strand.alive);
      strand.events.push((!isFresh && precedent(strand)) || stroke);
      strand.alive = !strand.alive;
      if (!strand.alive) this.graves.set(strand.token, strand);
    }
  }

  advance(step: WeaveStep): void {
    const places = this.strands.flatMap(({ alive }, n) => (alive ? n : []));
    const live = places.map((n) => this.strands[n] as Strand);
    const hunks = hunksBetween(
      live.map(({ token }) => token),
      step.tokens,
      (token) => token,
    );
    const parts: Strand[][] = [];
    let [done, least] = [0, 0];
    for (const [n, found] of hunks.entries()) {
      const hunk = slide(found, live, least, (hunks[n + 1]?.from ?? live.length + 1) - 1);
      const [above, below] = [live[hunk.from - 1], live[hunk.to]];
      const [start, end] = [(places[hunk.from - 1] ?? -1) + 1, places[hunk.to] ?? this.strands.length];
      const inside = hunk.from === hunk.to && splits(above, below) ? above : undefined;
      parts.push(this.strands.slice(done, start), this.rework(this.strands.slice(start, end), hunk, step, inside));
      [done, least] = [end, hunk.to + 1];
    }
    this.strands = joined([...parts, this.strands.slice(done)]);
  }

  /** The strands that make up a text which the file never had. Lines that it never had either are woven in, dead. */
  align(tokens: string[]): Set<Strand> {
    const places = this.strands.flatMap(({ alive }, n) => (alive ? n : []));
    const held = new Set(this.strands.filter(({ alive }) => alive));
    const parts: Strand[][] = [];
    let done = 0;
    const live = [...held].map(({ token }) => token);
    for (const { from, to, added } of hunksBetween(live, tokens, (token) => token)) {
      const [start, end] = [(places[from - 1] ?? -1) + 1, places[to] ?? this.strands.length];
      const gap = this.strands.slice(start, end);
      for (const strand of gap) held.delete(strand);
      const dead = gap.filter(({ alive }) => !alive);
      const pairs = pairsBetween(
        dead.map(({ token }) => token),
        added,
      );
      const known = new Map(pairs.map(([old, n]) => [n, dead[old] as Strand]));
      const following = new Map<Strand | undefined, Strand[]>();
      const kept = new Set(known.values());
      let anchor: Strand | undefined;
      for (const [n, token] of added.entries()) {
        const strand = known.get(n) ?? { id: FOREIGN, token, alive: false, events: [] };
        held.add(strand);
        if (!known.has(n)) addTo(following, anchor, strand);
        else if (!known.has(n + 1)) anchor = successorIn(gap, strand, kept);
      }
      parts.push(this.strands.slice(done, start), following.get(undefined) ?? []);
      for (const strand of gap) parts.push([strand, ...(following.get(strand) ?? [])]);
      done = end;
    }
    this.strands = joined([...parts, this.strands.slice(done)]);
    return held;
  }
}
