import { addTo, memoize, once, partitionPoint, uniqueBy } from '../../base/collections.ts';
import type { Node, Parse } from '../tree-sitter/grammar.ts';
import { bindingsIn } from './bindings.ts';
import { guessBound, guessImports, guessItems } from './guesses.ts';
import type { Import } from './references.ts';
import { type Statement, statementsOf } from './statements.ts';
import { importsIn, parseStatement, stringIn, type Use, usesIn } from './syntax.ts';

export type Imported = Import & { typeOnly: boolean };

/** A file, of which each statement is parsed only when a question depends on it. */
export interface Module {
  text: string;
  statements(): Statement[];
  statementAt(offset: number): Statement | undefined;
  guessed: ReturnType<typeof guessImports>;
  /** Whether an import may bind a name. It parses nothing. */
  mayImport(name: string): boolean;
  importsIn(statement: Statement): Imported[];
  usesIn(statement: Statement): Use[];
  /** The names that a statement binds, other than by import. */
  boundIn(statement: Statement): string[];
  stars(): Imported[];
  /** The imports that bind a name as seen from a scope: none if something else does, and undefined if nothing does. */
  lookUp(name: string, scope?: Statement): Imported[] | undefined;
  /** The strings in `__all__`, and whether it has nothing else. */
  listed(): { names: Set<string>; complete: boolean };
}

const COMPUTED = ['attribute', 'call', 'binary_operator', 'list_splat', 'list_comprehension'];

function listIn(root: Node): { names: string[]; literal: boolean } {
  const literal = !root.descendantsOfType(COMPUTED).length && !/^[^=]*=\s*\w/.test(root.text);
  return { names: root.descendantsOfType('string').flatMap((node) => stringIn(node) ?? []), literal };
}

/** Returns what opens a text. A statement that many files have is parsed once. */
export function moduleOpener(parse: Parse): (text: string) => Module {
  const reading = <Taken>(take: (root: Node, shift: number) => Taken): ((text: string) => Taken) =>
    memoize((text: string) => parseStatement(parse, text, take));
  const [imports, uses, bindings] = [reading(importsIn), reading(usesIn), reading(bindingsIn)];
  const isImport = (text: string): boolean => guessItems(text).length > 0;

  return (text) => {
    const guessed = guessImports(text);
    const locals = once(() => new Set(guessed.flatMap(({ items }) => items.map(({ local }) => local))));
    const statements = once(() => statementsOf(text));
    const byScope = once(() => Map.groupBy(statements(), ({ scope }) => scope));
    const importedBy = memoize(({ text, typeOnly }: Statement) => imports(text).map((one) => ({ ...one, typeOnly })));
    const byLocal = memoize((statement: Statement) => Map.groupBy(importedBy(statement), ({ local }) => local));

    /** For each word, the statements of a scope that may bind it. */
    const spellings = memoize((scope: Statement | undefined) => {
      const found = new Map<string, { statement: Statement; imports: boolean }[]>();
      for (const statement of uniqueBy(byScope().get(scope) ?? [], ({ text, typeOnly }) => `${typeOnly}${text}`)) {
        const locals = guessItems(statement.text).map(({ local }) => local);
        for (const word of new Set(locals.length ? locals : guessBound(statement.text)))
          addTo(found, word, { statement, imports: locals.length > 0 });
      }
      return found;
    });

    function bindersIn(scope: Statement | undefined, name: string): Imported[] | undefined {
      const spelt = spellings(scope).get(name) ?? [];
      const found = spelt.flatMap(({ statement, imports }) => (imports && byLocal(statement).get(name)) || []);
      if (found.length) return found;
      // In a class, `a = a.b` reads the `a` outside.
      if (scope?.text.startsWith('class')) return undefined;
      const isBound =
        (scope?.text.includes(name) && bindings(scope.text).inner.includes(name)) ||
        spelt.some(({ statement }) => bindings(statement.text).outer.includes(name));
      return isBound ? [] : undefined;
    }

    return {
      text,
      statements,
      guessed,
      statementAt: (offset) => statements()[partitionPoint(statements(), ({ start }) => start <= offset) - 1],
      mayImport: (name) => locals().has(name) || locals().has('*'),
      importsIn: importedBy,
      usesIn: ({ text }) => (isImport(text) ? [] : uses(text)),
      boundIn: ({ text }) => (guessBound(text).length ? bindings(text).outer : []),
      stars: once(() =>
        guessed.flatMap(({ statement, items }) => (items[0]?.local === '*' && byLocal(statement).get('*')) || []),
      ),
      lookUp(name, from) {
        for (let scope = from; scope; scope = scope.scope) {
          const found = scope === from || !scope.text.startsWith('class') ? bindersIn(scope, name) : undefined;
          if (found) return found;
        }
        return bindersIn(undefined, name);
      },
      listed: once(() => {
        const lists = statements()
          .filter(({ text, scope }) => !scope && text.startsWith('__all__'))
          .map(({ text }) => parseStatement(parse, text, listIn));
        const complete = lists.length > 0 && lists.every(({ literal }) => literal);
        return { names: new Set(lists.flatMap(({ names }) => names)), complete };
      }),
    };
  };
}
