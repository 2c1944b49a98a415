import type { Language } from '../language.ts';
import { SUFFIXED } from '../test-names.ts';
import { onTreeSitter } from '../tree-sitter/reader.ts';

export const go: Language = {
  name: 'Go',
  ...onTreeSitter('go', 'go', () => import('./reader.ts')),
  tests: { names: [SUFFIXED], besideSource: true },
};
