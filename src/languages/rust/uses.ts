import { once } from '../../base/collections.ts';
import { dirOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import { variablesIn } from './locals.ts';
import type { Modules } from './modules.ts';
import { joinPath } from './packages.ts';
import { readCode } from './paths.ts';
import { isModule, type Meaning, type Resolve } from './resolver.ts';
import type { Import, Namespace, Path, Scope } from './scope.ts';

/** All that one file takes from another. */
export interface Use {
  names: Set<string>;
  offset: number;
  /** Its paths only pass through that module on their way to another. */
  inPassing: boolean;
  /** A path or a `mod` line names that module. */
  direct?: boolean;
}

const NAMESPACES: Namespace[] = ['prefix', 'item', 'macro', 'attribute'];

/** The files that a file uses. */
export function findUses(file: string, sources: Sources, modules: Modules, resolve: Resolve): Map<string, Use> {
  const tokens = modules.tokensOf(file);
  const { items, imports, paths, includes } = readCode(file, tokens);
  const isVariable = once(() => variablesIn(tokens, sources.parse));
  const uses = new Map<string, Use>();
  const named = new Set<string>();

  function add(target: string, offset: number, name?: string, inPassing = false): void {
    const use = uses.getOrInsertComputed(target, () => ({ names: new Set(), offset, inPassing }));
    if (name) use.names.add(name);
    if (use.inPassing === inPassing ? offset < use.offset : use.inPassing) Object.assign(use, { offset, inPassing });
  }

  function addPath(path: Path | Import, namespace: Namespace): void {
    const { segments, offset } = path;
    resolve(path, namespace, (index, meanings, holders) => {
      const name = segments[index] as string;
      const isLast = index === segments.length - 1;
      for (const holder of holders) {
        // A name that the module lacks is still asked of it: a macro may make it, or an agent be about to.
        if (isModule(holder)) add(holder.file, offset, name === 'super' ? undefined : name, true);
        else if (holder !== 'foreign') add(holder.scope.file, offset, `${holder.name}.${name}`);
        const endsHere = meanings.length ? !meanings.every(isModule) : !isLast || !('kind' in path);
        if (isModule(holder) && endsHere) add(holder.file, offset);
      }
      for (const meaning of meanings) {
        if (meaning === 'foreign') continue;
        if (!isModule(meaning)) add(meaning.scope.file, offset, meaning.name);
        else {
          named.add(meaning.file);
          if (isLast) add(meaning.file, offset);
        }
      }
    });
  }

  const isElsewhere = (meaning: Meaning): boolean =>
    meaning !== 'foreign' && !isModule(meaning) && meaning.scope.file !== file;
  /** Whether each path is settled, by scope. A name that was a variable in one place may be an item in the next. */
  const settled = new Map<Scope, Map<string, boolean>>();
  for (const path of paths) {
    const { segments, namespace, offset } = path;
    const isLone = segments.length === 1 && namespace === 'item';
    const key = isLone ? (segments[0] as string) : `${segments} ${namespace}`;
    const known = settled.getOrInsertComputed(path.scope, () => new Map());
    if (known.getOrInsertComputed(key, () => isLone && (key === 'self' || !resolve(path, 'item').some(isElsewhere))))
      continue;
    if (isLone && /^[a-z_]/.test(key) && isVariable()(key, offset)) continue;
    known.set(key, true);
    addPath(path, namespace);
  }
  for (const one of imports) {
    const namespaces = one.name === '*' ? NAMESPACES.slice(0, 1) : NAMESPACES;
    for (const namespace of namespaces) addPath(one, namespace);
    // Nothing declares it, so it is a value as far as anyone can tell.
    if (!namespaces.some((namespace) => resolve(one, namespace).length) && one.segments.length > 1)
      addPath({ segments: one.segments, scope: one.scope, offset: one.offset }, 'item');
  }
  for (const item of items) {
    if (item.kind === 'module' && !item.body)
      for (const target of modules.filesOf(item)) {
        named.add(target);
        add(target, item.offset);
      }
    if (item.kind === 'crate')
      for (const root of resolve({ ...item, segments: ['', item.name] }, 'prefix').filter(isModule))
        add(root.file, item.offset, undefined, !item.attributes.words.includes('macro_use'));
  }
  for (const { path, offset } of includes) if (path.endsWith('.rs')) add(joinPath(dirOf(file), path), offset);
  uses.delete(file);
  for (const [target, use] of uses) use.direct = named.has(target);
  return uses;
}
