// Which files can lead to a target at all, before any is taken apart.

import { memoize, once, unique } from '../../base/collections.ts';
import { ancestors, child, dirOf, isWithin, nameOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import type { Modules } from './modules.ts';
import { type Package, reachOf } from './packages.ts';

type FileTest = (file: string) => boolean;

const LEAVES_PACKAGE = /(?:\bpath\s*=|\binclude!\s*\()\s*r?#*"(?=[^"]*\.\.)[^"]*\.rs"/;
const USE_OR_MOD = /\buse\s+((?:::)?(\w*)[\w\s:{},*]*)|\bmod\s+(\w+)\s*;/g;

/** Returns, for some targets, whether a file may lead to one. */
export function openCandidates(sources: Sources, { packageOf }: Modules): (isTarget: FileTest) => FileTest {
  const reach = memoize(reachOf);
  const entriesOf = memoize((dir: string) => new Set(sources.repo.children(dir)));
  const holdsModule = (stem: string): boolean =>
    [nameOf(stem), `${nameOf(stem)}.rs`].some((name) => entriesOf(dirOf(stem)).has(name));
  const plannedAs = memoize((stem: string) => [`${stem}.rs`, `${stem}/mod.rs`].filter(sources.planned));

  /** Files that are yet to be created cannot be listed, so the words of a line are tried as paths below a directory. */
  const plannedBelow = memoize((start: string) =>
    memoize((line: string): string[] => {
      const words = unique(line.match(/\b[a-z_]\w*/g) ?? []);
      const stems = words.map((word) => child(start, word));
      for (const stem of stems) if (holdsModule(stem)) stems.push(...words.map((word) => child(stem, word)));
      return stems.flatMap(plannedAs);
    }),
  );

  /** The directories where the path of a line may start. */
  function startsOf(file: string, first: string): string[] {
    const owner = packageOf(file);
    if (first === 'std' || owner.dependencies().has(first) || first === owner.name) {
      const library = (first === owner.name ? owner : owner.dependencies().get(first))?.library;
      return library ? [dirOf(library)] : [];
    }
    const above = ancestors(file).filter((dir) => isWithin(owner.dir, dir));
    return first === 'crate' ? above : [file.slice(0, -'.rs'.length), ...above];
  }

  /** What a file may use beyond the existing files of the packages that it reaches. */
  const beyond = memoize((file: string): string[] | 'anything' => {
    const text = sources.repo.read(file) ?? '';
    if (LEAVES_PACKAGE.test(text)) return 'anything';
    return [...text.matchAll(USE_OR_MOD)].flatMap(([, path, first = '', module = '']) =>
      startsOf(file, first).flatMap((dir) => plannedBelow(dir)(path ?? module)),
    );
  });

  return (isTarget) => {
    const targeted = once(() => new Set(sources.files().filter(isTarget).map(packageOf)));
    const reachesTarget = memoize((owner: Package): boolean => {
      const reached = reach(owner).intersection(targeted());
      // Elsewhere, a manifest that is not valid is most often a fixture.
      for (const { dir, isInvalid } of reached)
        if (isInvalid) sources.fault(child(dir, 'Cargo.toml'), 'it is not valid TOML');
      return reached.size > 0;
    });
    return (file) => {
      if (reachesTarget(packageOf(file))) return true;
      const more = beyond(file);
      return more === 'anything' || more.some(isTarget);
    };
  };
}
