import type { Repo } from '../../repo/repo.ts';
import type { Imports } from '../language.ts';
import { type Focus, focusOn } from './focus.ts';
import { type Modules, openModules } from './modules.ts';

export interface Graph extends Pick<Modules, 'resolve' | 'moduleOf' | 'mentions' | 'unread'> {
  focusOn(isTarget: (file: string) => boolean): Focus;
}

/** A lazy import graph: it reads the files that it is asked about, and parses those that can lead to a target. */
export function createGraph(repo: Repo, planned: (path: string) => boolean = () => false): Graph {
  const modules = openModules(repo, planned);
  return { ...modules, focusOn: (isTarget) => focusOn(modules, isTarget) };
}

export function scriptImports(repo: Repo, planned: (path: string) => boolean): Imports {
  const graph = createGraph(repo, planned);
  return {
    linksTo: (isTarget) => graph.focusOn(isTarget).linksFrom,
    importedAmong: (file, targets) => targets.find((target) => graph.mentions(file).includes(target)),
    defines: (file) => [...graph.moduleOf(file).exports].flatMap(([name, { specifier }]) => (specifier ? [] : name)),
    referencesTo: async (file, name) => (await import('./symbols.ts')).referencesTo(file, name, repo, graph),
    unread: graph.unread,
  };
}
