// What a path means: https://doc.rust-lang.org/reference/paths.html and names/name-resolution.html

import { unique } from '../../base/collections.ts';
import { openMacros } from './macros.ts';
import type { Modules } from './modules.ts';
import {
  type Import,
  IN_CRATE,
  type Item,
  isSameModule,
  type Namespace,
  type Path,
  PRIVATE,
  PUBLIC,
  type Scope,
} from './scope.ts';

/** An item, a module, or something outside the repository. There may be several for a name, since `cfg` is not judged. */
export type Meaning = Item | Scope | 'foreign';

/** Told of each segment: what it means, and the modules that the segment before it named. */
export type Visit = (index: number, meanings: Meaning[], holders: Meaning[]) => void;

export const isModule = (meaning: Meaning): meaning is Scope => meaning !== 'foreign' && 'globs' in meaning;

const NOTHING: Meaning[] = [];
const FOREIGN: Meaning[] = ['foreign'];
const STANDARD_CRATES = new Set(['std', 'core', 'alloc', 'proc_macro']);
const KINDS: Record<Namespace, Item['kind'][]> = {
  prefix: ['module', 'crate', 'type'],
  item: ['type', 'value'],
  macro: ['macro'],
  attribute: ['attribute'],
};
/** Of imports that lead to imports. It keeps the stack shallow. */
const MAX_CHAIN = 50;
/** These bound the work on a file of thousands of imports that all lead to each other. */
const [MAX_RETRIES, MAX_ALTERNATIVES] = [8, 32];

export type Resolve = (path: Path | Import, namespace: Namespace, visit?: Visit) => Meaning[];

export function openResolver(modules: Modules): Resolve {
  const { lineage, packageOf, outlineOf } = modules;
  const macros = openMacros(modules);
  const rootOf = (scope: Scope): Scope => lineage(scope).at(-1) as Scope;
  const imported = new WeakMap<Import, Partial<Record<Namespace, Meaning[]>> & { retries: number }>();
  /** Answers that a cycle may have cut short hold only until the outermost import is resolved. */
  const provisional: (() => void)[] = [];
  let depth = 0;

  function follow(one: Import, namespace: Namespace): Meaning[] {
    const known = imported.getOrInsert(one, { retries: 0 });
    if (known[namespace] || depth > MAX_CHAIN) return known[namespace] ?? [];
    known[namespace] = [];
    depth++;
    const meanings = resolve(one, namespace);
    known[namespace] = meanings;
    if (!--depth) for (const forget of provisional.splice(0)) forget();
    else if (!meanings.length && known.retries++ < MAX_RETRIES) provisional.push(() => delete known[namespace]);
    return meanings;
  }

  function crateCalled(name: string, scope: Scope): Meaning[] {
    const owner = packageOf(scope.file);
    if (name === 'self') return [rootOf(scope)];
    const found = owner.dependencies().get(name) ?? (name === owner.name ? owner : undefined);
    if (found) return [outlineOf(found.library).top];
    return STANDARD_CRATES.has(name) || owner.dependencies().has(name) ? FOREIGN : [];
  }

  /** How visible a name of a module must be for a scope to see it. */
  function visibilityNeeded(module: Scope, from: Scope): number {
    if (lineage(from).some((one) => isSameModule(one, module))) return PRIVATE;
    return rootOf(module).file === rootOf(from).file ? IN_CRATE : PUBLIC;
  }

  function declared(scope: Scope, name: string, namespace: Namespace, needed: number, except?: Path): Meaning[] {
    const named = scope.names.get(name);
    if (!named) return NOTHING;
    return named.slice(0, MAX_ALTERNATIVES).flatMap((one): Meaning[] => {
      if (one.visibility < needed || one === except) return [];
      if (one.kind === 'import') return follow(one, namespace);
      if (!KINDS[namespace].includes(one.kind)) return [];
      if (one.kind === 'crate') return crateCalled(one.name, scope);
      return one.kind === 'module' ? modules.bodiesOf(one) : [one];
    });
  }

  /** What a scope declares or imports under a name; else what its globs bring, the nearest first. */
  function lookUp(start: Scope, name: string, namespace: Namespace, visibility: number, except?: Path): Meaning[] {
    const open = new Map([[start, visibility]]);
    for (const [scope, needed] of open) {
      const found = declared(scope, name, namespace, needed, except);
      if (found.length) return found;
      const isRoot = namespace === 'macro' && !scope.outer && packageOf(scope.file).library === scope.file;
      if (isRoot && macros.exported(scope, name).length) return macros.exported(scope, name);
      for (const glob of scope.globs)
        for (const source of glob.visibility < needed || glob === except ? [] : follow(glob, 'prefix')) {
          if (isModule(source))
            open.getOrInsertComputed(source, () => Math.max(needed, visibilityNeeded(source, scope)));
          else if (source !== 'foreign' && namespace === 'item' && source.variants?.includes(name)) return [source];
        }
    }
    return [];
  }

  function resolveFirst(path: Path | Import, name: string, namespace: Namespace): Meaning[] {
    const { scope, segments } = path;
    if (name === 'crate') return [rootOf(scope)];
    if (name === 'self' || name === 'super')
      return lineage(scope)
        .slice(Number(name === 'super'))
        .slice(0, 1);
    const [isImport, isGlobal] = ['kind' in path, segments[0] === ''];
    if ((isImport || isGlobal) && packageOf(scope.file).is2015) {
      const atRoot = lookUp(rootOf(scope), name, namespace, PRIVATE, path);
      if (atRoot.length) return atRoot;
    }
    const crate = namespace === 'prefix' ? crateCalled(name, scope) : [];
    for (let at = isGlobal ? undefined : scope; at; at = at.isBlock ? at.outer : undefined) {
      // In an import, a glob cannot hide a crate.
      const search = isImport && crate.length ? declared : lookUp;
      const found = search(at, name, namespace, PRIVATE, path);
      if (found.length) return found;
    }
    if (namespace === 'macro') return macros.inherited(scope, name);
    // An `extern crate` at the root names a crate for every module.
    const isExtern =
      !crate.length &&
      rootOf(scope)
        .names.get(name)
        ?.some(({ kind }) => kind === 'crate');
    return isExtern ? declared(rootOf(scope), name, namespace, PRIVATE) : crate;
  }

  function resolveIn(holder: Meaning, path: Path, name: string, namespace: Namespace): Meaning[] {
    // What follows a type is a member of it, and is found with it.
    if (!isModule(holder)) return namespace === 'item' ? [holder] : holder === 'foreign' ? FOREIGN : [];
    if (name === 'super') return lineage(holder).slice(1, 2);
    const found = lookUp(holder, name, namespace, visibilityNeeded(holder, path.scope), path);
    const file =
      !found.length && namespace === 'prefix' && !holder.names.has(name) && modules.undeclaredFile(holder, name);
    return file ? [outlineOf(file).top] : found;
  }

  const resolve: Resolve = (path, namespace, visit) => {
    let meanings: Meaning[] = [];
    const first = Number(path.segments[0] === '');
    for (let index = first; index < path.segments.length; index++) {
      const name = path.segments[index] as string;
      const wanted = index === path.segments.length - 1 ? namespace : 'prefix';
      const holders = meanings;
      meanings = unique(
        index === first
          ? resolveFirst(path, name, wanted)
          : holders.flatMap((one) => resolveIn(one, path, name, wanted)),
      );
      visit?.(index, meanings, holders);
      if (!meanings.length) break;
    }
    return meanings;
  };
  return resolve;
}
