import { addTo, memoize } from '../../base/collections.ts';
import { placeIn } from '../../base/source.ts';
import type { Link } from '../language.ts';
import { type Mention, mentionOf, namesIn, plainlyExports, possibleImports } from './candidates.ts';
import type { Modules } from './modules.ts';

/** The graph as far as it concerns some files. */
export interface Focus {
  /** The imports of a file that lead to those files. */
  linksFrom(file: string): Link[];
  /** The modules that a file may import and that may pass on those files' exports, the files themselves included. */
  bridgesFrom(file: string): string[];
}

interface Origin {
  file: string;
  name?: string;
  typeOnly: boolean;
}

/** Below this size a file is simply parsed whole. */
const SMALL_FILE = 1024;

export function focusOn(modules: Modules, isTarget: (file: string) => boolean): Focus {
  const { resolve, passesOn } = modules;
  const explored = new Set<string>();
  const leading = new Set<string>();
  const reexporters = new Map<string, string[]>();

  /** Whether a module is a target, or may re-export one. */
  function leads(start: string): boolean {
    if (explored.has(start)) return leading.has(start);
    const pending = [start];
    for (const file of pending) {
      if (explored.has(file)) continue;
      explored.add(file);
      for (const next of passesOn(file)) {
        addTo(reexporters, next, file);
        pending.push(next);
      }
      const marks = isTarget(file) || passesOn(file).some((next) => leading.has(next)) ? [file] : [];
      for (const marked of marks) {
        if (leading.has(marked)) continue;
        leading.add(marked);
        for (const barrel of reexporters.get(marked) ?? []) marks.push(barrel);
      }
    }
    return leading.has(start);
  }
  const leadingStars = memoize((file: string) =>
    modules
      .exportsOf(file)
      .stars.flatMap((star) => resolve(star, file) ?? [])
      .filter(leads)
      .reverse(),
  );

  /** The file that declares an export; undefined if that is no target. */
  function origin(start: string, wanted: string): Origin | undefined {
    const seen = new Set<string>();
    const pending = [{ file: start, name: wanted, named: true }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { file, name, named } = next;
      if (!leads(file) || seen.has(`${file}\0${name}`)) continue;
      seen.add(`${file}\0${name}`);
      const text = passesOn(file).length ? '' : modules.textOf(file);
      if (text.length > SMALL_FILE) {
        if ((named && /\.[cm]?jsx?$/.test(file)) || plainlyExports(text, name)) return { file, name, typeOnly: false };
        if (!named && !text.includes(name)) continue;
      }
      const { exports, stars, isWhole } = modules.exportsOf(file);
      const found = exports.get(name);
      if (found?.specifier) {
        const source = resolve(found.specifier, file);
        if (source && !found.name) return { file: source, typeOnly: found.typeOnly };
        pending.length = 0;
        if (source && found.name) pending.push({ file: source, name: found.name, named: true });
      } else if (found) return { file, name, typeOnly: found.typeOnly };
      // It may be a component, a file to come, or one that is half written.
      else if (!isWhole || (named ? !stars.length : !modules.exists(file))) return { file, name, typeOnly: false };
      else if (name !== 'default')
        for (const source of leadingStars(file)) pending.push({ file: source, name, named: false });
    }
    return undefined;
  }
  const origins = memoize((file: string) => memoize((name: string) => origin(file, name)));

  const reachesTarget = (file: string, name: string): boolean => isTarget(origins(file)(name)?.file ?? '');

  /** The exports of a barrel that come from a target; undefined if they cannot be listed. */
  const leadingNames = memoize((barrel: string): string[] | undefined => {
    const files = new Set([barrel]);
    const names = new Set<string>();
    for (const file of files) {
      const { exports, isWhole } = modules.exportsOf(file);
      if (!isWhole || !modules.exists(file)) return undefined;
      for (const name of exports.keys()) names.add(name);
      for (const source of leadingStars(file)) files.add(source);
    }
    return [...names].filter((name) => reachesTarget(barrel, name));
  });

  function matters([specifier, names]: Mention, file: string): boolean {
    const direct = resolve(specifier, file);
    if (!direct || !leads(direct)) return false;
    if (isTarget(direct)) return true;
    return names === undefined
      ? (leadingNames(direct)?.some((name) => modules.read(file).includes(name)) ?? true)
      : namesIn(names).some((name) => reachesTarget(direct, name));
  }

  function linksFrom(file: string): Link[] {
    if (!modules.mentionsIn(file).some((mention) => matters(mention, file))) return [];
    const text = modules.read(file);
    const relevant = possibleImports(text).filter((candidate) => matters(mentionOf(text, candidate), file));
    const last = relevant.at(-1);
    if (!last) return [];
    const calls = relevant.some(({ start, end }) => text.slice(start, end).includes('('));
    const module = modules.parse(file, text, text.length < SMALL_FILE ? { calls } : { calls, upTo: last });
    const source = { file, text };
    return module.imports.flatMap(({ specifier, names, typeOnly, start, end }) => {
      const direct = resolve(specifier, file);
      if (!direct || !leads(direct)) return [];
      const at = placeIn(source, start, end);
      const declared = typeOnly && !passesOn(direct).length ? [] : names.map(origins(direct));
      const onlyTypes = declared.length > 0 && declared.every((found) => found?.typeOnly);
      const links = [{ target: direct, names, at, typeOnly: typeOnly || onlyTypes }];
      for (const found of declared) {
        if (!found || found.file === direct) continue;
        links.push({
          target: found.file,
          names: found.name ? [found.name] : [],
          at,
          typeOnly: typeOnly || found.typeOnly,
        });
      }
      return links.filter(({ target }) => target !== file && isTarget(target));
    });
  }

  function bridgesFrom(file: string): string[] {
    const bridges = new Set(modules.mentions(file).filter(leads));
    for (const bridge of bridges) for (const next of passesOn(bridge).filter(leads)) bridges.add(next);
    return [...bridges];
  }
  return { linksFrom, bridgesFrom };
}
