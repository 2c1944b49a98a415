// Languages that have no parser here. Their tests are known by name, and their test cases by how each starts.
import type { Language, TestLayout } from './language.ts';

/** The pattern's group is the name of a case. */
const casesStartingWith =
  (start: RegExp): Language['testCases'] =>
  async (_, text) =>
    [...text.matchAll(new RegExp(`^[ \\t]*(?:${start.source})`, 'gm'))].map((found, n, all) => ({
      title: found.slice(1).find(Boolean) as string,
      body: text.slice(found.index + found[0].length, all[n + 1]?.index).replace(/\s+/g, ''),
    }));

const PREFIXED = /^test_(.+)\.\w+$/;
const SUFFIXED = /^(.+)_(?:tests?|spec)\.\w+$/;
const CLASS_SUFFIXED = /^(.+?)(?:Tests?|IT|Spec)\.\w+$/;
const BY_CLASS: TestLayout = { names: [CLASS_SUFFIXED], hint: /IT\./ };

/** A function after an attribute such as `#[test]`, `@Test` or `[Fact]`. */
const ANNOTATED = casesStartingWith(
  /(?:#\[[\w:]*test\b[^\n]*\]|@\w*Test\b[^\n]*|\[(?:Fact|Theory|Test\w*)\b[^\n]*\])\s[^{]{0,300}?(\w+)\s*\([^\n]*$/,
);
const BLOCKS = casesStartingWith(/def (test\w+)|(?:it|test|specify) ['"](.+)['"][^\n]* do$/);

export const UNPARSED_LANGUAGES: Language[] = [
  {
    name: 'Python',
    extensions: ['py'],
    tests: { names: [PREFIXED, SUFFIXED] },
    indexName: '__init__',
    barrelLines: { forwarding: /^from \S+ import/gm, declaring: /^(?:async )?(?:def|class) /gm },
    testCases: casesStartingWith(/(?:async )?def (test\w+)/),
  },
  {
    name: 'Go',
    extensions: ['go'],
    tests: { names: [SUFFIXED], besideSource: true },
    testCases: casesStartingWith(/func (Test\w+)\(/),
  },
  {
    name: 'Rust',
    extensions: ['rs'],
    tests: { names: [SUFFIXED], byDirectory: /\.rs$/ },
    indexName: 'mod',
    inlineTests: true,
    barrelLines: { forwarding: /^pub (?:use|mod) /gm, declaring: /^(?:async )?(?:pub )?(?:const|fn|struct|impl) /gm },
    testCases: ANNOTATED,
  },
  {
    name: 'Java, Kotlin and Scala',
    extensions: ['java', 'kt', 'scala'],
    tests: { ...BY_CLASS, names: [CLASS_SUFFIXED, /^Test([A-Z].*)\.java$/] },
    testCases: ANNOTATED,
  },
  { name: 'C#', extensions: ['cs'], tests: BY_CLASS, testCases: ANNOTATED },
  { name: 'Swift', extensions: ['swift'], tests: BY_CLASS, testCases: ANNOTATED },
  { name: 'PHP', extensions: ['php'], tests: BY_CLASS },
  { name: 'Ruby', extensions: ['rb'], tests: { names: [PREFIXED, SUFFIXED] }, testCases: BLOCKS },
  { name: 'Elixir', extensions: ['ex', 'exs'], tests: { names: [/^(.+)_(?:tests?|spec)\.exs$/] }, testCases: BLOCKS },
  { name: 'Dart', extensions: ['dart'], tests: { names: [SUFFIXED] } },
  { name: 'C and C++', extensions: ['c', 'cc', 'cpp'], tests: { names: [PREFIXED, SUFFIXED] } },
];
