// Which tests have to do with some claimed files. This is most of the work of a check, so its answer is noted.

import { anyHolds, indexClaims, type PathSet } from '../base/globs/glob.ts';
import { dirOf, nameOf, stemOf } from '../base/paths.ts';
import { placeIn, type Source } from '../base/source.ts';
import { isManifestName } from '../formats/native/format.ts';
import { openImports } from '../languages/imports.ts';
import type { UnreadFile } from '../languages/language.ts';
import { importerOf, isBarrel } from '../languages/registry.ts';
import type { TestFiles } from '../languages/test-files.ts';
import type { Repo } from '../repo/repo.ts';

/** All that the answer depends on, besides the tree. */
export interface Question {
  /** The claimed files, and the patterns in which more may appear. */
  sources: string[];
  patterns: PathSet[];
  /** Where agents may create files. */
  planned: PathSet[];
  /** Some pattern has no file yet, so its files could be in any language. */
  isOpenEnded: boolean;
}

type Span = [start: number, end: number];

export interface TestTie {
  path: string;
  /** The claimed files that it imports, other than for types. */
  links: { target: string; span: Span }[];
  /** The source that it is named after, claimed or not. */
  namesake?: string;
}

interface Answer {
  ties: TestTie[];
  unread: { file: string; reason: string; span: Span }[];
}

export const sourceAt = (file: string, repo: Repo): Source => ({ file, text: repo.read(file) ?? '' });

/** A test that is named after a barrel is the test of the file that has its folder's name, or of its only other file. */
function behindBarrel(named: string, links: TestTie['links'], repo: Repo): string | undefined {
  const dir = dirOf(named);
  const beside = repo.children(dir).filter((name) => name !== nameOf(named) && !/test|spec/.test(name));
  const main = links.find(
    ({ target }) => dirOf(target) === dir && (stemOf(target) === nameOf(dir) || beside.length === 1),
  );
  return main && isBarrel(named, repo.read(named) ?? '') ? main.target : undefined;
}

async function survey(question: Question, testFiles: TestFiles, repo: Repo): Promise<Answer> {
  const { sources, patterns, planned, isOpenEnded } = question;
  const claimed = new Set(sources);
  const isClaimed = (file: string): boolean =>
    claimed.has(file) || (patterns.length > 0 && !repo.kind(file) && anyHolds(patterns, file));
  const targets = isOpenEnded ? [...sources, ...testFiles.all()] : sources;
  const imports = await openImports(repo, targets, indexClaims(planned).holds);
  const [linksFrom, isNamedAlike] = [imports.linksTo(isClaimed), testFiles.namedLike(sources)];
  const ties = testFiles.all().flatMap((path): TestTie[] => {
    const all = linksFrom(path);
    const links = all.flatMap(({ target, at, typeOnly }) =>
      typeOnly ? [] : { target, span: [at.start, at.end] as Span },
    );
    // A test that imports no claimed file can be tied to one only by its name and place.
    const mayBeTied = (): boolean =>
      isNamedAlike(path) && (all.length > 0 || isClaimed(testFiles.namesake(path, () => undefined) ?? ''));
    if (!links.length && !mayBeTied()) return [];
    const isLinked = (source: string): boolean => all.some(({ target }) => target === source);
    const named = testFiles.namesake(path, (among) =>
      among.length === 1 && among.every(isLinked)
        ? among[0]
        : (imports.importedAmong(path, among) ?? among.find(isLinked)),
    );
    const namesake = named && !isClaimed(named) ? (behindBarrel(named, links, repo) ?? named) : named;
    return links.length || (namesake && isClaimed(namesake)) ? [{ path, links, namesake }] : [];
  });
  return { ties, unread: imports.unread().map(({ file, reason, at }) => ({ file, reason, span: [at.start, at.end] })) };
}

/** The tests that import claimed files or are named after one, and the files that could not be read on the way. */
export async function findTestTies(
  question: Question,
  testFiles: TestFiles,
  repo: Repo,
): Promise<{ ties: TestTie[]; unread: UnreadFile[] }> {
  if (!question.isOpenEnded && !question.sources.some(importerOf)) return { ties: [], unread: [] };
  const { ties, unread } = await repo.notes.ofTree(
    [question, testFiles.settings],
    () => survey(question, testFiles, repo),
    isManifestName,
  );
  return {
    ties,
    unread: unread.map(({ file, reason, span }) => ({ file, reason, at: placeIn(sourceAt(file, repo), ...span) })),
  };
}
