// What a type's name means at a place, by the scope rules of the Java Language Specification, 6.4 and 6.5.

import { memoize, partitionPoint } from '../../base/collections.ts';
import type { Classpath } from './classpath.ts';
import { partsOf } from './code.ts';
import { type Import, type JavaType, type Outline, typesAround } from './outline.ts';

/** `shop.Tax.Rate.ZERO` names the types `Tax` and `Tax.Rate`, and then the member `ZERO`. */
export interface Meaning {
  types: JavaType[];
  member?: string;
}

export interface Resolver {
  /** Variables and type parameters are not considered. */
  resolve(outline: Outline, parts: string[], offset: number): Meaning;
  resolveImport(outline: Outline, line: Import): Meaning;
  /** The types from which `import static` may bring in a name. */
  importedFrom(outline: Outline, name: string): JavaType[];
  /** A type and its supertypes in the repository, nearest first. */
  lineage(type: JavaType): JavaType[];
}

/** `extends A.B` may need the supertypes of `A`, and so on through any number of files. */
const DEEPEST = 100;
const MOST_ANCESTORS = 200;
const MOST_PACKAGE_PARTS = 32;

export function openResolver(classpath: Classpath): Resolver {
  const supertypes = new Map<JavaType, JavaType[]>();
  let depth = 0;

  function supertypesOf(type: JavaType): JavaType[] {
    if (!supertypes.has(type) && depth < DEEPEST) {
      // Set first, since half-written classes may extend each other.
      supertypes.set(type, []);
      depth++;
      const meanings = type.supertypes.map((name) => resolve(classpath.outline(type.file), partsOf(name), type.start));
      depth--;
      supertypes.set(
        type,
        meanings.flatMap(({ types, member }) => (member ? [] : types.slice(-1))),
      );
    }
    return supertypes.get(type) ?? [];
  }

  function lineage(type: JavaType): JavaType[] {
    const found = new Set([type]);
    for (const one of found) if (found.size < MOST_ANCESTORS) for (const parent of supertypesOf(one)) found.add(parent);
    return [...found];
  }

  const isAccessible = ({ access, file }: JavaType, user: string): boolean =>
    access ? access !== 'private' : classpath.outline(file).package === classpath.outline(user).package;

  function nestedType(type: JavaType, name: string): JavaType | undefined {
    if (type.nested.has(name)) return type.nested.get(name);
    const inherited = lineage(type)
      .find(({ nested }) => nested.has(name))
      ?.nested.get(name);
    return inherited && isAccessible(inherited, type.file) ? inherited : undefined;
  }

  function follow(first: JavaType, rest: string[]): Meaning {
    const types = [first];
    for (const member of rest) {
      const next = nestedType(types.at(-1) as JavaType, member);
      if (!next) return { types, member };
      types.push(next);
    }
    return { types };
  }

  function resolveQualified({ file }: Outline, parts: string[]): Meaning {
    for (let n = 1; n < Math.min(parts.length, MOST_PACKAGE_PARTS); n++) {
      const type = classpath.find(parts.slice(0, n).join('.'), parts[n] as string, file);
      if (type) return follow(type, parts.slice(n + 1));
    }
    return { types: [] };
  }

  function throughWildcard(outline: Outline, { parts, kind }: Import, name: string): JavaType[] {
    const packages = kind === 'module' ? classpath.exportsOf(parts.join('.')) : [parts.join('.')];
    const { types, member } = resolveQualified(outline, parts);
    const found =
      types.length && !member
        ? [nestedType(types.at(-1) as JavaType, name)]
        : packages.map((one) => classpath.find(one, name, outline.file));
    return found.flatMap((type) => (type && isAccessible(type, outline.file) ? type : []));
  }

  const importsByName = memoize(({ imports }: Outline) =>
    Map.groupBy(imports, ({ parts, kind, isWildcard }) => (isWildcard || kind === 'module' ? '*' : parts.at(-1))),
  );

  function importedFrom(outline: Outline, name: string): JavaType[] {
    const statics = (key: string): Import[] =>
      importsByName(outline)
        .get(key)
        ?.filter(({ kind }) => kind === 'static') ?? [];
    const lines = statics(name).length ? statics(name) : statics('*');
    return lines.flatMap(({ parts }) => resolveQualified(outline, parts).types.slice(-1));
  }

  /** Null for a name that is imported from outside the repository. */
  const typesOfFile = memoize((outline: Outline) => {
    const imports = importsByName(outline);
    return memoize((name: string): JavaType | undefined | null => {
      for (const { parts, kind } of imports.get(name) ?? []) {
        const { types, member } = resolveQualified(outline, parts);
        // A static import of a field or a method hides no type.
        if (kind !== 'static' || !member) return (!member && types.at(-1)) || null;
      }
      return (
        outline.topLevel.get(name) ??
        classpath.find(outline.package, name, outline.file) ??
        imports.get('*')?.flatMap((line) => throughWildcard(outline, line, name))[0]
      );
    });
  });

  function typeInScope(outline: Outline, name: string, offset: number): JavaType | undefined | null {
    for (const around of typesAround(outline, offset)) {
      const locals = around.locals.get(name) ?? [];
      const local = locals[partitionPoint(locals, ({ type }) => type.start <= offset) - 1];
      const type = local && offset < local.block.end ? local.type : nestedType(around, name);
      if (type) return type;
    }
    return typesOfFile(outline)(name);
  }

  function resolve(outline: Outline, parts: string[], offset: number): Meaning {
    const first = typeInScope(outline, parts[0] as string, offset);
    if (first) return follow(first, parts.slice(1));
    return first === null ? { types: [] } : resolveQualified(outline, parts);
  }

  return { resolve, resolveImport: (outline, { parts }) => resolveQualified(outline, parts), importedFrom, lineage };
}
