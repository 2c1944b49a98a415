// Sorts the difference between a committed file and the present one by who made it.

import { once } from '../../base/collections.ts';
import type { Blob } from '../../repo/blobs.ts';
import { blobOf, isLine, sameBlob } from './tokens.ts';
import { FOREIGN, type Strand, type Stroke, type Weave } from './weave.ts';

/** The strands that a change still has to put into the committed file, and take out of it. */
interface Pending {
  adds: Strand[];
  removes: Strand[];
}

/** One way to have a file: the strands in it, and their content. */
export interface Cut {
  strands: Set<Strand>;
  blob: Blob | null;
}

function pendingChanges({ strands, changes }: Weave, held: Set<Strand>): Map<Stroke, Pending> {
  const pending = new Map<Stroke, Pending>();
  function note(change: Stroke | undefined, side: keyof Pending, strand: Strand): void {
    if (change && !pending.has(change)) pending.set(change, { adds: [], removes: [] });
    if (change) pending.get(change)?.[side].push(strand);
  }
  for (const strand of strands)
    if (strand.alive !== held.has(strand)) note(strand.events.at(-1), strand.alive ? 'adds' : 'removes', strand);

  // A line that one wrote and another replaced is in neither file, and belongs in the first one's commit.
  const passing = strands.filter(
    (strand) =>
      !strand.alive &&
      !held.has(strand) &&
      strand.events.length > 1 &&
      !strand.events.some(({ mends }, n, all) => mends && n >= all.length - 2),
  );
  const byRemover = Map.groupBy(passing, ({ events }) => events.at(-1));
  const byAdder = Map.groupBy(passing, ({ events }) => (events.length === 2 ? events[0] : undefined));
  const seen = new Set<Strand>();
  function pass(strand: Strand): void {
    if (seen.has(strand)) return;
    seen.add(strand);
    note(strand.events.at(-2), 'adds', strand);
    note(strand.events.at(-1), 'removes', strand);
  }
  for (const change of changes.toReversed()) if (pending.has(change)) byRemover.get(change)?.forEach(pass);
  for (const change of changes) if (pending.get(change)?.removes.length) byAdder.get(change)?.forEach(pass);
  return pending;
}

export class Shares {
  private pending = new Map<Stroke, Pending>();
  private adders = new Map<Strand, Stroke>();

  /** `held` are the strands of the committed file. */
  constructor(
    private readonly weave: Weave,
    public held: Set<Strand>,
  ) {
    for (let next: Set<Strand> | undefined = held; next; next = this.afterEmptyShare()) {
      this.held = next;
      this.pending = pendingChanges(weave, next);
      this.adders = new Map([...this.pending].flatMap(([change, { adds }]) => adds.map((strand) => [strand, change])));
    }
  }

  /** Changes that add up to nothing make no commit, so they must count as committed, or others would wait for ever. */
  private afterEmptyShare(): Set<Strand> | undefined {
    const base = once(() => this.blobFrom(this.held) ?? null);
    const shares = [...Map.groupBy(this.changes, ({ author }) => author).values()];
    for (const own of shares.length > 1 ? [...shares, this.changes] : shares) {
      const sizeOf = (side: keyof Pending): number =>
        own.flatMap((change) => this.pending.get(change)?.[side] ?? []).filter(({ token }) => isLine(token)).length;
      // Nearly every share changes the number of lines, which spares making its file.
      if (sizeOf('adds') !== sizeOf('removes')) continue;
      const cut = own.length && this.withGround(own).length === own.length ? this.cutWith(own) : undefined;
      const differs =
        cut && (cut.strands.size !== this.held.size || [...cut.strands].some((one) => !this.held.has(one)));
      if (differs && sameBlob(cut.blob, base())) return cut.strands;
    }
    return undefined;
  }

  get changes(): Stroke[] {
    return [...this.pending.keys()];
  }

  /** The uncommitted changes whose lines a change replaces, or stands among. */
  private groundOf(change: Stroke): Stroke[] {
    const { adds, removes } = this.pending.get(change) as Pending;
    return [...removes, ...adds.flatMap(({ inside }) => inside ?? [])].flatMap((one) => this.adders.get(one) ?? []);
  }

  /** Some changes, with all that they rest on. */
  withGround(changes: readonly Stroke[]): Stroke[] {
    const all = new Set(changes);
    for (const change of all) for (const ground of this.groundOf(change)) all.add(ground);
    // Lines need a file to be in, and a file that goes must be empty.
    return this.cutWith([...all]) ? [...all] : this.changes;
  }

  /** The other changes that rest on some. */
  restingOn(changes: readonly Stroke[]): Stroke[] {
    const own = new Set(changes);
    const others = this.changes.filter((change) => !own.has(change));
    const resting = others.filter((change) => this.groundOf(change).some((ground) => own.has(ground)));
    return resting.length || this.cutWithout(changes) ? resting : others;
  }

  /** The committed file with some changes made. Undefined if that is no file. */
  cutWith(changes: readonly Stroke[]): Cut | undefined {
    return this.cut(this.held, changes, 'adds', 'removes');
  }

  /** The present file, or some strands of another weave of it, with some changes taken back. */
  cutWithout(changes: readonly Stroke[], others?: Set<Strand>): Cut | undefined {
    const ids = others && new Set([...others].map(({ id }) => id));
    // A line that the file never had has no place in this weave.
    if (ids?.has(FOREIGN)) return undefined;
    const start = this.weave.strands.filter(({ id, alive }) => ids?.has(id) ?? alive);
    return this.cut(start, changes, 'removes', 'adds');
  }

  private cut(
    start: Iterable<Strand>,
    changes: readonly Stroke[],
    come: keyof Pending,
    go: keyof Pending,
  ): Cut | undefined {
    const strands = new Set(start);
    for (const change of changes) for (const strand of this.pending.get(change)?.[come] ?? []) strands.add(strand);
    for (const change of changes) for (const strand of this.pending.get(change)?.[go] ?? []) strands.delete(strand);
    const blob = this.blobFrom(strands);
    return blob === undefined ? undefined : { strands, blob };
  }

  private blobFrom(strands: Set<Strand>): Blob | null | undefined {
    return blobOf(this.weave.strands.filter((strand) => strands.has(strand)).map(({ token }) => token));
  }
}
