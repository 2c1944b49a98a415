// What a word in a file means. Only the declaration around it is parsed, and only an excerpt of that.

import { once, partitionPoint } from '../../base/collections.ts';
import type { Node, Parse } from '../tree-sitter/grammar.ts';
import { excerptOf } from './excerpt.ts';
import { expressionsIn } from './expressions.ts';
import type { Import } from './header.ts';
import { literalsByKey } from './literals.ts';
import { type Declaration, isExported } from './outline.ts';
import type { Definition, GoFile, Packages } from './packages.ts';
import { scopesOf } from './scopes.ts';
import { followsDot, matchAt } from './tokens.ts';
import { FOREIGN, openTypes, type Type, type Types } from './types.ts';
import { plainUses, qualifierOf, type Word } from './words.ts';

/** A package-level name without a qualifier, one with a qualifier, or a member of a type. */
export type Use = { kind: 'bare' } | { kind: 'qualified'; spec: Import } | { kind: 'member'; of(): Type };

export interface Uses {
  types: Types;
  declaredType(definition: Definition): Type;
  /** Visits the words that use something, less some repeats. `matters` is asked as late as possible. */
  visit<W extends Word>(
    file: GoFile,
    words: W[],
    matters: (word: W) => boolean,
    take: (word: W, use: Use) => void,
  ): void;
}

const COLON = /\s*:/y;
/** Bounds the chain of variables whose types come from one another. */
const MAX_NESTING = 12;

export function openUses(packages: Packages, parse: Parse): Uses {
  const types = openTypes(packages, declaredType);
  const declared = new Map<string, Type>();
  let nesting = 0;

  function declaredType({ file, name, declaration }: Definition): Type {
    const key = `${file.path}#${name}`;
    if (declared.has(key) || nesting > MAX_NESTING) return declared.get(key);
    declared.set(key, undefined);
    nesting++;
    parse(excerptOf(file.code(), declaration, []).text, (root) => {
      const scopes = scopesOf(root);
      const { source = root.firstNamedChild, index } = scopes.bindingOf(name, root.endIndex) ?? {};
      declared.set(key, expressionsIn(file, scopes, packages, types).typeOf(source, index));
    });
    nesting--;
    return declared.get(key);
  }

  /** `offset` is the word's place in the tree. */
  function usesIn(file: GoFile, root: Node): (word: Word, offset: number) => Use | undefined {
    const scopes = scopesOf(root);
    const expressions = expressionsIn(file, scopes, packages, types);
    const nodesBy = (place: 'startIndex' | 'endIndex', kinds: string[]) =>
      once(() => new Map(root.descendantsOfType(kinds).map((node) => [node[place], node])));
    const selectors = nodesBy('endIndex', ['selector_expression', 'qualified_type']);
    const names = nodesBy('startIndex', ['identifier', 'type_identifier']);
    const literals = once(() => literalsByKey(root, expressions, types));

    return ({ text, at }, offset) => {
      if (followsDot(file.code(), at)) {
        const operand = selectors().get(offset + text.length)?.firstNamedChild ?? null;
        const spec = expressions.importAt(operand);
        return spec ? { kind: 'qualified', spec } : { kind: 'member', of: () => expressions.typeOf(operand) };
      }
      if (matchAt(COLON, file.code(), at + text.length) && literals().has(offset)) {
        const literal = literals().get(offset);
        const shape = types.underlying(literal);
        // A foreign struct has no field in lower case that could be set here.
        const isField = shape === FOREIGN ? isExported(text) : shape?.kind !== 'collection';
        if (isField) return { kind: 'member', of: () => literal };
      }
      const isFree = names().has(offset) && !scopes.declaresAt(offset) && !scopes.bindingOf(text, offset);
      return isFree ? { kind: 'bare' } : undefined;
    };
  }

  function plainUse(file: GoFile, word: Word, isPlain: ReturnType<typeof plainUses>): Use | undefined {
    if (!followsDot(file.code(), word.at)) return isPlain(word.text, word.at) ? { kind: 'bare' } : undefined;
    const qualifier = qualifierOf(file.code(), word);
    const spec = qualifier && isPlain(qualifier, word.at) && packages.importNamed(file, qualifier);
    return spec ? { kind: 'qualified', spec } : undefined;
  }

  const visit: Uses['visit'] = (file, words, matters, take) => {
    const around = ({ at }: Word): Declaration | undefined => {
      const declaration = file.declarations()[partitionPoint(file.declarations(), ({ end }) => end <= at)];
      return declaration && declaration.start <= at ? declaration : undefined;
    };
    const parsed = new Set<string>();
    for (const [declaration, group] of Map.groupBy(words, around)) {
      if (!declaration || !group.some(matters)) continue;
      const isPlain = plainUses(file.code(), declaration);
      const doubtful = group.filter((word) => {
        const use = matters(word) && plainUse(file, word, isPlain);
        if (use) take(word, use);
        return !use;
      });
      const open = doubtful.filter(matters);
      if (!open.length) continue;
      const wanted = open.map(({ at }) => at);
      const { text, offsets } = excerptOf(file.code(), declaration, wanted);
      // Tests repeat their setup, and the same code has the same uses.
      const gist = text.replace(/^func \w+/, '').replace(/\s{2,}/g, ' ');
      if (parsed.has(gist)) continue;
      parsed.add(gist);
      parse(text, (root) => {
        const useOf = usesIn(file, root);
        for (const [n, word] of open.entries()) {
          const use = matters(word) && useOf(word, offsets[n] as number);
          if (use) take(word, use);
        }
      });
    }
  };
  return { types, declaredType, visit };
}
