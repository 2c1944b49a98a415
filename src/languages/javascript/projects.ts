import { memoize } from '../../base/collections.ts';
import { child, dirOf } from '../../base/paths.ts';
import type { FileTest } from './probe.ts';
import { compiledBy } from './project-files.ts';
import type { Project } from './tsconfig.ts';

export interface Projects {
  /**
   * The projects whose options apply to a file's imports; the first is the one that the compiler would take.
   * Files that have the same ones get the same array.
   */
  of(file: string): Project[];
  /** The projects that may build the package in a directory. */
  building(dir: string): Project[];
}

const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'];

/** Unless one has such an option, it does not matter which project compiles a file. */
const steersImports = ({ paths, baseUrl, rootDirs, customConditions }: Project): boolean =>
  (paths ?? baseUrl ?? rootDirs ?? customConditions) !== undefined;

export function findProjects(load: (file: string) => Project, exists: FileTest): Projects {
  const filesOf = memoize(compiledBy);

  const nearest: (dir: string) => Project | undefined = memoize((dir) => {
    const file = CONFIG_NAMES.map((name) => child(dir, name)).find(exists);
    return file ? load(file) : above(dir);
  });
  const above = (dir: string): Project | undefined => (dir ? nearest(dirOf(dir)) : undefined);

  /** Test runners take aliases from an outer config when the nearest one has none. */
  const upToAliases: (project: Project | undefined) => Project[] = memoize((project) =>
    project ? [project, ...(project.paths ? [] : upToAliases(above(project.dir)))] : [],
  );

  const referencedBy = memoize((project: Project): Project[] => {
    const reached = new Set([project]);
    for (const { references } of reached) for (const file of references) reached.add(load(file));
    return [...reached].slice(1);
  });

  const seesReferences: (config: Project | undefined) => boolean = memoize(
    (config) =>
      !!config &&
      ((config.references.length > 0 && [config, ...referencedBy(config)].some(steersImports)) ||
        seesReferences(above(config.dir))),
  );

  /** As in an editor, the search goes outward until a config, or one that it refers to, compiles the file. */
  function referencedFor(file: string, config: Project | undefined): Project[] {
    if (!config || !seesReferences(config)) return [];
    const found = referencedBy(config).filter((project) => filesOf(project)(file));
    return found.length || filesOf(config)(file) ? found : referencedFor(file, above(config.dir));
  }

  const listOf = memoize((key: string): Project[] => key.split('\0').map(load));

  return {
    of(file) {
      const config = nearest(dirOf(file));
      const referenced = referencedFor(file, config);
      if (!config || !referenced.length) return upToAliases(config);
      const rest = referenced.some(({ paths }) => paths) ? [config] : upToAliases(config);
      return listOf([...referenced, ...rest].map((project) => project.file).join('\0'));
    },
    // A solution-style config leaves `outDir` to the configs beside it.
    building: memoize((dir) =>
      upToAliases(nearest(dir)).flatMap((config) => [
        config,
        ...config.references.filter((file) => dirOf(file) === config.dir).map(load),
      ]),
    ),
  };
}
