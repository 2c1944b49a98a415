// The constructs that bind names: https://docs.python.org/3/reference/executionmodel.html#binding-of-names

import type { Node } from '../tree-sitter/grammar.ts';

/** For each, the field that holds its targets. */
const TARGET_FIELDS: Record<string, string> = {
  assignment: 'left',
  for_statement: 'left',
  for_in_clause: 'left',
  type_alias_statement: 'left',
  named_expression: 'name',
  function_definition: 'name',
  class_definition: 'name',
  as_pattern: 'alias',
};
const BINDERS = Object.keys(TARGET_FIELDS).filter((type) => type !== 'for_in_clause');
const GROUPS = /pattern|^(?:tuple|list|list_splat|parenthesized_expression|parameters|lambda_parameters)$/;
/** These start with the name that they bind. */
const WRAPPERS = /_parameter$|^(?:type|generic_type)$/;

/** The names in a target such as `a, (b, *c)`. `a.b` and `a[b]` bind none. */
function namesIn(target: Node | null): Node[] {
  const names: Node[] = [];
  const pending = [target];
  for (const node of pending) {
    if (node?.type === 'identifier') names.push(node);
    else if (node && WRAPPERS.test(node.type)) pending.push(node.firstNamedChild);
    else if (node && GROUPS.test(node.type)) for (const part of node.namedChildren) pending.push(part);
  }
  return names;
}

export const parametersOf: (list: Node) => Node[] = namesIn;

export const boundBy = (node: Node): Node[] => namesIn(node.childForFieldName(TARGET_FIELDS[node.type] as string));

/** The names that a statement binds other than by import: around it, and in the function that it starts. */
export const bindingsIn = (root: Node): { outer: string[]; inner: string[] } => ({
  outer: root
    .descendantsOfType(BINDERS)
    .flatMap(boundBy)
    .map(({ text }) => text),
  inner: root
    .descendantsOfType('parameters')
    .flatMap(parametersOf)
    .map(({ text }) => text),
});
