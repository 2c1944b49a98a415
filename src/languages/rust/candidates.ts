// Which files can lead to a target at all, before any is taken apart.

import { memoize, once } from '../../base/collections.ts';
import { child, dirOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import type { Modules } from './modules.ts';
import { type Package, reachOf } from './packages.ts';

const LEAVES_PACKAGE = /(?:\bpath\s*=|\binclude!\s*\()\s*r?#*"[^"]*\.\./;
const USE_OR_MOD = /\buse\s[\w\s:{},*]+|\bmod\s+\w+/g;

export function mayLeadTo(
  isTarget: (file: string) => boolean,
  sources: Sources,
  { packageOf }: Modules,
): (file: string) => boolean {
  const targeted = once(() => {
    const owners = new Set(sources.files().filter(isTarget).map(packageOf));
    // Elsewhere, a manifest that is not valid is most often a fixture.
    for (const { dir, isInvalid } of owners)
      if (isInvalid) sources.fault(child(dir, 'Cargo.toml'), 'it is not valid TOML');
    return owners;
  });
  const reachesTarget = memoize((owner: Package) => !reachOf(owner).isDisjointFrom(targeted()));
  const isPlannedTarget = memoize((stem: string) =>
    [`${stem}.rs`, `${stem}/mod.rs`].some((path) => isTarget(path) && sources.planned(path)),
  );

  /** Files that are yet to be created cannot be listed, so the words of `use` and `mod` lines are tried as paths. */
  function namesPlannedTarget(file: string, text: string): boolean {
    const owner = packageOf(file);
    const isForeign = (name = ''): boolean =>
      name === 'std' || (owner.dependencies().has(name) && !owner.dependencies().get(name));
    const lines = text.match(USE_OR_MOD)?.map((line) => line.match(/\b[a-z_]\w*/g)?.slice(1) ?? []);
    const words = new Set(lines?.filter(([first]) => !isForeign(first)).flat());
    const named = [...owner.dependencies()].flatMap(([name, one]) => (one && words.has(name) ? one : []));
    const libraries = [owner, ...named].map(({ library }) => dirOf(library));
    const dirs = new Set([dirOf(file), file.slice(0, -'.rs'.length), ...libraries]);
    for (const dir of dirs)
      for (const word of words) {
        const stem = child(dir, word);
        if (isPlannedTarget(stem)) return true;
        if (sources.repo.kind(stem) || sources.repo.kind(`${stem}.rs`)) dirs.add(stem);
      }
    return false;
  }

  return (file) => {
    if (reachesTarget(packageOf(file))) return true;
    const text = sources.repo.read(file) ?? '';
    return LEAVES_PACKAGE.test(text) || namesPlannedTarget(file, text);
  };
}
