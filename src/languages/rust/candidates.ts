// Which files can lead to a target at all, before any is taken apart.

import { memoize, once } from '../../base/collections.ts';
import { child, dirOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import type { Modules } from './modules.ts';
import { type Package, reachOf } from './packages.ts';

const LEAVES_PACKAGE = /(?:\bpath\s*=|\binclude!\s*\()\s*r?#*"[^"]*\.\./;
const USE_OR_MOD = /\b(?:use|mod)\s[^;]*/g;

export function mayLeadTo(
  isTarget: (file: string) => boolean,
  sources: Sources,
  { packageOf }: Modules,
): (file: string) => boolean {
  const targeted = once(() => new Set(sources.files().filter(isTarget).map(packageOf)));
  const reachesTarget = memoize((owner: Package) => !reachOf(owner).isDisjointFrom(targeted()));
  const isPlannedTarget = memoize((stem: string) =>
    [`${stem}.rs`, `${stem}/mod.rs`].some((path) => sources.planned(path) && isTarget(path)),
  );

  /** Files that are yet to be created cannot be listed, so the words of `use` and `mod` lines are tried as paths. */
  function namesPlannedTarget(file: string, text: string): boolean {
    const words = new Set(text.match(USE_OR_MOD)?.flatMap((line) => line.match(/\b[a-z_]\w*/g) ?? []));
    const owner = packageOf(file);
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
