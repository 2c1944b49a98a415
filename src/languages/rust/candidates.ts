// Which files can lead to a target at all, before any is taken apart.

import { memoize, once } from '../../base/collections.ts';
import { child, dirOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import type { Modules } from './modules.ts';
import { type Package, reachOf } from './packages.ts';

type FileTest = (file: string) => boolean;

const LEAVES_PACKAGE = /(?:\bpath\s*=|\binclude!\s*\()\s*r?#*"[^"]*\.\./;
const USE_OR_MOD = /\buse\s[\w\s:{},*]+|\bmod\s+\w+/g;

/** Returns, for some targets, whether a file may lead to one. */
export function openCandidates(sources: Sources, { packageOf }: Modules): (isTarget: FileTest) => FileTest {
  const reach = memoize(reachOf);
  const entriesOf = memoize((dir: string) => new Set(sources.repo.children(dir)));
  const plannedAs = memoize((stem: string) => [`${stem}.rs`, `${stem}/mod.rs`].filter(sources.planned));

  /** Files that are yet to be created cannot be listed, so the words of `use` and `mod` lines are tried as paths. */
  function plannedNamedBy(file: string, text: string): string[] {
    const owner = packageOf(file);
    const isForeign = (name = ''): boolean =>
      name === 'std' || (owner.dependencies().has(name) && !owner.dependencies().get(name));
    const lines = text.match(USE_OR_MOD)?.map((line) => line.match(/\b[a-z_]\w*/g)?.slice(1) ?? []);
    const words = new Set(lines?.filter(([first]) => !isForeign(first)).flat());
    const named = [...words].flatMap((word) => owner.dependencies().get(word) ?? []);
    const libraries = [owner, ...named].map(({ library }) => dirOf(library));
    const dirs = new Set([dirOf(file), file.slice(0, -'.rs'.length), ...libraries]);
    const planned: string[] = [];
    for (const dir of dirs)
      for (const word of words) {
        if (entriesOf(dir).has(word) || entriesOf(dir).has(`${word}.rs`)) dirs.add(child(dir, word));
        planned.push(...plannedAs(child(dir, word)));
      }
    return planned;
  }

  /** What a file may use beyond the existing files of the packages that it reaches. */
  const beyond = memoize((file: string): string[] | 'anything' => {
    const text = sources.repo.read(file) ?? '';
    return LEAVES_PACKAGE.test(text) ? 'anything' : plannedNamedBy(file, text);
  });

  return (isTarget) => {
    const targeted = once(() => {
      const owners = new Set(sources.files().filter(isTarget).map(packageOf));
      // Elsewhere, a manifest that is not valid is most often a fixture.
      for (const { dir, isInvalid } of owners)
        if (isInvalid) sources.fault(child(dir, 'Cargo.toml'), 'it is not valid TOML');
      return owners;
    });
    const reachesTarget = memoize((owner: Package) => !reach(owner).isDisjointFrom(targeted()));
    return (file) => {
      if (reachesTarget(packageOf(file))) return true;
      const more = beyond(file);
      return more === 'anything' || more.some(isTarget);
    };
  };
}
