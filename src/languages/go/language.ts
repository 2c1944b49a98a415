import type { Language } from '../language.ts';
import { onTreeSitter } from '../tree-sitter/reader.ts';

export const go: Language = {
  name: 'Go',
  ...onTreeSitter('go', 'go', () => import('./reader.ts')),
  importsFolders: true,
  tests: { names: [/^(.+)_test\.go$/], besideSource: true },
};
