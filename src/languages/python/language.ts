import type { Language } from '../language.ts';
import { PREFIXED, SUFFIXED } from '../test-names.ts';
import { onTreeSitter } from '../tree-sitter/reader.ts';

export const python: Language = {
  name: 'Python',
  ...onTreeSitter('python', 'py', () => import('./reader.ts')),
  tests: { names: [PREFIXED, SUFFIXED] },
  indexName: '__init__',
  barrelLines: { forwarding: /^from \S+ import/gm, declaring: /^(?:async )?(?:def|class) /gm },
};
