import { Language, type Node, Parser } from 'web-tree-sitter';
import { memoize, once } from '../../base/collections.ts';

export type { Node };

/** Parses a text, and lends its tree to `take`. The tree is freed afterwards, so no node may be kept. */
export type Parse = <Taken>(text: string, take: (root: Node) => Taken) => Taken;

const startRuntime = once(() => Parser.init());

/** The build copies the runtime's and each grammar's `.wasm` beside the bundles. */
export const loadGrammar = memoize(async (name: string): Promise<Parse> => {
  await startRuntime();
  const parser = new Parser().setLanguage(await Language.load(new URL(`tree-sitter-${name}.wasm`, import.meta.url)));
  return (text, take) => {
    // Only a parse that is cancelled gives no tree.
    const tree = parser.parse(text) as NonNullable<ReturnType<Parser['parse']>>;
    try {
      return take(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
});
