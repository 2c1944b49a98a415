import type { Place, Text } from '../source.ts';

/** What Markdown, YAML and JSON all parse to. Every scalar is text, spelt as its author spelt it. */
export type Node = TextNode | ListNode | MapNode;

interface Written {
  at: Place;
  /** Between brackets, as in JSON. */
  flow?: boolean;
  /** An anchor or alias: an edit here would change another place too. */
  shared?: boolean;
}

export interface TextNode extends Written {
  kind: 'text';
  value: string;
}

export interface ListNode extends Written {
  kind: 'list';
  items: Node[];
}

export interface Entry {
  key: Text;
  /** Undefined for a key with no value. */
  value: Node | undefined;
  /** Brought in by a YAML merge key. */
  inherited?: boolean;
}

export interface MapNode extends Written {
  kind: 'map';
  entries: Entry[];
}

export const textNode = (value: string, at: Place): TextNode => ({ kind: 'text', value, at });

export const entryOf = (node: Node | undefined, key: string): Entry | undefined =>
  node?.kind === 'map' ? node.entries.find((entry) => entry.key.value === key) : undefined;

export const get = (node: Node | undefined, key: string): Node | undefined => entryOf(node, key)?.value;

/** A list key also takes a single value. */
export const itemsOf = (node: Node | undefined): Node[] => (node?.kind === 'list' ? node.items : node ? [node] : []);

export const textOf = (node: Node | undefined): Text | undefined =>
  node?.kind === 'text' ? { value: node.value, at: node.at } : undefined;

export const textsOf = (node: Node | undefined): Text[] => itemsOf(node).flatMap((item) => textOf(item) ?? []);

/** The plain value that a schema judges. Only the `numeric` keys hold numbers. */
export function toPlain(node: Node, numeric: readonly string[], key = ''): unknown {
  if (node.kind === 'list') return node.items.map((item) => toPlain(item, numeric));
  if (node.kind === 'map') {
    return Object.fromEntries(
      node.entries.flatMap(({ key: { value: name }, value }) => (value ? [[name, toPlain(value, numeric, name)]] : [])),
    );
  }
  return numeric.includes(key) && /^-?\d+(?:\.\d+)?$/.test(node.value) ? Number(node.value) : node.value;
}
