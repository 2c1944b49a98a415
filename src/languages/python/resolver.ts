// Finds the file of a module. `sys.path` is known only when a program runs, so this tries the likely ones in turn.

import { memoize, once, unique } from '../../base/collections.ts';
import { ancestors, child, dirOf, isWithin, nameOf } from '../../base/paths.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import { findProjects, joinPath, SOURCE_DIRS } from './projects.ts';
import { STANDARD_LIBRARY } from './standard-library.ts';

export interface Resolver {
  /** The module's file; empty for a namespace package, which has none. */
  find(module: string): string | undefined;
  /** The file that an agent is about to create for it. */
  findPlanned(module: string): string | undefined;
}

const RUN_BY_PYTEST = /^(?:test|conftest\.py$)|_tests?\.py$/;
/** A project below one of these is a sample, and nothing outside installs it. */
const SAMPLES = /^(?:.*\/)?(?:tests?|testing|testdata|fixtures?|examples?|samples?|docs?|templates?)(?=\/)/;
const PATH_CHANGE = /^[ \t]*sys\.path\.(?:insert|append)\((.*)/gm;

/** Returns the resolver for a file. Files that search the same directories share one. */
export function resolvers({ repo, planned, files }: Sources): (file: string, text: string) => Resolver {
  const known = new Set(files());
  const dirs = new Set<string>();
  for (const file of known) for (let dir = dirOf(file); dir && !dirs.has(dir); dir = dirOf(dir)) dirs.add(dir);
  const projects = once(() => findProjects(repo));
  const isPackage = (dir: string): boolean => known.has(child(dir, '__init__.py'));
  const filesFor = (path: string): string[] => [child(path, '__init__.py'), `${path}.py`];
  const fileAt = (path: string): string | undefined => filesFor(path).find((file) => known.has(file));
  const exists = (path: string): boolean => dirs.has(path) || known.has(`${path}.py`);

  /** The roots of all projects that hold a top-level name. */
  const rootsWith = memoize((top: string) =>
    unique([...projects().values()].flat()).filter((root) => exists(child(root, top))),
  );

  /** The directories that a text adds to `sys.path`, going by the strings on that line. */
  function addedBy(file: string, text: string): string[] {
    return [...(text.includes('sys.path') ? text.matchAll(PATH_CHANGE) : [])].flatMap(([, line = '']) => {
      const path = (line.match(/(?<=['"])[\w./-]+(?=['"])/g) ?? []).join('/');
      const candidates = path ? ancestors(file).map((dir) => joinPath(dir, path)) : [];
      return candidates.find((dir) => dirs.has(dir)) ?? [];
    });
  }
  const addedByConftest = memoize((dir: string) => {
    const file = child(dir, 'conftest.py');
    return known.has(file) ? addedBy(file, repo.read(file) ?? '') : [];
  });

  function create(home: string, runBy: string, added: string[]): Resolver {
    const above = ancestors(child(home, '_'));
    const outermost = above.findLastIndex((dir) => dir && isPackage(dir));
    // Python adds a script's directory, and pytest the first one above a test or a conftest that is no package.
    const nearby = unique([
      ...added,
      ...(runBy === 'pytest' ? above.flatMap(addedByConftest) : []),
      ...above.flatMap((dir, n) => projects().get(dir) ?? (!isPackage(dir) && (runBy || n > outermost) ? dir : [])),
      ...above.slice(outermost + 1).flatMap((dir) => (dirs.has(child(dir, 'src')) ? child(dir, 'src') : [])),
    ]);
    // Elsewhere, `json.py` is more likely part of a namespace package than meant to hide the real one.
    const hidesStandard = (root: string): boolean =>
      projects().has(root) || SOURCE_DIRS.includes(nameOf(root)) || (root === home && runBy === 'python');
    const distance = (path: string): number => above.findIndex((dir) => isWithin(dir, path));

    function placesOf(module: string): { near: string[]; far: string[] } {
      const dots = module.search(/[^.]|$/);
      const path = module.slice(dots).replaceAll('.', '/');
      if (dots) return { near: above.slice(dots - 1, dots).map((dir) => child(dir, path)), far: [] };
      const top = path.split('/', 1)[0] as string;
      const inRoots = (roots: string[]): string[] => roots.map((root) => child(root, path));
      if (STANDARD_LIBRARY.has(top))
        return { near: inRoots(nearby.filter((root) => hidesStandard(root) && fileAt(child(root, top)))), far: [] };
      // One that adds to the repository's own namespace package is no sample.
      const isShared = rootsWith(top).some((root) => !SAMPLES.test(root) && !fileAt(child(root, top)));
      const installed = (root: string): boolean =>
        isWithin(SAMPLES.exec(root)?.[0] ?? '', home) || (isShared && !fileAt(child(root, top)));
      return { near: inRoots(nearby), far: inRoots(rootsWith(top).filter(installed)) };
    }

    function find(module: string): string | undefined {
      const { near, far } = placesOf(module);
      const own = near.values().map(fileAt).find(Boolean);
      if (own) return own;
      // Where several other projects have it, only a single nearest one can be meant.
      const [first, second] = far.flatMap((path) => fileAt(path) ?? []).sort((a, b) => distance(a) - distance(b));
      if (first && (!second || distance(first) < distance(second))) return first;
      return [...near, ...far].some((path) => !path || dirs.has(path)) ? '' : undefined;
    }

    function findPlanned(module: string): string | undefined {
      const { near, far } = placesOf(module);
      // A pattern such as `src/**` holds a file for every library that is installed, so it counts only within a package.
      const isMeant = (path: string): boolean =>
        module.startsWith('.') ||
        (module.includes('.') && dirs.has(dirOf(path))) ||
        !planned(`${path.slice(0, -module.length)}${module.includes('.') ? '_/_' : '_'}.py`);
      const plannedAt = (path: string): string | undefined => filesFor(path).findLast(planned);
      const place = [...near, ...far].find((path) => plannedAt(path) && isMeant(path));
      return place && plannedAt(place);
    }
    return { find: memoize(find), findPlanned: memoize(findPlanned) };
  }

  const shared = new Map<string, Resolver>();
  return (file, text) => {
    const isScript = nameOf(file) === '__main__.py' || text.startsWith('#!') || text.includes('__main__');
    const runBy = RUN_BY_PYTEST.test(nameOf(file)) ? 'pytest' : isScript ? 'python' : '';
    const added = addedBy(file, text);
    return shared.getOrInsertComputed(`${dirOf(file)}\0${runBy}\0${added}`, () => create(dirOf(file), runBy, added));
  };
}
