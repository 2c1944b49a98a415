// `macro_rules!` has scopes of its own: https://doc.rust-lang.org/reference/macros-by-example.html#scoping-exporting-and-importing

import { memoize } from '../../base/collections.ts';
import { dirOf } from '../../base/paths.ts';
import type { Modules } from './modules.ts';
import type { Package } from './packages.ts';
import type { Item, Scope } from './scope.ts';

export interface Macros {
  /** Those that `#[macro_export]` puts at the root of a crate. */
  exported(root: Scope, name: string): Item[];
  /** Those that a scope can call without an import. */
  inherited(scope: Scope, name: string): Item[];
}

const EXPORT = /macro_export/;
const has = (item: Item, attribute: string): boolean => item.attributes.words.includes(attribute);
/** A macro that wraps a definition may add the attribute itself. */
const isExported = (item: Item): boolean => item.kind === 'macro' && (item.isWrapped || has(item, 'macro_export'));

export function openMacros({ filesWith, outlineOf, packageOf, lineage, bodiesOf }: Modules): Macros {
  const exportsOf = memoize((owner: Package) =>
    Map.groupBy(
      filesWith(owner, dirOf(owner.library), EXPORT).flatMap((file) => outlineOf(file).items.filter(isExported)),
      ({ name }) => name,
    ),
  );
  const exported: Macros['exported'] = ({ file }, name) =>
    exportsOf(packageOf(file))
      .get(name)
      ?.filter(({ scope }) => lineage(scope).at(-1)?.file === file) ?? [];

  /** A module's macros, with those that `#[macro_use]` brings up from its children; and the crates that it is on. */
  function gather(module: Scope): { macros: Map<string, Item[]>; crates: Item[] } {
    const items: Item[] = [];
    const modules = new Set([module]);
    for (const { names } of modules)
      for (const item of [...names.values()].flat()) {
        if (item.kind === 'import' || (item.kind !== 'macro' && !has(item, 'macro_use'))) continue;
        if (item.kind === 'module') for (const body of bodiesOf(item)) modules.add(body);
        else items.push(item);
      }
    const { macro = [], crate = [] } = Object.groupBy(items, ({ kind }) => kind);
    return { macros: Map.groupBy(macro, ({ name }) => name), crates: crate };
  }
  const gathered = new WeakMap<Scope, ReturnType<typeof gather>>();

  function inherited(scope: Scope, name: string): Item[] {
    const owner = packageOf(scope.file);
    for (const module of lineage(scope)) {
      const { macros, crates } = gathered.getOrInsertComputed(module, gather);
      const found =
        macros.get(name) ??
        crates.flatMap((crate) => {
          const library = (crate.name === owner.name ? owner : owner.dependencies().get(crate.name))?.library;
          return library ? exported(outlineOf(library).top, name) : [];
        });
      if (found.length) return found;
    }
    return [];
  }
  return { exported, inherited };
}
