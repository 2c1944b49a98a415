import { memoize, unique } from '../../base/collections.ts';
import { isExported, lastPart } from './outline.ts';
import { canSee, type GoFile, inOnePackage, type Packages } from './packages.ts';
import { followsDot } from './tokens.ts';
import type { Type } from './types.ts';
import type { Uses } from './uses.ts';
import { wordFinder } from './words.ts';

export interface Members {
  /** The fields of a file's structs and the methods of its interfaces, as `Type.member`. */
  declaredIn(file: GoFile): string[];
  /** The offset of a use. */
  useIn(user: GoFile, file: GoFile, name: string): number | undefined;
}

export function openMembers(packages: Packages, { types, visit, declaredType }: Uses): Members {
  const named = (file: GoFile, name: string): Type => ({ kind: 'reference', file, home: file, name });

  const declaredIn = (file: GoFile): string[] =>
    [...file.declared()].flatMap(([name, declaration]) => {
      const type = declaration.keyword === 'type' ? declaredType({ file, name, declaration }) : undefined;
      const members = type && 'members' in type ? [...type.members.keys()] : [];
      return members.filter((member) => member !== '_').map((member) => `${name}.${member}`);
    });

  /** A value can come from any package that the user's own imports, directly or not. */
  const importsOf = memoize((dir: string): string[] =>
    unique(
      packages.pathsIn(dir).flatMap((path) => (path.endsWith('_test.go') ? [] : importedBy(packages.fileAt(path)))),
    ),
  );
  const importedBy = (file: GoFile): string[] => file.imports.flatMap((spec) => packages.resolve(file, spec) ?? []);
  function reaches(user: GoFile, dir: string): boolean {
    const reached = new Set([user.dir, ...importedBy(user)]);
    for (const one of reached) {
      if (reached.has(dir)) return true;
      if (packages.spaceOf(one).mayHold(dir)) for (const next of importsOf(one)) reached.add(next);
    }
    return false;
  }

  /** Whether a type with this method in `user` has every method of the interface. */
  function implementsIn(user: GoFile, contract: Type, method: string): boolean {
    if (contract?.kind !== 'interface') return false;
    return [...user.declared().keys()].some((name) => {
      if (!name.endsWith(`.${method}`)) return false;
      const receiver = named(user, name.slice(0, name.indexOf('.')));
      return contract.members.keys().every((one) => types.memberOf(receiver, one, user)?.owner);
    });
  }

  function useIn(user: GoFile, file: GoFile, name: string): number | undefined {
    const [member, typeName] = [lastPart(name), name.slice(0, name.indexOf('.'))];
    if (!canSee(user, file) || !(isExported(member) || inOnePackage(user, file))) return undefined;
    const words = wordFinder([member])(user);
    if (!words.length || !reaches(user, file.dir)) return undefined;
    const shape = types.underlying(named(file, typeName));
    const isField = shape?.kind === 'struct' && shape.members.has(member);
    let offset = implementsIn(user, shape, member) ? words[0]?.at : undefined;
    visit(
      user,
      words.filter(({ at }) => isField || followsDot(user.code(), at)),
      () => offset === undefined,
      (word, use) => {
        if (use.kind !== 'member') return;
        const found = types.memberOf(use.of(), member, user);
        if (!found || (found.owner?.name === typeName && inOnePackage(found.owner.file, file))) offset ??= word.at;
      },
    );
    return offset;
  }
  return { declaredIn, useIn };
}
