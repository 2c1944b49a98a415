import type { Node } from '../tree-sitter/grammar.ts';
import { NEW_AS_CALL } from './excerpt.ts';
import type { Import } from './header.ts';
import type { GoFile, Packages } from './packages.ts';
import type { Binding, Scopes } from './scopes.ts';
import { FOREIGN, type Type, type Types } from './types.ts';

export interface Expressions {
  /** The type that a node spells, or that of its value. `index` picks among several values. */
  typeOf(node: Node | null | undefined, index?: number): Type;
  /** The import that the node before a dot names. */
  importAt(node: Node | null): Import | undefined;
}

const MAX_DEPTH = 64;
/** Spares the search of a whole package for these. */
const PREDECLARED = /^(?:any|bool|byte|error|rune|string|(?:u?int|float)\d*)$/;
/** Built-in functions whose result has the type of their first argument. */
const PASSING_ON = ['new', NEW_AS_CALL, 'make', 'append'];
/** Standard packages whose results have their caller's types. */
const GENERIC_PACKAGES = ['slices', 'maps', 'cmp'];

export function expressionsIn(file: GoFile, scopes: Scopes, packages: Packages, types: Types): Expressions {
  const localAt = (node: Node): Binding | undefined => scopes.bindingOf(node.text, node.startIndex);
  const importAt = (node: Node | null): Import | undefined =>
    node?.type.endsWith('identifier') && !localAt(node) ? packages.importNamed(file, node.text) : undefined;

  function partOf(node: Node | null, part: 'key' | 'element'): Type {
    const whole = types.underlying(typeOf(node));
    return whole?.kind === 'collection' ? whole[part] : whole === FOREIGN ? whole : undefined;
  }

  function selected(operand: Node | null, name: string): Type {
    const spec = importAt(operand);
    if (!spec) return types.memberOf(typeOf(operand), name, file)?.type;
    const home = packages.resolve(file, spec);
    if (home !== undefined) return { kind: 'reference', file, home, name };
    return GENERIC_PACKAGES.includes(spec.path) ? undefined : FOREIGN;
  }

  function resultOf(call: Node, index: number): Type {
    const callee = call.childForFieldName('function');
    if (callee?.type === 'identifier' && PASSING_ON.includes(callee.text))
      return typeOf(call.childForFieldName('arguments')?.firstNamedChild);
    const type = typeOf(callee);
    const called = types.underlying(type);
    if (called?.kind === 'function') return called.results[index];
    // What is called and is no function is a conversion.
    return called === FOREIGN && types.definitionOf(type)?.declaration.keyword !== 'type' ? FOREIGN : type;
  }

  function signature(result: Node | null): Type {
    if (result?.type !== 'parameter_list') return { kind: 'function', results: [typeOf(result)] };
    const results = result.namedChildren.flatMap((one) =>
      Array<Type>(one.childrenForFieldName('name').length || 1).fill(typeOf(one.childForFieldName('type'))),
    );
    return { kind: 'function', results };
  }

  function withMembers(kind: 'struct' | 'interface', entries: Node[]): Type {
    const [members, embedded] = [new Map<string, Type>(), [] as Type[]];
    for (const entry of entries) {
      const names = entry.childrenForFieldName('name');
      const written = entry.childForFieldName('type') ?? entry;
      const type = typeOf(written);
      for (const name of names) members.set(name.text, type);
      if (names.length) continue;
      embedded.push(type);
      if (kind === 'struct') members.set(written.text.replace(/^\w+\.|\[[\s\S]*/g, ''), type);
    }
    return { kind, members, embedded };
  }

  function infer(node: Node, index: number): Type {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'identifier':
      case 'type_identifier':
      case 'package_identifier': {
        const local = localAt(node);
        if (local) return typeOf(local.source, local.index);
        return PREDECLARED.test(node.text) ? FOREIGN : { kind: 'reference', file, home: file, name: node.text };
      }
      case 'selector_expression':
      case 'qualified_type':
        return selected(node.firstNamedChild, node.lastNamedChild?.text ?? '');
      case 'call_expression':
        return resultOf(node, index);
      case 'composite_literal':
      case 'type_assertion_expression':
      case 'type_conversion_expression':
        return typeOf(field('type'));
      case 'generic_type':
      case 'type_instantiation_expression': {
        // A foreign container may hand back one of our types.
        const generic = typeOf(field('type'));
        return generic === FOREIGN ? undefined : generic;
      }
      case 'pointer_type':
      case 'parenthesized_type':
      case 'parenthesized_expression':
      case 'slice_expression':
      case 'binary_expression':
      case 'type_elem':
        return typeOf(node.firstNamedChild);
      case 'unary_expression':
        return field('operator')?.type === '<-' ? partOf(field('operand'), 'element') : typeOf(field('operand'));
      case 'index_expression':
        return partOf(field('operand'), 'element');
      case 'range_clause':
        return partOf(field('right'), index ? 'element' : 'key');
      case 'slice_type':
      case 'array_type':
      case 'implicit_length_array_type':
      case 'variadic_parameter_declaration':
        return { kind: 'collection', key: FOREIGN, element: typeOf(field('element') ?? field('type')) };
      case 'map_type':
      case 'channel_type':
        return { kind: 'collection', key: typeOf(field('key') ?? field('value')), element: typeOf(field('value')) };
      case 'function_declaration':
      case 'method_declaration':
      case 'method_elem':
      case 'function_type':
      case 'func_literal':
        return signature(field('result'));
      case 'struct_type':
        return withMembers('struct', node.firstNamedChild?.namedChildren ?? []);
      case 'interface_type':
        return withMembers('interface', node.namedChildren);
      default:
        return undefined;
    }
  }

  const known = new Map<string, Type>();
  let depth = 0;
  function typeOf(node: Node | null | undefined, index = 0): Type {
    if (!node || depth > MAX_DEPTH) return undefined;
    const key = `${node.id} ${index}`;
    if (!known.has(key)) {
      depth++;
      // A local type may refer to itself.
      known.set(key, undefined).set(key, infer(node, index));
      depth--;
    }
    return known.get(key);
  }
  return { typeOf, importAt };
}
