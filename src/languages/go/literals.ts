import type { Node } from '../tree-sitter/grammar.ts';
import type { Expressions } from './expressions.ts';
import { FOREIGN, type Type, type Types } from './types.ts';

/** The type of the composite literal around each key, by the key's offset. An inner literal may leave its type out. */
export function literalsByKey(root: Node, { typeOf }: Expressions, types: Types): Map<number, Type> {
  const byKey = new Map<number, Type>();
  const written = new Map<number, Node>();
  const open: { end: number; type: Type }[] = [];
  for (const node of root.descendantsOfType(['composite_literal', 'literal_value', 'keyed_element'])) {
    while ((open.at(-1)?.end ?? Infinity) <= node.startIndex) open.pop();
    const around = open.at(-1)?.type;
    if (node.type === 'composite_literal') written.set(node.endIndex, node);
    else if (node.type === 'keyed_element') byKey.set(node.startIndex, around);
    else if (written.has(node.endIndex)) open.push({ end: node.endIndex, type: typeOf(written.get(node.endIndex)) });
    else {
      const outer = types.underlying(around);
      const part = outer?.kind === 'collection' ? outer[byKey.has(node.startIndex) ? 'key' : 'element'] : undefined;
      open.push({ end: node.endIndex, type: outer === FOREIGN ? outer : part });
    }
  }
  return byKey;
}
