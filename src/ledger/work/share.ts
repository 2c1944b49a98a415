// Sorts the difference between a committed file and the present one by who made it.

import { groupBy } from '../../base/collections.ts';
import type { Blob } from '../../repo/blobs.ts';
import { blobOf } from './tokens.ts';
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
  const passing = strands.filter((strand) => !strand.alive && !held.has(strand) && strand.events.length > 1);
  const byRemover = groupBy(passing, ({ events }) => events.at(-1));
  const byAdder = groupBy(passing, ({ events }) => events.at(-2));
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
  private readonly pending: Map<Stroke, Pending>;
  private readonly adders = new Map<Strand, Stroke>();

  /** `held` are the strands of the committed file. */
  constructor(
    private readonly weave: Weave,
    readonly held: Set<Strand>,
  ) {
    this.pending = pendingChanges(weave, held);
    for (const [change, { adds }] of this.pending) for (const strand of adds) this.adders.set(strand, change);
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
    return resting.length || this.cutWith(others) ? resting : others;
  }

  /** The committed file with some changes made. Undefined if that is no file. */
  cutWith(changes: readonly Stroke[]): Cut | undefined {
    const strands = new Set(this.held);
    for (const change of changes) for (const strand of this.pending.get(change)?.adds ?? []) strands.add(strand);
    for (const change of changes) for (const strand of this.pending.get(change)?.removes ?? []) strands.delete(strand);
    const blob = this.blobFrom(strands);
    return blob === undefined ? undefined : { strands, blob };
  }

  /** The present file, or some strands of another weave of it, with some changes taken back. */
  without(changes: readonly Stroke[], others?: Set<Strand>): Blob | null | undefined {
    const ids = others && new Set([...others].map(({ id }) => id));
    // A line that the file never had has no place in this weave.
    if (ids?.has(FOREIGN)) return undefined;
    const strands = new Set(this.weave.strands.filter(({ id, alive }) => ids?.has(id) ?? alive));
    for (const change of changes) for (const strand of this.pending.get(change)?.removes ?? []) strands.add(strand);
    for (const change of changes) for (const strand of this.pending.get(change)?.adds ?? []) strands.delete(strand);
    return this.blobFrom(strands);
  }

  private blobFrom(strands: Set<Strand>): Blob | null | undefined {
    return blobOf(this.weave.strands.filter((strand) => strands.has(strand)).map(({ token }) => token));
  }
}
