import { memoize } from '../../base/collections.ts';
import type { Repo } from '../../repo/repo.ts';
import type { UnreadFile } from '../language.ts';
import { sourceFiles } from '../source-files.ts';
import { type Mention, mentionOf, possibleImports, possibleReexports } from './candidates.ts';
import { isScript, type Module } from './module.ts';
import { type Extent, parseModule } from './parse-module.ts';
import { createResolver, type Resolve } from './resolver.ts';

type Exports = Pick<Module, 'exports' | 'stars'> & { isWhole: boolean };

/** A repository's scripts, each read and parsed only when asked for. */
export interface Modules {
  resolve: Resolve;
  exists(file: string): boolean;
  /** A script's text; empty for any other file. `textOf` remembers it. */
  read(file: string): string;
  textOf(file: string): string;
  parse(file: string, text: string, extent?: Extent): Module;
  moduleOf(file: string): Module;
  /** What a file passes on from others, and what it declares, as far as a parse shows. */
  exportsOf(file: string): Exports;
  /** Its text that looks like an import. */
  mentionsIn(file: string): Mention[];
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

  // A file is often wanted twice in a row, and there are too many to remember them all.
  let last = { file: '', text: '' };
  function read(file: string): string {
    if (file !== last.file) last = { file, text: isScript(file) ? readAny(file) : '' };
    return last.text;
  }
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

  /** Nothing is noted of a file that could not be read, so that each run reports it, nor of one that a filter has locked. */
  function noted<Fact>(topic: string, learn: (text: string, file: string) => Fact): (file: string) => Fact {
    const recall = repo.notes.ofFile(topic, (file) =>
      read(file) && !read(file).includes('\0') ? learn(read(file), file) : undefined,
    );
    return (file) => (isScript(file) ? recall(file) : undefined) ?? learn(read(file), file);
  }
  const mentionsIn = noted('imports', (text) => possibleImports(text).map((one) => mentionOf(text, one)));
  const reexportsIn = noted('reexports', possibleReexports);
  // The syntax depends on the extension.
  const exportsIn = memoize((extension: string) =>
    noted(`exports${extension}`, (_, file) => {
      const { exports, stars, fault } = moduleOf(file);
      return fault ? undefined : ([[...exports], stars] as const);
    }),
  );

  return {
    resolve,
    exists,
    read,
    textOf,
    parse,
    moduleOf,
    exportsOf: memoize((file): Exports => {
      const known = exportsIn(/(?:\.d)?\.\w+$/.exec(file)?.[0] ?? '')(file);
      if (known) return { exports: new Map(known[0]), stars: known[1], isWhole: true };
      const { exports, stars, fault } = moduleOf(file);
      return { exports, stars, isWhole: !fault };
    }),
    mentionsIn,
    mentions: memoize((file) =>
      resolveAll(
        mentionsIn(file).map(([specifier]) => specifier),
        file,
      ),
    ),
    passesOn: memoize((file) => resolveAll(reexportsIn(file), file)),
    unread,
  };
}
