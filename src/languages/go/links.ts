import { memoize, once } from '../../base/collections.ts';
import { dirOf } from '../../base/paths.ts';
import { placeIn } from '../../base/source.ts';
import type { Link } from '../language.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import type { Import } from './header.ts';
import { isExported, isUsable, lastPart } from './outline.ts';
import { canSee, type GoFile, goFile, inOnePackage, isGoFile, isImportable, type Packages } from './packages.ts';
import { followsDot, type Span } from './tokens.ts';
import type { Use, Uses } from './uses.ts';
import { qualifierOf, type Word, wordFinder } from './words.ts';

/** A name that a target declares. */
interface Offer {
  file: GoFile;
  name: string;
}

/** A word of a file, and the names of targets that it may stand for. */
interface Candidate extends Word {
  offers: Offer[];
}

/** `go test ./...` runs no test here, so a use is no cover. */
const NEVER_TESTED = /(?:^|\/)(?:testdata|vendor|[_.][^/]*)\//;

export function linksTo(
  sources: Sources,
  packages: Packages,
  uses: Uses,
  isTarget: (file: string) => boolean,
): (file: string) => Link[] {
  const targets = Map.groupBy(sources.files().filter(isTarget).filter(isGoFile), dirOf);
  const targetsIn = memoize((dir: string) =>
    (targets.get(dir) ?? []).map((path) => {
      const file = packages.fileAt(path);
      // Reports a target that cannot be read.
      if (!file.text) sources.read(path);
      return file;
    }),
  );
  const offersIn = memoize((dir: string) => {
    const offers = targetsIn(dir).flatMap((file) =>
      [...file.declared().keys()].filter(isUsable).map((name): Offer => ({ file, name })),
    );
    const byWord = Map.groupBy(offers, ({ name }) => lastPart(name));
    const all = once(() => wordFinder([...byWord.keys()]));
    return { byWord, all, exported: once(() => wordFinder([...byWord.keys()].filter(isExported))) };
  });
  const mayImportTarget = memoize((space: ReturnType<Packages['spaceOf']>) => targets.keys().some(space.mayHold));

  function candidatesIn(user: GoFile, dir: string, specs: Import[]): Candidate[] {
    const { byWord, all, exported } = offersIn(dir);
    const isDotted = specs.some(({ alias }) => alias === '.');
    return (dir === user.dir ? all : exported)()(user).flatMap((word) => {
      const isSelected = followsDot(user.code(), word.at);
      const offers = (byWord.get(word.text) as Offer[]).filter(({ file, name }) => {
        if (file.path === user.path || !canSee(user, file)) return false;
        const isMethod = name !== word.text;
        if (inOnePackage(user, file)) return isSelected === isMethod && !user.declared().has(name);
        if (!specs.length || !isImportable(file) || !isExported(word.text)) return false;
        if (!isSelected) return isDotted && !isMethod;
        return isMethod || specs.some(({ alias }) => qualifierOf(user.code(), word) === (alias ?? file.packageName));
      });
      return offers.length ? { ...word, offers } : [];
    });
  }

  function isMeant(user: GoFile, word: Word, use: Use, { file, name }: Offer): boolean {
    if (use.kind === 'bare') return name === word.text;
    if (use.kind === 'qualified') return name === word.text && packages.resolve(user, use.spec) === file.dir;
    const owner = name === word.text ? undefined : uses.types.memberOf(use.of(), word.text, user)?.owner;
    return !!owner && name === `${owner.name}.${word.text}` && inOnePackage(owner.file, file);
  }

  /** A blank import is there for the `init` functions, and breaks when its package has no file left. */
  const servesBlankImport = (file: GoFile): boolean =>
    !file.isTest &&
    (file.declared().has('init') ||
      packages.pathsIn(file.dir).every((path) => path === file.path || path.endsWith('_test.go')));

  return (path) => {
    const dir = dirOf(path);
    if (!isGoFile(path) || !(targets.has(dir) || mayImportTarget(packages.spaceOf(dir)))) return [];
    const user = goFile(path, sources.read(path));
    const source = { file: path, text: user.text };
    const links = new Map<string, Link>();
    const linkTo = ({ path: target }: GoFile, { start, end }: Span): Link =>
      links.getOrInsert(target, {
        target,
        names: [],
        at: placeIn(source, start, end),
        typeOnly: NEVER_TESTED.test(path),
      });

    const imported = Map.groupBy(user.imports, (spec) => packages.resolve(user, spec));
    const reached = [...new Set([dir, ...imported.keys()])].filter((one) => targets.has(one as string)) as string[];
    const candidates = reached.flatMap((one) => candidatesIn(user, one, imported.get(one) ?? []));
    // One use of each name is enough.
    const used = new Set<Offer>();
    uses.visit(
      user,
      candidates.sort((a, b) => a.at - b.at),
      ({ offers }) => offers.some((offer) => !used.has(offer)),
      (word, use) => {
        for (const offer of word.offers.filter((one) => !used.has(one) && isMeant(user, word, use, one))) {
          used.add(offer);
          linkTo(offer.file, { start: word.at, end: word.at + word.text.length }).names.push(offer.name);
        }
      },
    );
    for (const one of reached) {
      const blank = imported.get(one)?.find(({ alias }) => alias === '_');
      for (const file of blank ? targetsIn(one) : [])
        if (file.path !== path && canSee(user, file) && servesBlankImport(file)) linkTo(file, blank as Import);
    }
    return [...links.values()];
  };
}
