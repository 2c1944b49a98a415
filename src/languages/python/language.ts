import type { Language } from '../language.ts';
import { PREFIXED, SUFFIXED } from '../test-names.ts';
import { onTreeSitter } from '../tree-sitter/reader.ts';

export const python: Language = {
  name: 'Python',
  ...onTreeSitter('python', 'py', () => import('./reader.ts')),
  // Django's runner collects `test*.py`, and its apps have a `tests.py`.
  tests: { names: [PREFIXED, SUFFIXED, /^(tests(?:_.+)?)\.py$/] },
  indexName: '__init__',
  barrelLines: { forwarding: /^from \S+ import/gm, declaring: /^(?:async )?(?:def|class) /gm },
};
