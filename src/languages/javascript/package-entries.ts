import { memoize } from '../../base/collections.ts';
import { child, dirOf, isWithin } from '../../base/paths.ts';
import type { Package, Packages } from '../../repo/packages.ts';
import { sourceOfBuilt } from './built-files.ts';
import { throughMap } from './package-maps.ts';
import { type FileTest, firstFound, probeFile } from './probe.ts';
import { joinPath } from './specifiers.ts';
import type { Project } from './tsconfig.ts';

export interface PackageEntries {
  /** The source that a path stands for: a file, a built file or a package's directory. A final `/` asks for a directory. */
  fileAt(path: string): string | undefined;
  /** The source that others get by the package's name and a subpath. */
  exported(owner: Package, subpath: string, customConditions: readonly string[]): string | undefined;
}

/** A path may be a package, whose entry is again a path, so the two are looked up together. */
export function findPackageEntries(
  packages: Packages,
  projectsIn: (dir: string) => Project[],
  exists: FileTest,
): PackageEntries {
  function sourceOf(path: string): string | undefined {
    const owner = packages.enclosing(dirOf(path));
    return owner && sourceOfBuilt(path, owner.dir, projectsIn(owner.dir), exists);
  }

  const fileAt = memoize((request: string): string | undefined => {
    const path = request.replace(/\/$/, '');
    const built = /(?:^|\/)dist\//.test(path) ? sourceOf(path) : undefined;
    return built ?? probeFile(path, exists, request.endsWith('/')) ?? entryAt(path) ?? sourceOf(path);
  });

  function entryAt(dir: string): string | undefined {
    const owner = exists(child(dir, 'package.json')) ? packages.enclosing(dir) : undefined;
    return owner && mainOf(owner);
  }

  function mainOf({ dir, json }: Package): string | undefined {
    const declared = [json.source, json.module, json.main, json.types].filter((path) => typeof path === 'string');
    const entries = declared.map((path) => joinPath(dir, path)).filter((path) => path !== dir && isWithin(dir, path));
    return firstFound(entries, fileAt) ?? firstFound([child(dir, 'src'), dir], (path) => probeFile(path, exists, true));
  }

  function exported(owner: Package, subpath: string, conditions: readonly string[]): string | undefined {
    const mapped = throughMap(owner, 'exports', subpath, conditions, (target) => fileAt(joinPath(owner.dir, target)));
    if (mapped || !subpath) return mapped ?? mainOf(owner);
    return fileAt(joinPath(owner.dir, subpath)) ?? fileAt(joinPath(child(owner.dir, 'src'), subpath));
  }

  const exportsUnder = memoize((conditions: readonly string[]) =>
    memoize((owner: Package) => memoize((subpath: string) => exported(owner, subpath, conditions))),
  );
  return { fileAt, exported: (owner, subpath, conditions) => exportsUnder(conditions)(owner)(subpath) };
}
