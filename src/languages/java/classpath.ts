// Which file declares a top-level class. Only files whose names or folders suggest it are read.

import { addTo, memoize, once, unique } from '../../base/collections.ts';
import { dirOf, nameOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import { codeOf, DOTTED_NAME, detached, NAME, partsOf } from './code.ts';
import { canSee, nearnessIn } from './modules.ts';
import { type JavaType, type Outline, outlineOf } from './outline.ts';

export interface Classpath {
  outline(file: string): Outline;
  /** The same, for a caller that has the code at hand. */
  outlineFrom(file: string, code: string): Outline;
  /** Makes a file's classes known, though neither its name nor its folder gives them away. */
  add(file: string): void;
  find(packageName: string, name: string, user: string): JavaType | undefined;
  /** The packages that `import module` brings in. */
  exportsOf(module: string): string[];
}

const DECLARATION = new RegExp(String.raw`(?:class|interface|enum|record)\s+(?![a-z])(${NAME})`, 'g');
const MODULE_WORDS = new RegExp(String.raw`\b(?:module|exports)\s+(${DOTTED_NAME})\s*[{;]`, 'g');

const stemOf = (file: string): string => nameOf(file).slice(0, -'.java'.length);

export function openClasspath({ repo, files, read }: Sources): Classpath {
  const outlines = new Map<string, Outline>();
  const outline = (file: string): Outline =>
    outlines.getOrInsertComputed(file, () => outlineOf(file, codeOf(repo.read(file) ?? '')));
  const byStem = once(() => Map.groupBy(files(), stemOf));
  const byFolder = once(() => Map.groupBy(files(), dirOf));
  const foldersByName = once(() => Map.groupBy(byFolder().keys(), nameOf));

  /** Classes in a file of another name, by their qualified names. */
  const misnamed = new Map<string, string[]>();
  const add = memoize((file: string): void => {
    const { package: packageName, topLevel } = outline(file);
    for (const name of topLevel.keys()) if (name !== stemOf(file)) addTo(misnamed, `${packageName}.${name}`, file);
  });
  /** The files of a folder by the classes that they seem to declare, nested or in comments too. */
  const declarersIn = memoize((folder: string) => {
    const declarers = new Map<string, string[]>();
    for (const file of byFolder().get(folder) ?? [])
      for (const [, name = ''] of (repo.read(file) ?? '').matchAll(DECLARATION)) addTo(declarers, detached(name), file);
    return declarers;
  });
  const foldersOf = memoize((packageName: string): string[] => {
    const path = packageName.replaceAll('.', '/');
    return (foldersByName().get(nameOf(path)) ?? []).filter((folder) => `/${folder}`.endsWith(`/${path}`));
  });

  const nearestFirst = nearnessIn(repo);

  function find(packageName: string, name: string, user: string): JavaType | undefined {
    function among(candidates: string[]): JavaType | undefined {
      const visible = candidates.filter((file) => canSee(user, file, packageName));
      const file = nearestFirst(visible, user).find(
        (one) => outline(one).package === packageName && outline(one).topLevel.has(name),
      );
      return file === undefined ? undefined : outline(file).topLevel.get(name);
    }
    const named = byStem().get(name) ?? [];
    const found = among(named.filter((file) => foldersOf(packageName).includes(dirOf(file)))) ?? among(named);
    // A class in a file of another name is not public, so only its own package needs the search for it.
    if (found || outline(user).package !== packageName) return found;
    // The first part of every qualified name comes here too.
    const folders = /^[a-z]/.test(name) ? [] : unique([dirOf(user), ...foldersOf(packageName)]);
    const declarers = folders.flatMap((folder) => declarersIn(folder).get(name) ?? []);
    return among([...declarers, ...(misnamed.get(`${packageName}.${name}`) ?? [])]);
  }

  const modules = once(() => {
    const declarations = (byStem().get('module-info') ?? []).map((file) =>
      Array.from(codeOf(read(file)).matchAll(MODULE_WORDS), ([, name = '']) => partsOf(name).join('.')),
    );
    return new Map(declarations.map(([module, ...packages]) => [module, packages]));
  });

  return {
    outline,
    outlineFrom: (file, code) => outlines.getOrInsertComputed(file, () => outlineOf(file, code)),
    add,
    find,
    exportsOf: (module) => modules().get(module) ?? [],
  };
}
