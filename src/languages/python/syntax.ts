// What one statement binds and uses, as the parser sees it.

import type { Node, Parse } from '../tree-sitter/grammar.ts';
import { boundBy, parametersOf } from './bindings.ts';
import { guessItems } from './guesses.ts';
import { ACCESSORS, IMPORTERS, type Import, importOf, PATCHERS } from './references.ts';

/** `a.b.c`, as code or in a string. */
export interface Use {
  dotted: string;
  /** A chain starts at a name of the file, the others at a module. */
  kind: 'chain' | 'import' | 'patch';
  /** From the start of the statement. */
  offset: number;
  typeOnly?: boolean;
}

/** What goes before and after a statement to make a program of it. */
const FRAMES: [shape: RegExp, before: string, after: string][] = [
  [/^@/, '', '\ndef _():0'],
  [/^elif\b/, 'if 0:0\n', '0'],
  [/^except\b/, 'try:0\n', '0'],
  [/^case\b.*:$/s, 'match 0:\n ', '0'],
  [/^match\b.*:\s*$/s, '', '\n case 0:0'],
  [/:$/, '', '0'],
];

/** Parses a statement on its own. `shift` is where it starts in the tree. */
export function parseStatement<Taken>(parse: Parse, text: string, take: (root: Node, shift: number) => Taken): Taken {
  const [, before = '', after = ''] = FRAMES.find(([shape]) => shape.test(text)) ?? [];
  return parse(`${before}${text}${after}\n`, (root) => take(root, before.length));
}

const dottedName = (node: Node | null): string | undefined => node?.text.replace(/[\s\\]/g, '');

/** The items of an import statement. One that is half written, or newer than the grammar, is taken as it looks. */
export function importsIn(root: Node): Import[] {
  if (root.hasError) return guessItems(root.text);
  const statement = root.firstChild;
  if (!statement?.type.startsWith('import_')) return [];
  const from = dottedName(statement.childForFieldName('module_name'));
  if (statement.lastChild?.type === 'wildcard_import') return [importOf(from, '*')];
  return statement
    .childrenForFieldName('name')
    .map((item) =>
      importOf(
        from,
        dottedName(item.childForFieldName('name') ?? item) as string,
        dottedName(item.childForFieldName('alias')),
      ),
    );
}

/** The value of a string that has no fields. */
export function stringIn(node: Node | null | undefined): string | undefined {
  if (node?.type !== 'string' && node?.type !== 'concatenated_string') return undefined;
  if (node.descendantsOfType('interpolation').length) return undefined;
  return node
    .descendantsOfType('string_content')
    .map(({ text }) => text)
    .join('');
}

export const argumentsOf = (call: Node): (Node | null)[] =>
  (call.childForFieldName('arguments')?.namedChildren ?? [])
    .filter(({ type }) => type !== 'comment')
    .map((one) => (one.type === 'keyword_argument' ? one.childForFieldName('value') : one));

export function isCallOf(call: Node, names: string[]): boolean {
  const callee = `.${call.childForFieldName('function')?.text.slice(-40)}`;
  return names.some((name) => callee.endsWith(`.${name}`));
}

/** The string that a call patches or imports. */
export function namedBy(call: Node): Pick<Use, 'dotted' | 'kind'> | undefined {
  const kind = isCallOf(call, IMPORTERS) ? 'import' : isCallOf(call, PATCHERS) ? 'patch' : undefined;
  const dotted = kind && stringIn(argumentsOf(call)[0]);
  if (!kind || !dotted) return undefined;
  // Other functions are called `patch` too, and the real one needs a dot.
  return kind === 'import' || dotted.includes('.') || isCallOf(call, ['multiple']) ? { dotted, kind } : undefined;
}

/** The chains of attributes, less those that start at a lambda's or a comprehension's own names. */
function chainsIn(root: Node): Map<number, string> {
  const chains = new Map(root.descendantsOfType('identifier').map((node) => [node.startIndex, node.text]));
  const ends = new Map<number, number>();
  // Inner attributes come last, and must be joined first. A call or a subscript ends a chain.
  for (const node of root.descendantsOfType('attribute').toReversed()) {
    const [start, name] = [node.startIndex, node.lastChild as Node];
    const head = chains.get(start);
    if (head && node.firstChild?.endIndex === (ends.get(start) ?? start + head.length)) {
      chains.set(start, `${head}.${name.text}`);
      ends.set(start, name.endIndex);
    }
    chains.delete(name.startIndex);
  }
  // A pattern's `a.b` is no attribute to the grammar.
  for (const node of root.descendantsOfType('dotted_name')) {
    for (const part of node.namedChildren) chains.delete(part.startIndex);
    chains.set(node.startIndex, dottedName(node) as string);
  }
  for (const node of root.descendantsOfType(['keyword_argument', 'function_definition', 'class_definition']))
    chains.delete(node.childForFieldName('name')?.startIndex ?? -1);
  for (const name of root.descendantsOfType('parameters').flatMap(parametersOf)) chains.delete(name.startIndex);

  const inner = new Set(
    root
      .descendantsOfType(['lambda_parameters', 'for_in_clause'])
      .flatMap((node) => (node.type === 'for_in_clause' ? boundBy(node) : parametersOf(node)))
      .map(({ text }) => text),
  );
  return new Map([...chains].filter(([, dotted]) => !inner.has(dotted.split('.', 1)[0] as string)));
}

export function usesIn(root: Node, shift: number): Use[] {
  const chains = chainsIn(root);
  const uses: Use[] = [];
  const add = (node: Node, use: Omit<Use, 'offset'>): number => uses.push({ ...use, offset: node.startIndex - shift });
  for (const call of root.descendantsOfType('call')) {
    const named = namedBy(call);
    if (named) add(call, named);
    else if (isCallOf(call, ACCESSORS)) {
      const [holder, attribute] = argumentsOf(call);
      const name = stringIn(attribute);
      if (holder && name && chains.get(holder.startIndex) === holder.text)
        add(holder, { dotted: `${holder.text}.${name}`, kind: 'chain' });
    }
  }
  // A string is a name in `__all__`, and as an annotation.
  const isList = root.text.startsWith('__all__');
  for (const node of root.descendantsOfType(isList ? 'string' : 'type')) {
    const dotted = stringIn(isList ? node : node.firstChild);
    if (dotted) add(node, { dotted, kind: 'chain', typeOnly: !isList });
  }
  for (const [start, dotted] of chains) uses.push({ dotted, kind: 'chain', offset: start - shift });
  return uses;
}
