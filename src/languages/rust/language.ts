import type { Language } from '../language.ts';
import { SUFFIXED } from '../test-names.ts';
import { onTreeSitter } from '../tree-sitter/reader.ts';

export const rust: Language = {
  name: 'Rust',
  ...onTreeSitter('rust', 'rs', () => import('./reader.ts')),
  // `tests/case/src/main.rs` is the root of a package that a test builds.
  tests: { names: [SUFFIXED, /^(tests)\.rs$/], byDirectory: /(?<!\btests?\/.+\/src\/(?:lib|main))\.rs$/ },
  indexName: 'mod',
  inlineTests: true,
  barrelLines: { forwarding: /^pub (?:use|mod) /gm, declaring: /^(?:async )?(?:pub )?(?:const|fn|struct|impl) /gm },
};
