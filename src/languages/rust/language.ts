import type { Language } from '../language.ts';
import { SUFFIXED } from '../test-names.ts';
import { onTreeSitter } from '../tree-sitter/reader.ts';

export const rust: Language = {
  name: 'Rust',
  ...onTreeSitter('rust', 'rs', () => import('./reader.ts')),
  // `cart/tests.rs` is the module of tests for `cart.rs` or `cart/mod.rs`.
  tests: { names: [SUFFIXED, /^(tests)\.rs$/], byDirectory: /\.rs$/ },
  indexName: 'mod',
  inlineTests: true,
  barrelLines: { forwarding: /^pub (?:use|mod) /gm, declaring: /^(?:async )?(?:pub )?(?:const|fn|struct|impl) /gm },
};
