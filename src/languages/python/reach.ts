// Which names can give a file a value of some class: the class, its subclasses, and what makes or holds one.

import { memoize } from '../../base/collections.ts';
import { ancestors, child } from '../../base/paths.ts';
import { guessBound } from './guesses.ts';
import { extended } from './references.ts';
import type { Opened, Tracer } from './trace.ts';

interface Name {
  file: string;
  name: string;
}

export interface Reach {
  /** Whether a dotted name, as a file spells it, is the class or is declared in terms of it. */
  isKin(file: string, dotted: string): boolean;
  /** Whether it is that, or has that in its body. */
  mayGive(file: string, dotted: string): boolean;
  /** Whether a pytest fixture of this name may give one to a file. */
  fixtureMayGive(file: string, name: string): boolean;
}

const DOTTED = /[^\s!-\-/:-@[-^`{-~]+/g;
export const dottedIn = (text: string): string[] => text.match(DOTTED) ?? [];

export function reachOf(type: Name, moduleOf: (file: string) => Opened, { trace, starsWith }: Tracer): Reach {
  const importsOf = memoize((file: string) =>
    Map.groupBy(
      moduleOf(file).guessed.flatMap(({ items }) => items),
      ({ local }) => local,
    ),
  );
  /** For each top-level name, the statements that bind it and those in their blocks. */
  const declarationsOf = memoize((file: string) => {
    const found = new Map<string, { heads: string[]; body: string[] }>();
    let current: { body: string[] } | undefined;
    for (const statement of moduleOf(file).statements()) {
      if (statement.scope) current?.body.push(statement.text);
      else {
        const name = guessBound(statement.text)[0] ?? '';
        const declaration = found.getOrInsert(name, { heads: [], body: [] });
        // Of a function's signature, only the result says what it gives.
        declaration.heads.push(
          /^(?:async )?def /.test(statement.text) ? (statement.text.split('->')[1] ?? '') : statement.text,
        );
        current = declaration;
      }
    }
    return found;
  });

  function meaningsOf(file: string, dotted: string): Name[] {
    const module = moduleOf(file);
    const [root = '', ...rest] = dotted.split('.');
    const references = [
      ...(importsOf(file).get(root) ?? []).map(({ bound }) => extended(bound, rest)),
      ...starsWith(module, root).map((star) => extended(star, [root, ...rest])),
    ];
    const steps = references.flatMap((reference) => trace(module.resolver, reference).steps);
    return [{ file, name: root }, ...steps.flatMap(({ file, name }) => (name ? { file, name } : []))];
  }

  const partsOf = ({ file, name }: Name, part: 'heads' | 'body'): string[] =>
    (declarationsOf(file).get(name)?.[part] ?? []).filter((text) => !/^r?['"]/.test(text)).flatMap(dottedIn);

  const kinIn = memoize((start: string) =>
    memoize((dotted: string) => {
      const reached = new Map(meaningsOf(start, dotted).map((one) => [`${one.file} ${one.name}`, one]));
      for (const one of reached.values()) {
        if (one.file === type.file && one.name === type.name) return true;
        for (const part of partsOf(one, 'heads'))
          for (const next of meaningsOf(one.file, part)) reached.getOrInsert(`${next.file} ${next.name}`, next);
      }
      return false;
    }),
  );
  const holdsKin = memoize((file: string) =>
    memoize((name: string) => partsOf({ file, name }, 'body').some(kinIn(file))),
  );
  const mayGive = (file: string, dotted: string): boolean =>
    kinIn(file)(dotted) || meaningsOf(file, dotted).some((one) => holdsKin(one.file)(one.name));
  const conftestsOf = memoize((file: string) => ancestors(file).map((dir) => child(dir, 'conftest.py')));
  return {
    isKin: (file, dotted) => kinIn(file)(dotted),
    mayGive,
    fixtureMayGive: (file, name) => conftestsOf(file).some((conftest) => mayGive(conftest, name)),
  };
}
