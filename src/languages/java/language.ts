import type { Language } from '../language.ts';
import { BY_CLASS } from '../test-names.ts';
import { onTreeSitter } from '../tree-sitter/reader.ts';

export const java: Language = {
  name: 'Java',
  ...onTreeSitter('java', 'java', () => import('./reader.ts')),
  tests: { ...BY_CLASS, names: [...BY_CLASS.names, /^Test([A-Z].*)\.java$/] },
};
