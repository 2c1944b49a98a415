import type { Language } from '../language.ts';
import { onTreeSitter } from '../tree-sitter/reader.ts';

export const java: Language = {
  name: 'Java',
  ...onTreeSitter('java', 'java', () => import('./reader.ts')),
  // The names that Maven's Surefire and Failsafe run. A `Spec` in Java is an ordinary class, such as `KeySpec`.
  tests: {
    names: [/^(.+?)(?:Tests?|TestCase|(?<![A-Z])IT(?:Case)?)\.java$/, /^Test([A-Z].*)\.java$/],
    hint: /IT(?:Case)?\./,
  },
};
