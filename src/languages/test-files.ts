import { memoize, once, unique } from '../base/collections.ts';
import { patternMatcher } from '../base/globs/glob.ts';
import { dirOf, isWithin, nameOf, stemOf } from '../base/paths.ts';
import type { Repo } from '../repo/repo.ts';
import type { Language } from './language.ts';
import { LANGUAGES, languageOf } from './registry.ts';

const HINTS = LANGUAGES.flatMap(({ tests }) => tests.hint?.source ?? []);
/** Most paths fail this, which is far cheaper than asking their language. */
const MAY_BE_TEST = new RegExp(unique(['[tT]est|[sS]pec', ...HINTS]).join('|'));
const IN_TEST_DIR = /(?:^|\/)(?:__tests__|tests?|specs?)\//;
const INDEX_NAMES = LANGUAGES.flatMap(({ indexName }) => indexName ?? []);
const SUPPORT =
  /(?:^|\/)(?:__tests__|tests?|specs?)\/(?:.*\/)?_*(?:fixtures?|mocks?|helpers?|support|setup\w*|common|snapshots|(?:test-?)?utils?(?=\.)|[\w-]+\.config)_*[/.]/i;
/** Directories that a mirrored layout has on one side only. */
const LAYOUT_DIRS =
  /\/(?:__tests__|tests?|specs?|unit|integration|e2e|src|source|lib|app|main|java|kotlin|scala)(?=\/|$)/g;

/** Picks the first of some sources that a test imports. */
type Chooser = (sources: string[]) => string | undefined;

export interface TestFiles {
  /** What it goes by, besides the tree. */
  settings: unknown;
  all(): string[];
  isTest(path: string): boolean;
  /** Whether a test could be named after one of these files. */
  namedLike(files: Iterable<string>): (test: string) => boolean;
  /** The source that a test is named after. `imported` settles a name that its place does not. */
  namesake(test: string, imported: Chooser): string | undefined;
}

function testStem(path: string): string | undefined {
  const name = nameOf(path);
  for (const pattern of languageOf(path)?.tests.names ?? []) {
    const stem = pattern.exec(name)?.[1];
    if (stem) return stem;
  }
  return undefined;
}

const family = (path: string): Language | string => languageOf(path) ?? path.slice(path.lastIndexOf('.') + 1);
const isIndex = (path: string): boolean => INDEX_NAMES.includes(stemOf(path));
const layoutFree = (dir: string): string => `/${dir}`.replace(LAYOUT_DIRS, '').slice(1);

/** The directory above a test's `tests` directory. */
const projectOf = (test: string): string | undefined =>
  /^(.*?)\/?(?<![^/])(?:src\/)?(?:__tests__|tests?|specs?)\//.exec(test)?.[1];

/** `a.integration.test.ts` is named after `a.integration.ts`, or else after `a.ts`. */
function namesOf(test: string): string[] {
  const stem = testStem(test) ?? stemOf(test);
  // `cart/tests.py` and `cart/mod.rs` have only their folder's name to go by.
  if (stem === stemOf(test) && (/^tests?$/.test(stem) || isIndex(test))) return [nameOf(dirOf(test))];
  if (!stem.includes('.')) return [stem];
  const parts = stem.split('.');
  return parts.map((_, n) => parts.slice(0, parts.length - n).join('.'));
}

/** `planned` are the files that agents are about to create. */
export function findTestFiles(repo: Repo, planned: string[], extraPatterns: string[]): TestFiles {
  const configured = patternMatcher(extraPatterns);
  // `test/utils.js` is as often the test of `lib/utils.js` as a helper.
  const startsCases = repo.notes.ofFile('cases', (path) => {
    const text = repo.read(path);
    return text === undefined ? undefined : !!languageOf(path)?.tests.caseStart?.test(text);
  });
  const isSupportDir = memoize((dir: string) => SUPPORT.test(`${dir}/a.b`));
  const isSupport = (path: string): boolean =>
    isSupportDir(dirOf(path)) || (SUPPORT.test(`test/${nameOf(path)}`) && !startsCases(path));
  const isTest = (path: string): boolean =>
    (MAY_BE_TEST.test(path) &&
      (!!testStem(path) ||
        (IN_TEST_DIR.test(path) && !!languageOf(path)?.tests.byDirectory?.test(path) && !isSupport(path)))) ||
    (extraPatterns.length > 0 && configured(path));
  // A directory's index file goes by the directory's name too.
  const sourceNames = (path: string): string[] =>
    isIndex(path) ? [stemOf(path), nameOf(dirOf(path))] : [stemOf(path)];
  const byStem = once(() =>
    Map.groupBy([...repo.files, ...planned], (path) => path.slice(path.lastIndexOf('/') + 1, path.lastIndexOf('.'))),
  );
  const indexes = once(() =>
    Map.groupBy(
      INDEX_NAMES.flatMap((stem) => byStem().get(stem) ?? []),
      (path) => nameOf(dirOf(path)),
    ),
  );

  function namesakeCalled(name: string, test: string, imported: Chooser): string | undefined {
    const candidates = [...(byStem().get(name) ?? []), ...(indexes().get(name) ?? [])].filter(
      (path) => family(path) === family(test) && !isTest(path),
    );
    const homeOf = (path: string): string => (stemOf(path) === name ? dirOf(path) : dirOf(dirOf(path)));
    const beside = candidates.find((path) => homeOf(path) === dirOf(test) || dirOf(path) === dirOf(test));
    if (beside || languageOf(test)?.tests.besideSource) return beside;
    const mirrored = candidates.filter((path) => layoutFree(homeOf(path)) === layoutFree(dirOf(test)));
    if (mirrored.length) return (mirrored.length > 1 ? imported(mirrored) : undefined) ?? mirrored[0];
    const used = candidates.length ? imported(candidates) : undefined;
    if (used) return used;

    const project = projectOf(test);
    const inProject =
      project === undefined || /^(?:index|main)$/.test(name)
        ? []
        : candidates.filter((path) => isWithin(project, path) && !SUPPORT.test(path));
    const tail = layoutFree(
      dirOf(test)
        .slice(project?.length ?? 0)
        .replace(/^\//, ''),
    );
    const likely =
      inProject.length > 1 && tail ? inProject.filter((path) => `/${homeOf(path)}`.endsWith(`/${tail}`)) : inProject;
    return likely.length === 1 ? likely[0] : undefined;
  }

  return {
    settings: [planned, extraPatterns],
    all: once(() => repo.files.filter(isTest)),
    isTest,
    namedLike(files) {
      const byName = Map.groupBy(
        [...files].flatMap((file) => sourceNames(file).map((name) => ({ name, file }))),
        ({ name }) => name,
      );
      // A name that every package has, such as `index`, says nothing across packages.
      const near = (file: string, test: string): boolean =>
        isWithin(projectOf(test) ?? dirOf(test), file) || layoutFree(dirOf(file)).startsWith(layoutFree(dirOf(test)));
      return (test) => namesOf(test).some((name) => byName.get(name)?.some(({ file }) => near(file, test)));
    },
    namesake(test, imported) {
      for (const name of namesOf(test)) {
        const found = namesakeCalled(name, test, imported);
        if (found) return found;
      }
      return undefined;
    },
  };
}
