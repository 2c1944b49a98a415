import { addTo, memoize } from '../core/collections.ts';
import { LIMITS, megabytes } from '../core/limits.ts';
import { type Place, placeIn } from '../core/source.ts';
import type { Repo } from '../repo/repo.ts';
import { possibleImports, possibleReexports } from './candidates.ts';
import { isScript, type Module } from './module.ts';
import { parseModule } from './parse-module.ts';
import { createResolver, type Resolve } from './resolver.ts';

/** An import that leads to a file, directly or by name through barrels. */
export interface Link {
  target: string;
  /** The target's own names for what is imported. */
  names: string[];
  at: Place;
  typeOnly: boolean;
}

export interface UnreadFile {
  file: string;
  reason: string;
  at: Place;
}

/** The graph as far as it concerns some files. */
export interface Focus {
  /** The imports of a file that lead to those files. */
  linksFrom(file: string): Link[];
  /** The modules that a file may import and that may pass on those files' exports, the files themselves included. */
  bridgesFrom(file: string): string[];
}

export interface Graph {
  resolve: Resolve;
  moduleOf(file: string): Module;
  /** Whether a file may import another directly. It parses nothing. */
  mayImport(file: string, target: string): boolean;
  focusOn(isTarget: (file: string) => boolean): Focus;
  /** Files that could matter and could not be read. */
  unread: Map<string, UnreadFile>;
}

/** Below this size a file is parsed whole; above it, up to its last import. */
const SMALL_FILE = 4096;

/** A lazy import graph: it reads the files that it is asked about, and parses those that can lead to a target. */
export async function createGraph(repo: Repo, planned: (path: string) => boolean = () => false): Promise<Graph> {
  const unread = new Map<string, UnreadFile>();
  function fault(file: string, reason: string, offset = 0): void {
    unread.set(file, { file, reason, at: placeIn({ file, text: repo.read(file) ?? '' }, offset) });
  }
  const resolve = await createResolver(repo, planned, fault);

  function read(file: string): string {
    if (!isScript(file) || !repo.kind(file)) return '';
    const text = repo.read(file);
    if (text === undefined) fault(file, `it is over ${megabytes(LIMITS.sourceBytes)}, or cannot be opened`);
    return text ?? '';
  }
  function parse(file: string, text: string, length?: number): Module {
    const module = parseModule(file, text, length);
    if (module.fault) fault(file, module.fault.reason, module.fault.offset);
    return module;
  }
  const moduleOf = memoize((file: string) => parse(file, read(file)));
  const resolveAll = (specifiers: string[], from: string): string[] =>
    specifiers.flatMap((specifier) => resolve(specifier, from) ?? []);
  const mentioned = memoize((file: string) => resolveAll(possibleImports(read(file)).specifiers, file));
  const passesOn = memoize((file: string) => resolveAll(possibleReexports(read(file)), file));

  function focusOn(isTarget: (file: string) => boolean): Focus {
    const explored = new Set<string>();
    const leading = new Set<string>();
    const reexporters = new Map<string, string[]>();

    /** Whether a module is a target, or may re-export one. */
    function leads(start: string): boolean {
      for (const pending = explored.has(start) ? [] : [start]; pending.length; ) {
        const file = pending.pop() as string;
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
          marks.push(...(reexporters.get(marked) ?? []));
        }
      }
      return leading.has(start);
    }

    /** The file that declares an export; undefined if that is no target. */
    function origin(start: string, wanted: string): { file: string; name?: string; typeOnly: boolean } | undefined {
      const seen = new Set<string>();
      const pending = [{ file: start, name: wanted, named: true }];
      for (let next = pending.pop(); next; next = pending.pop()) {
        const { file, name, named } = next;
        if (!leads(file) || seen.has(`${file}\0${name}`)) continue;
        seen.add(`${file}\0${name}`);
        const { exports, stars, fault: broken } = moduleOf(file);
        const found = exports.get(name);
        if (found?.specifier) {
          const source = resolve(found.specifier, file);
          if (source && !found.name) return { file: source, typeOnly: found.typeOnly };
          pending.length = 0;
          if (source && found.name) pending.push({ file: source, name: found.name, named: true });
        } else if (found) return { file, name, typeOnly: found.typeOnly };
        // It may be a component, a file to come, or one that is half written.
        else if (broken || (named ? !stars.length : !repo.kind(file))) return { file, name, typeOnly: false };
        else if (name !== 'default')
          pending.push(
            ...resolveAll(stars, file)
              .reverse()
              .map((source) => ({ file: source, name, named: false })),
          );
      }
      return undefined;
    }
    const origins = memoize((file: string) => memoize((name: string) => origin(file, name)));

    function linksFrom(file: string): Link[] {
      const text = read(file);
      const { specifiers, end } = possibleImports(text);
      if (!resolveAll(specifiers, file).some(leads)) return [];
      const lineEnd = text.length < SMALL_FILE ? -1 : text.indexOf('\n', end);
      const source = { file, text };
      return parse(file, text, lineEnd < 0 ? undefined : lineEnd).imports.flatMap(
        ({ specifier, names, typeOnly, start, end }) => {
          const direct = resolve(specifier, file);
          if (!direct || !leads(direct)) return [];
          const at = placeIn(source, start, end);
          const declared = names.map(origins(direct));
          const onlyTypes = declared.length > 0 && declared.every((found) => found?.typeOnly);
          const links = [{ target: direct, names, at, typeOnly: typeOnly || onlyTypes }];
          for (const found of declared) {
            if (found && found.file !== direct)
              links.push({
                target: found.file,
                names: found.name ? [found.name] : [],
                at,
                typeOnly: typeOnly || found.typeOnly,
              });
          }
          return links.filter(({ target }) => target !== file && isTarget(target));
        },
      );
    }

    function bridgesFrom(file: string): string[] {
      const bridges = new Set(mentioned(file).filter(leads));
      for (const bridge of bridges) for (const next of passesOn(bridge).filter(leads)) bridges.add(next);
      return [...bridges];
    }
    return { linksFrom, bridgesFrom };
  }
  const mayImport = (file: string, target: string): boolean => mentioned(file).includes(target);
  return { resolve, moduleOf, mayImport, focusOn, unread };
}
