// What the parser makes of words: their place in the syntax, and the variable or type parameter that each refers to.

import type { Node } from '../tree-sitter/grammar.ts';
import type { Word } from './code.ts';

/** A node and the way to it. tree-sitter's own `parent` searches down from the root each time. */
export interface Path {
  node: Node;
  type: string;
  field: string | null;
  parent: Path | undefined;
  /** The nearest enclosing node that ends the life of the variables declared in it. */
  scope: Path | undefined;
}

export interface Identifier extends Word, Path {
  /** The variable or type parameter of this file that has its name and is in scope. A declaration is its own. */
  declaration?: Identifier;
}

/** In these, a declaration holds from where it stands. In the other scopes it holds throughout. */
const SEQUENCES = new Set(['block', 'constructor_body', 'switch_block', 'switch_rule']);
const SCOPES = new Set([
  ...SEQUENCES,
  ...['class_body', 'enum_body', 'interface_body', 'annotation_type_body', 'program'],
  ...['class_declaration', 'interface_declaration', 'record_declaration'],
  ...['method_declaration', 'constructor_declaration', 'lambda_expression', 'catch_clause'],
  ...['for_statement', 'enhanced_for_statement', 'try_with_resources_statement'],
]);
/** The nodes that declare a variable, each with the field that holds the name. */
const VARIABLES = new Map<string | undefined, string | null>([
  ['variable_declarator', 'name'],
  ['formal_parameter', 'name'],
  ['catch_formal_parameter', 'name'],
  ['enhanced_for_statement', 'name'],
  ['resource', 'name'],
  ['instanceof_expression', 'name'],
  ['enum_constant', 'name'],
  ['lambda_expression', 'parameters'],
  ['inferred_parameters', null],
  ['type_pattern', null],
  ['record_pattern_component', null],
]);

const declares = ({ type, field, parent }: Path): boolean =>
  type === 'identifier' ? VARIABLES.get(parent?.type) === field : parent?.type === 'type_parameter';

/** One walk, which enters only the nodes that hold a word. */
function locate(root: Node, words: Word[]): Identifier[] {
  const found: Identifier[] = [];
  const walker = root.walk();
  let parent: Path | undefined;
  for (let word = words[0]; word; word = words[found.length]) {
    if (walker.endIndex > word.start) {
      const scope = parent && SCOPES.has(parent.type) ? parent : parent?.scope;
      const { currentNode: node, nodeType: type, currentFieldName: field } = walker;
      if (walker.gotoFirstChild()) parent = { node, type, field, parent, scope };
      else found.push({ node, type, field, parent, scope, name: word.name, start: word.start });
    } else if (!walker.gotoNextSibling()) {
      if (!walker.gotoParent()) break;
      parent = parent?.parent;
    }
  }
  walker.delete();
  return found;
}

function bind(identifiers: Identifier[]): void {
  const arrivals = identifiers.filter(declares).map((declaration) => {
    const { scope, start } = declaration;
    const from = !scope || SEQUENCES.has(scope.type) ? start : scope.node.startIndex;
    return { declaration, from, to: scope?.node.endIndex ?? Infinity };
  });
  arrivals.sort((a, b) => b.from - a.from || a.to - b.to);
  // Types and variables have separate names, and their nodes have different types.
  const inScope = new Map<string, typeof arrivals>();
  const stackOf = ({ type, name }: Identifier): typeof arrivals => inScope.getOrInsert(`${type} ${name}`, []);
  for (const identifier of identifiers) {
    while ((arrivals.at(-1)?.from ?? Infinity) <= identifier.start) {
      const arrival = arrivals.pop() as (typeof arrivals)[number];
      stackOf(arrival.declaration).push(arrival);
    }
    const stack = stackOf(identifier);
    while ((stack.at(-1)?.to ?? Infinity) <= identifier.start) stack.pop();
    identifier.declaration = stack.at(-1)?.declaration;
  }
}

/** `words` are in the order of the text, and include every occurrence of each name. */
export function identifiersIn(root: Node, words: Word[]): Identifier[] {
  const identifiers = locate(root, words);
  bind(identifiers);
  return identifiers;
}

const isFirstChild = ({ node, parent }: Path): boolean => node.startIndex === parent?.node.startIndex;

/** Whether a name stands where a type or a package may, and no variable or type parameter hides that. */
export function mayNameType(identifier: Identifier): boolean {
  const { type, field, parent, declaration } = identifier;
  switch (parent?.type) {
    case 'annotation':
    case 'marker_annotation':
    case 'scoped_identifier':
    case 'record_pattern':
    case 'uses_module_directive':
    case 'provides_module_directive':
      return true;
    case 'field_access':
    case 'method_invocation':
    case 'method_reference':
      return !declaration && field !== 'name' && isFirstChild(identifier);
    default:
      // In half-written code, a class's name most likely means the class.
      return !declaration && (type === 'type_identifier' || (field !== 'name' && !!parent?.node.hasError));
  }
}
