// Languages that have no parser here. Their tests are known by name, and their test cases by how each starts.
import type { Language } from './language.ts';
import { BY_CLASS, PREFIXED, SUFFIXED } from './test-names.ts';

/** The pattern's group is the name of a case. */
const casesStartingWith =
  (start: RegExp): Language['testCases'] =>
  async (_, text) =>
    [...text.matchAll(new RegExp(`^[ \\t]*(?:${start.source})`, 'gm'))].map((found, n, all) => ({
      title: found.slice(1).find(Boolean) as string,
      body: text.slice(found.index + found[0].length, all[n + 1]?.index).replace(/\s+/g, ''),
    }));

/** A function after an attribute such as `@Test` or `[Fact]`. */
const ANNOTATED = casesStartingWith(
  /(?:@\w*Test\b[^\n]*|\[(?:Fact|Theory|Test\w*)\b[^\n]*\])\s[^{]{0,300}?(\w+)\s*\([^\n]*$/,
);
const BLOCKS = casesStartingWith(/def (test\w+)|(?:it|test|specify) ['"](.+)['"][^\n]* do$/);

export const UNPARSED_LANGUAGES: Language[] = [
  { name: 'Kotlin', extensions: ['kt'], tests: BY_CLASS, testCases: ANNOTATED },
  { name: 'Scala', extensions: ['scala'], tests: BY_CLASS, testCases: ANNOTATED },
  { name: 'C#', extensions: ['cs'], tests: BY_CLASS, testCases: ANNOTATED },
  { name: 'Swift', extensions: ['swift'], tests: BY_CLASS, testCases: ANNOTATED },
  { name: 'PHP', extensions: ['php'], tests: BY_CLASS },
  { name: 'Ruby', extensions: ['rb'], tests: { names: [PREFIXED, SUFFIXED] }, testCases: BLOCKS },
  { name: 'Elixir', extensions: ['ex', 'exs'], tests: { names: [/^(.+)_(?:tests?|spec)\.exs$/] }, testCases: BLOCKS },
  { name: 'Dart', extensions: ['dart'], tests: { names: [SUFFIXED] } },
  { name: 'C and C++', extensions: ['c', 'cc', 'cpp', 'cxx', 'h', 'hpp'], tests: { names: [PREFIXED, SUFFIXED] } },
  { name: 'Objective-C', extensions: ['m', 'mm'], tests: BY_CLASS },
  { name: 'F#', extensions: ['fs'], tests: BY_CLASS },
  { name: 'Haskell', extensions: ['hs'], tests: BY_CLASS },
  { name: 'Groovy', extensions: ['groovy'], tests: BY_CLASS },
  { name: 'Clojure', extensions: ['clj', 'cljs', 'cljc'], tests: { names: [SUFFIXED] } },
  { name: 'Erlang', extensions: ['erl'], tests: { names: [SUFFIXED] } },
  { name: 'Lua', extensions: ['lua'], tests: { names: [PREFIXED, SUFFIXED] } },
  { name: 'OCaml', extensions: ['ml'], tests: { names: [PREFIXED, SUFFIXED] } },
  { name: 'Zig', extensions: ['zig'], tests: { names: [SUFFIXED] } },
];
