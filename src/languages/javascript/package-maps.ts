import { type PathConditionsMap, resolveExports, resolveImports } from 'resolve-pkg-maps';
import type { Package } from '../../repo/packages.ts';
import { firstFound } from './probe.ts';

/** Nothing says what will load a file, so each set is tried in turn, the likeliest to name a source first. */
const CONDITIONS = [
  ['source', 'node', 'import'],
  ['development', 'import'],
  ['node', 'require'],
  ['types', 'import'],
  ['browser', 'module', 'svelte', 'solid', 'import'],
];

/** Looks a request up in a package's `exports` or `imports`, and returns the first file that `find` makes of a target. */
export function throughMap(
  { json }: Package,
  field: 'exports' | 'imports',
  request: string,
  customConditions: readonly string[],
  find: (target: string) => string | undefined,
): string | undefined {
  const map = json[field] as PathConditionsMap | undefined;
  if (!map) return undefined;
  const targetsOf = field === 'exports' ? resolveExports : resolveImports;
  return firstFound(CONDITIONS, (conditions) => {
    try {
      return firstFound(targetsOf(map, request, [...conditions, ...customConditions]), find);
    } catch {
      // The map has no such entry under these conditions.
      return undefined;
    }
  });
}
