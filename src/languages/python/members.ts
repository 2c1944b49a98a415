// Where a file uses a member of a class. Without types, an access counts unless its receiver is plainly something else.

import { memoize, once } from '../../base/collections.ts';
import type { Node } from '../tree-sitter/grammar.ts';
import { boundBy, parametersOf } from './bindings.ts';
import { dottedIn, type Reach } from './reach.ts';
import { ACCESSORS, type Reference, referenceIn } from './references.ts';
import { argumentsOf, isCallOf, namedBy, stringIn } from './syntax.ts';

export interface MemberSearch {
  user: string;
  member: string;
  reach: Reach;
  /** Whether a reference leads to the class or to a subclass. */
  leadsToKin(reference: Reference): boolean;
  /** Whether `import` binds a name in the user. */
  isModule(name: string): boolean;
}

const LITERAL = /^(?:string|concatenated_string|integer|float|list|tuple|set|dictionary)$|_comprehension$/;
const CLASS_NAME = /^(?:[\w.]+\.)?_?[A-Z]\w*[a-z]\w*$|^(?:dict|list|set|str|tuple|bytes|int)$/;
/** Classes that stand for any other. */
const VAGUE = /(?:Any|Mock|Self)$/;

function enclosing(node: Node, type: string): Node | null {
  let around = node.parent;
  while (around && around.type !== type) around = around.parent;
  return around;
}

export function findMemberUse(
  root: Node,
  { user, member, reach, leadsToKin, isModule }: MemberSearch,
): number | undefined {
  const isKin = (node: Node | null | undefined): boolean =>
    !!node && dottedIn(node.text).some((dotted) => reach.isKin(user, dotted));
  const inSubclass = (node: Node): boolean =>
    isKin(enclosing(node, 'class_definition')?.childForFieldName('superclasses'));
  const canReach = once(
    () =>
      root.descendantsOfType(['identifier', 'attribute']).some(({ text }) => reach.mayGive(user, text.slice(0, 200))) ||
      root
        .descendantsOfType('parameters')
        .flatMap(parametersOf)
        .some(({ text }) => reach.fixtureMayGive(user, text)),
  );

  /** Whether an expression is a literal, another class, or a call of one. */
  function isForeign(node: Node | null): boolean {
    const made = node?.type === 'call' ? node.childForFieldName('function') : node;
    return (
      !!made && (LITERAL.test(made.type) || (CLASS_NAME.test(made.text) && !VAGUE.test(made.text) && !isKin(made)))
    );
  }

  /** For each variable of a scope, its annotations or else its values. */
  const valuesIn = memoize((_id: number) => new Map<string, (Node | null)[]>());
  function valuesOf(variable: Node): (Node | null)[] {
    const scope = enclosing(variable, 'function_definition') ?? root;
    return valuesIn(scope.id).getOrInsertComputed(variable.text, (name) =>
      scope
        .descendantsOfType(['assignment', 'typed_parameter', 'typed_default_parameter'])
        .filter((node) => node.firstChild?.text === name)
        .map((node) => node.childForFieldName('type') ?? node.childForFieldName('right')),
    );
  }

  function mayBeOurs(receiver: Node | null | undefined): boolean {
    if (!receiver || isForeign(receiver) || isModule(receiver.text)) return false;
    if (/^(?:self|cls|super\([^()]*\))$/.test(receiver.text)) return inSubclass(receiver);
    const values = receiver.type === 'identifier' ? valuesOf(receiver) : [];
    return !(values.length && values.every(isForeign)) && canReach();
  }

  function isUse(node: Node): boolean {
    switch (node.type) {
      case 'attribute':
        return node.lastChild?.text === member && mayBeOurs(node.firstChild);
      case 'keyword_argument':
        return node.firstChild?.text === member && isKin(node.parent?.parent?.childForFieldName('function'));
      case 'call': {
        const named = namedBy(node)?.dotted;
        if (named) return named.endsWith(`.${member}`) && leadsToKin(referenceIn(named.slice(0, -member.length - 1)));
        return (
          isCallOf(node, ACCESSORS) && stringIn(argumentsOf(node)[1]) === member && mayBeOurs(argumentsOf(node)[0])
        );
      }
      default: {
        if (!boundBy(node).some(({ text }) => text === member)) return false;
        const method = enclosing(node, 'function_definition')?.startIndex ?? -1;
        return (enclosing(node, 'class_definition')?.startIndex ?? -1) > method && inSubclass(node);
      }
    }
  }
  return root
    .descendantsOfType(['attribute', 'keyword_argument', 'call', 'function_definition', 'assignment'])
    .find(isUse)?.startIndex;
}
