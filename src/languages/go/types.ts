// As much of Go's types as tells whose member `x.name` is. A pointer counts as what it points to.

import type { Definition, GoFile, Packages } from './packages.ts';

/** A package-level name as `file` writes it. It is looked up only when it matters. */
export interface Reference {
  kind: 'reference';
  file: GoFile;
  /** The file's own package, the directory of an imported one, or for a method the file of its type. */
  home: GoFile | string;
  name: string;
}

/** Undefined where only a compiler could tell. `foreign` is what the language or another repository declares. */
export type Type =
  | Reference
  | { kind: 'struct' | 'interface'; members: Map<string, Type>; embedded: Type[] }
  | { kind: 'function'; results: Type[] }
  | { kind: 'collection'; key: Type; element: Type }
  | { kind: 'foreign' }
  | undefined;

export const FOREIGN: Type = { kind: 'foreign' };

export interface Member {
  /** The named type that declares it, if that is in the repository. */
  owner?: Definition;
  type: Type;
}

export interface Types {
  definitionOf(type: Type): Definition | undefined;
  underlying(type: Type): Type;
  /** A field or method, which may be promoted from an embedded type. */
  memberOf(type: Type, name: string, user: GoFile): Member | undefined;
}

/** Ends the search among types that are defined by each other. */
const MAX_STEPS = 100;

export function openTypes(packages: Packages, declaredType: (definition: Definition) => Type): Types {
  function definitionOf(type: Type): Definition | undefined {
    if (type?.kind !== 'reference') return undefined;
    const { file, home, name } = type;
    const dotted = home === file ? file.imports.filter(({ alias }) => alias === '.') : [];
    for (const place of [home, ...dotted.flatMap((spec) => packages.resolve(file, spec) ?? [])]) {
      const definition = packages.find(file, place, name);
      if (definition) return definition;
    }
    return undefined;
  }

  function underlying(type: Type): Type {
    let current = type;
    for (let step = 0; current?.kind === 'reference'; step++) {
      const definition = definitionOf(current);
      if (step > MAX_STEPS) return undefined;
      current = definition ? declaredType(definition) : FOREIGN;
    }
    return current;
  }

  function memberOf(start: Type, name: string, user: GoFile): Member | undefined {
    let isCertain = true;
    // The shallowest wins, so embedded types wait at the end of the queue.
    const queue: Member[] = [{ type: start }];
    for (let step = 0; queue.length; step++) {
      const { type, owner } = queue.shift() as Member;
      if (!type || step > MAX_STEPS) isCertain = false;
      else if (type.kind === 'struct' || type.kind === 'interface') {
        if (type.members.has(name)) return { owner, type: type.members.get(name) };
        for (const embedded of type.embedded) queue.push({ type: embedded });
      } else {
        const definition = definitionOf(type);
        if (!definition) continue;
        const declared = declaredType(definition);
        const isType = definition.declaration.keyword === 'type';
        const isField = !!declared && 'members' in declared && declared.members.has(name);
        const method = `${definition.name}.${name}`;
        if (isType && !isField && packages.find(user, definition.file, method))
          return { owner: definition, type: { kind: 'reference', file: user, home: definition.file, name: method } };
        queue.unshift({ type: declared, owner: isType ? definition : undefined });
      }
    }
    return isCertain ? { type: FOREIGN } : undefined;
  }

  return { definitionOf, underlying, memberOf };
}
