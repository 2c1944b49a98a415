import type { Place } from '../base/source.ts';
import type { Repo } from '../repo/repo.ts';
/** An import that leads to a file, directly or by name through barrels. */
export interface Link {
  target: string;
  /** The target's own names for what is imported. */
  names: string[];
  at: Place;
  typeOnly: boolean;
  /** Some import in the file spells the target itself, though perhaps not the one at `at`. */
  direct?: boolean;
}

export interface UnreadFile {
  file: string;
  reason: string;
  at: Place;
}

export interface TestCase {
  title: string;
  /** Without its spacing. */
  body: string;
}

/** Who uses what, in the files of one language. It reads only the files that it is asked about. */
export interface Imports {
  /** Returns, for a file, its imports that lead to one of the targets. */
  linksTo(isTarget: (file: string) => boolean): (file: string) => Link[];
  /** The first of some files that a file may import. It may name one that it does not, and never misses one. */
  importedAmong(file: string, targets: string[]): string | undefined;
  /** The names that a file declares for others to use. A member is `Type.member`. */
  defines(file: string): string[];
  /** The files that refer to a name that a file exports; undefined if it has no such export. */
  referencesTo(file: string, name: string): Promise<string[] | undefined>;
  /** Returns, for a file, a place where it uses a name that `file` declares. */
  usesOf(file: string, name: string): (user: string) => Place | undefined;
  /** The files so far that could matter and could not be read. */
  unread(): UnreadFile[];
}

/** How a language's tests are told by their paths. */
export interface TestLayout {
  /** The names of test files; the group is the name of the source. */
  names: RegExp[];
  /** Every path of a test matches this or holds the word `test` or `spec`. */
  hint?: RegExp;
  /** Files that are tests by lying in a directory such as `tests/`, unless they are helpers. */
  byDirectory?: RegExp;
  /** The start of a case, which shows that a file with a helper's name is a test after all. */
  caseStart?: RegExp;
  /** A test lies in the directory of its source, and nowhere else. */
  besideSource?: boolean;
  /** The files that go with a test, if they exist. */
  companions?(test: string): string[];
}

/** All that the rest of the code knows of a programming language. Whatever is heavy loads when it is called. */
export interface Language {
  name: string;
  extensions: string[];
  tests: TestLayout;
  /** The name, without its extension, of a file that stands for its directory. */
  indexName?: string;
  /** An import names a folder, so a declaration may move between the files in one. */
  importsFolders?: boolean;
  /** Whether it can import a file that is in no language, such as data or a style sheet. */
  importsAsset?(path: string): boolean;
  /** Its sources hold tests too. */
  inlineTests?: boolean;
  /** Lines that pass on another file's exports, and lines that declare something. */
  barrelLines?: { forwarding: RegExp; declaring: RegExp };
  testCases?(path: string, text: string): Promise<TestCase[]>;
  /** `planned` tells the files that agents are about to create. Without this, tests are matched by name alone. */
  imports?(repo: Repo, planned: (path: string) => boolean): Promise<Imports>;
}
