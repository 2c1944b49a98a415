// Facts of single files, kept under the id of each one's git blob.

import { once } from '../../base/collections.ts';
import type { Listing } from '../listing.ts';
import type { Notes } from '../repo.ts';

/** Fewer facts than this are learned again sooner than they are written. */
const WORTH_SAVING = 100;

/** For each topic, its blobs and their facts, in step. Arrays load several times faster than an object. */
type Stored = [topic: string, blobs: string[], facts: unknown[]][];

/** `news` gives all that is to be stored, if there is enough that is new. */
export function openFacts(
  load: () => Stored | undefined,
  { files }: Listing,
): Pick<Notes, 'ofFile'> & { news(): Stored | undefined } {
  const topics = once(() => {
    const all = new Map<string, Map<string, unknown>>();
    for (const [topic, blobs, facts] of load() ?? []) {
      const known = all.getOrInsert(topic, new Map());
      for (let n = 0; n < blobs.length; n += 1) known.set(blobs[n] as string, facts[n]);
    }
    return all;
  });
  let learned = 0;

  return {
    ofFile<Fact>(topic: string, learn: (path: string) => Fact | undefined) {
      const known = once(() => topics().getOrInsert(topic, new Map()) as Map<string, Fact>);
      return (path: string): Fact | undefined => {
        const blob = files.get(path);
        if (!blob) return learn(path);
        const recalled = known().get(blob);
        const fact = recalled ?? learn(path);
        if (fact === recalled) return fact;
        // A copy, since V8 keeps a whole file in memory for as long as a slice of its text lives.
        const copy: Fact = JSON.parse(JSON.stringify(fact));
        known().set(blob, copy);
        learned += 1;
        return copy;
      };
    },
    news() {
      if (learned < WORTH_SAVING) return undefined;
      learned = 0;
      const present = new Set(files.values());
      return [...topics()].map(([topic, facts]) => {
        const blobs = [...facts.keys()].filter((blob) => present.has(blob));
        return [topic, blobs, blobs.map((blob) => facts.get(blob))];
      });
    },
  };
}
