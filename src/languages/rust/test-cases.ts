import type { Node } from '../tree-sitter/grammar.ts';
import type { Reader } from '../tree-sitter/reader.ts';

/** `test`, `tokio::test`, `rstest`, `test_case(…)`, `wasm_bindgen_test`, `cargo_test` and the like. */
const TEST_ATTRIBUTE = /^#\s*\[\s*(?:\w*::)*(?:(?:\w+_|rs|prop)?test|test_(?:case|matrix)|quickcheck)\s*[\](]/;
const CONDITIONAL = /^#\s*\[\s*cfg_attr\b.*,\s*(?:\w*::)*(?:\w+_)?test\s*\)\s*\]$/s;
const HOLDERS = new Set([
  'mod_item',
  'declaration_list',
  'expression_statement',
  'macro_invocation',
  'token_tree',
  'ERROR',
]);

/** The function that an attribute stands before. In a macro's arguments, as in `proptest!`, it is loose tokens. */
function caseAfter(siblings: Node[], start: number): { name?: Node | null; body: Node | null; end: number } {
  let name: Node | undefined;
  for (let end = start; end < siblings.length; end++) {
    const node = siblings[end] as Node;
    if (node.type === 'function_item')
      return { name: node.childForFieldName('name'), body: node.childForFieldName('body'), end };
    if (node.type === 'fn') name ??= siblings[end + 1];
    if (node.type === 'token_tree' && node.firstChild?.type === '{') return { name, body: node, end };
    if (node.type.endsWith('_item') && node.type !== 'attribute_item') return { body: null, end };
  }
  return { body: null, end: siblings.length };
}

/** A case is titled as `cargo test` lists it within its file, less the customary `tests::`. */
export const cases: Reader['cases'] = (root) => {
  const found: (ReturnType<Reader['cases']>[number] & { offset: number })[] = [];
  const holders = [{ holder: root, prefix: '' }];
  for (const { holder, prefix } of holders) {
    const siblings = holder.children;
    for (let index = 0; index < siblings.length; index++) {
      const node = siblings[index] as Node;
      const { type } = node;
      const attribute = type === 'attribute_item' ? node.text : type === '#' ? `#${siblings[index + 1]?.text}` : '';
      if (TEST_ATTRIBUTE.test(attribute) || CONDITIONAL.test(attribute)) {
        const { name, body, end } = caseAfter(siblings, index);
        if (name) found.push({ title: prefix + name.text, body, offset: name.startIndex });
        index = end;
      } else if (HOLDERS.has(type)) {
        const module = type === 'mod_item' ? node.childForFieldName('name')?.text : undefined;
        holders.push({ holder: node, prefix: !module || /^tests?$/.test(module) ? prefix : `${prefix}${module}::` });
      }
    }
  }
  return found.sort((a, b) => a.offset - b.offset);
};
