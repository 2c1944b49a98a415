import { memoize, once } from '../../base/collections.ts';
import { child, dirOf, nameOf } from '../../base/paths.ts';
import type { Repo } from '../../repo/repo.ts';
import { areBuiltTogether, constraintOf, isIgnored } from './constraints.ts';
import { type Header, headerOf, type Import } from './header.ts';
import { type ImportSpace, importSpaces } from './modules.ts';
import { type Declaration, declarationsIn, lastPart } from './outline.ts';
import { codeOf, LETTER } from './tokens.ts';

export interface GoFile extends Header {
  path: string;
  dir: string;
  text: string;
  isTest: boolean;
  constraint: string;
  /** The text without comments and strings. */
  code(): string;
  declarations(): Declaration[];
  declared(): Map<string, Declaration>;
}

export interface Definition {
  file: GoFile;
  name: string;
  declaration: Declaration;
}

export interface Packages {
  /** Reads a file, and remembers it. */
  fileAt(path: string): GoFile;
  pathsIn(dir: string): string[];
  spaceOf(dir: string): ImportSpace;
  /** The directory that an import leads to, if it is in the repository. */
  resolve(user: GoFile, spec: Import): string | undefined;
  importNamed(user: GoFile, name: string): Import | undefined;
  /** A name in the package of `home`, or in the one that is imported from the directory `home`. */
  find(user: GoFile, home: GoFile | string, name: string): Definition | undefined;
}

/** What can stand before a name that is being declared, on its line. */
const BEFORE_METHOD = '[)/]';
const BEFORE_NAME = String.raw`(?:func|(?:type|var|const)[ (]*|[\n,;/])`;

/** The go command passes over files whose names start with `_` or `.`. */
export const isGoFile = (path: string): boolean => /(?:^|\/)[^_./][^/]*\.go$/.test(path);

export function goFile(path: string, text: string): GoFile {
  const header = headerOf(text);
  const code = once(() => codeOf(text));
  const declarations = once(() => declarationsIn(code()));
  return {
    ...header,
    path,
    dir: dirOf(path),
    text,
    isTest: path.endsWith('_test.go'),
    constraint: constraintOf(path, header.buildLine),
    code,
    declarations,
    declared: once(() => new Map(declarations().flatMap((one) => one.names.map((name) => [name, one] as const)))),
  };
}

/** What a test file declares is there only for the tests of its directory. */
export const canSee = (user: GoFile, file: GoFile): boolean =>
  (!file.isTest || (user.isTest && user.dir === file.dir)) && areBuiltTogether(user.constraint, file.constraint);

export const inOnePackage = (a: GoFile, b: GoFile): boolean =>
  a.dir === b.dir && (a.packageName === b.packageName || !a.packageName || !b.packageName);

export const isImportable = (file: GoFile): boolean => !(file.isTest && file.packageName.endsWith('_test'));

export function openPackages(repo: Repo): Packages {
  const spaceOf = importSpaces(repo);
  const fileAt = memoize((path: string) => goFile(path, repo.read(path) ?? ''));
  const pathsIn = memoize((dir: string) =>
    repo
      .children(dir)
      .filter(isGoFile)
      .map((name) => child(dir, name)),
  );
  const sourcesIn = (dir: string): string[] => pathsIn(dir).filter((path) => !path.endsWith('_test.go'));
  const resolve = (user: GoFile, { path }: Import): string | undefined => spaceOf(user.dir).resolve(path);
  const packageNameOf = memoize((dir: string): string | undefined => {
    const path = sourcesIn(dir).find((one) => !isIgnored(fileAt(one).constraint));
    return path && fileAt(path).packageName;
  });

  function importNamed(user: GoFile, name: string): Import | undefined {
    const isNamed = (spec: Import): boolean => {
      const dir = resolve(user, spec);
      return name === (dir === undefined ? nameOf(spec.path) : packageNameOf(dir));
    };
    const unnamed = user.imports.filter(({ alias }) => !alias);
    // Learning a package's name takes a file, so the likely one is tried first.
    const likely = unnamed.filter(({ path }) => nameOf(path) === name);
    return user.imports.find(({ alias }) => alias === name) ?? likely.find(isNamed) ?? unnamed.find(isNamed);
  }

  function search(user: GoFile, home: GoFile | string, name: string): Definition | undefined {
    const dir = typeof home === 'string' ? home : home.dir;
    const lead = name.includes('.') ? BEFORE_METHOD : BEFORE_NAME;
    const mayDeclare = new RegExp(
      `${RegExp.escape(lastPart(name))}(?!${LETTER})(?<=${lead}[ \\t]*${RegExp.escape(lastPart(name))})`,
    );
    const tests = user.isTest && user.dir === dir ? pathsIn(dir).filter((path) => path.endsWith('_test.go')) : [];
    for (const path of [...sourcesIn(dir), ...tests]) {
      const file = fileAt(path);
      if (typeof home === 'string' ? !isImportable(file) : !inOnePackage(home, file)) continue;
      const declaration = mayDeclare.test(file.text) && file.declared().get(name);
      if (declaration && canSee(user, file)) return { file, name, declaration };
    }
    return undefined;
  }

  const found = new Map<string, Definition | undefined>();
  function find(user: GoFile, home: GoFile | string, name: string): Definition | undefined {
    const declaration = typeof home !== 'string' && home.declared().get(name);
    if (declaration) return { file: home, name, declaration };
    const [dir, packageName] = typeof home === 'string' ? [home] : [home.dir, home.packageName];
    const key = [dir, packageName, name, user.isTest && user.dir === dir, user.constraint].join('\n');
    return found.getOrInsertComputed(key, () => search(user, home, name));
  }

  return { fileAt, pathsIn, spaceOf, resolve, importNamed, find };
}
