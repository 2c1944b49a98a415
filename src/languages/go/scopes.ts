// The local names of a declaration, by https://go.dev/ref/spec#Declarations_and_scope.

import { addTo, memoize, partitionPoint } from '../../base/collections.ts';
import type { Node } from '../tree-sitter/grammar.ts';
import type { Span } from './tokens.ts';

/** A local name. The span is where it is seen. */
export interface Binding extends Span {
  /** Its type, or the expression that gives its value, or a range clause, or a variadic parameter. */
  source?: Node | null;
  /** Which of the source's values it takes. */
  index?: number;
  /** The binding of the same name that it hides. */
  hidden?: Binding;
}

/** Without an end, a name is seen to the end of the scope around its declaration. */
type Declared = Omit<Binding, 'end'> & { name: Node; end?: number };

export interface Scopes {
  bindingOf(name: string, at: number): Binding | undefined;
  /** Whether the name at an offset is being declared. */
  declaresAt(at: number): boolean;
}

const FUNCTIONS = ['function_declaration', 'method_declaration', 'func_literal', 'function_type', 'method_elem'];
const STATEMENTS = ['block', 'if_statement', 'for_statement', 'expression_switch_statement', 'type_switch_statement'];
const CLAUSES = ['expression_case', 'type_case', 'default_case', 'communication_case'];
const SCOPES = new Set([...FUNCTIONS, ...STATEMENTS, ...CLAUSES, 'type_spec', 'type_alias']);
const BINDERS = [
  ...['parameter_declaration', 'variadic_parameter_declaration', 'type_parameter_declaration'],
  ...['short_var_declaration', 'range_clause', 'receive_statement', 'var_spec', 'const_spec'],
];

const namesOf = (node: Node): Node[] => node.childrenForFieldName('name').filter((name) => name.isNamed);
const itemsOf = (list: Node | null): Node[] =>
  list?.type === 'expression_list' ? list.namedChildren : list ? [list] : [];

/** Several names take one value each from as many sources, or the several values of one. */
const bound = (names: Node[], start: number, sources: (Node | null)[] = [], end?: number): Declared[] =>
  names.map((name, n) => ({ name, start, end, source: sources[n] ?? sources[0], index: sources[n] ? 0 : n }));

function declaredBy(node: Node, type: string, scope: Node): Declared[] {
  const field = (name: string): Node | null => node.childForFieldName(name);
  const typed = (start: number, source: Node | null): Declared[] =>
    namesOf(node).map((name) => ({ name, start, source }));
  switch (type) {
    case 'parameter_declaration':
    case 'variadic_parameter_declaration': {
      // The signature does not see its own parameters: `func(url url.URL)`.
      const start =
        scope.childForFieldName('body')?.startIndex ?? (scope.type === 'source_file' ? node : scope).endIndex;
      return typed(start, type === 'parameter_declaration' ? field('type') : node);
    }
    case 'type_parameter_declaration':
      return typed(scope.startIndex, null);
    case 'method_declaration': {
      const [parameters] = field('receiver')?.descendantsOfType('type_arguments') ?? [];
      return bound(parameters?.descendantsOfType('type_identifier') ?? [], node.startIndex);
    }
    case 'type_spec':
    case 'type_alias':
      // Inside itself, a package-level type goes by its name, which has its methods.
      return typed(scope.type === 'source_file' ? node.endIndex : node.startIndex, field('type'));
    case 'var_spec':
    case 'const_spec':
      if (field('type')) return typed(node.endIndex, field('type'));
      return bound(namesOf(node), node.endIndex, itemsOf(field('value')));
    case 'short_var_declaration':
      return bound(itemsOf(field('left')), node.endIndex, itemsOf(field('right')));
    case 'range_clause':
    case 'receive_statement':
      if (node.child(1)?.type !== ':=') return [];
      return bound(itemsOf(field('left')), node.endIndex, [type === 'range_clause' ? node : field('right')]);
    case 'type_switch_statement':
      return bound(itemsOf(field('alias')), field('value')?.endIndex ?? 0, [field('value')], node.endIndex);
    case 'type_case': {
      // A case with one type gives it to the switch's variable.
      const [only, ...more] = node.childrenForFieldName('type');
      if (!only || more.length) return [];
      return bound(itemsOf(scope.childForFieldName('alias')), only.endIndex, [only], node.endIndex);
    }
    default:
      return [];
  }
}

export function scopesOf(root: Node): Scopes {
  const bindings = new Map<string, Binding[]>();
  const declaring = new Set<number>();
  // Asking a node for its parent costs its depth, so the open scopes are kept on a stack.
  const open = [{ node: root, end: Infinity }];
  for (const node of root.descendantsOfType([...SCOPES, ...BINDERS])) {
    while ((open.at(-1)?.end as number) <= node.startIndex) open.pop();
    const [scope, { type }] = [open.at(-1) as (typeof open)[number], node];
    for (const { name, start, end = scope.end, source, index } of declaredBy(node, type, scope.node)) {
      declaring.add(name.startIndex);
      addTo(bindings, name.text, { start, end, source, index });
    }
    if (SCOPES.has(type)) open.push({ node, end: node.endIndex });
  }

  function seenAt(latest: Binding | undefined, at: number): Binding | undefined {
    let binding = latest;
    while (binding && binding.end <= at) binding = binding.hidden;
    return binding;
  }
  const inOrder = memoize((name: string): Binding[] => {
    const all = (bindings.get(name) ?? []).sort((a, b) => a.start - b.start);
    for (const [n, binding] of all.entries()) binding.hidden = seenAt(all[n - 1], binding.start);
    return all;
  });
  return {
    bindingOf: (name, at) => seenAt(inOrder(name)[partitionPoint(inOrder(name), ({ start }) => start <= at) - 1], at),
    declaresAt: (at) => declaring.has(at),
  };
}
