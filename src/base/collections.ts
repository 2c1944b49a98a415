export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

export const sortedUnique = (items: Iterable<string>): string[] => unique(items).sort();

/** As `flat`, which is ten times slower on long lists. */
export function joined<T>(lists: readonly (readonly T[])[]): T[] {
  const all: T[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}

export function addTo<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  map.getOrInsert(key, []).push(value);
}

/** The first item for each key. */
export const uniqueBy = <V>(items: Iterable<V>, keyOf: (item: V) => unknown): V[] =>
  [...Map.groupBy(items, keyOf).values()].map((group) => group[0] as V);

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  // `getOrInsertComputed` is not inlined, and takes twice as long on a hit.
  return (key) => {
    const value = known.get(key);
    if (value !== undefined || known.has(key)) return value as V;
    const computed = compute(key);
    known.set(key, computed);
    return computed;
  };
}

export function once<V>(compute: () => V): () => V {
  let known: { value: V } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

/** Orders by code unit, which unlike a locale is the same on every machine. */
export const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** How many items at the start of a list pass a test that, once failed, stays failed. */
export function partitionPoint<V>(items: readonly V[], passes: (item: V) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as V)) low = middle + 1;
    else high = middle;
  }
  return low;
}
