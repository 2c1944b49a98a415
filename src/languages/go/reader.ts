import type { Reader } from '../tree-sitter/reader.ts';

export const reader: Reader = {
  open: (s) => ({
    linksTo: () => () => [],
    defines: (f) => s.parse(s.read(f), (r) => r.descendantsOfType('identifier').map((n) => n.text)),
    usesMember: () => false,
  }),
  cases: () => [],
};
