import { memoize } from '../../base/collections.ts';
import type { Repo } from '../../repo/repo.ts';
import type { UnreadFile } from '../language.ts';
import { sourceFiles } from '../source-files.ts';
import { possibleImports, possibleReexports } from './candidates.ts';
import { isScript, type Module } from './module.ts';
import { type Extent, parseModule } from './parse-module.ts';
import { createResolver, type Resolve } from './resolver.ts';

/** A repository's scripts, each read and parsed only when asked for. */
export interface Modules {
  resolve: Resolve;
  exists(file: string): boolean;
  /** A script's text; empty for any other file. `textOf` remembers it. */
  read(file: string): string;
  textOf(file: string): string;
  parse(file: string, text: string, extent?: Extent): Module;
  moduleOf(file: string): Module;
  isParsed(file: string): boolean;
  /** The files that it may import, and those among them whose exports it may pass on. Neither parses. */
  mentions(file: string): string[];
  passesOn(file: string): string[];
  /** Files that could matter and could not be read. */
  unread(): UnreadFile[];
}

/** `planned` tells the files that agents are about to create. */
export function openModules(repo: Repo, planned: (path: string) => boolean): Modules {
  const { read: readAny, fault, unread } = sourceFiles(repo);
  const parsed = new Map<string, Module>();
  const resolve = createResolver(repo, planned, fault);
  const resolveAll = (specifiers: string[], from: string): string[] =>
    specifiers.flatMap((specifier) => resolve(specifier, from) ?? []);
  const exists = (file: string): boolean => repo.kind(file) === 'file';

  const read = (file: string): string => (isScript(file) ? readAny(file) : '');
  const textOf = memoize(read);

  function parse(file: string, text: string, extent?: Extent): Module {
    const module = parseModule(file, text, extent);
    if (module.fault) fault(file, module.fault.reason, module.fault.offset);
    return module;
  }
  function moduleOf(file: string): Module {
    const module = parsed.get(file) ?? parse(file, textOf(file));
    parsed.set(file, module);
    return module;
  }
  return {
    resolve,
    exists,
    read,
    textOf,
    parse,
    moduleOf,
    isParsed: (file) => parsed.has(file),
    mentions: memoize((file) =>
      resolveAll(
        possibleImports(read(file)).map(({ specifier }) => specifier),
        file,
      ),
    ),
    passesOn: memoize((file) => resolveAll(possibleReexports(textOf(file)), file)),
    unread,
  };
}
