import type { Place } from '../../base/source.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Imports } from '../language.ts';
import { spelledFrom } from '../symbol-names.ts';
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
  const defines = (file: string): string[] =>
    [...graph.moduleOf(file).exports].flatMap(([name, { specifier }]) => (specifier ? [] : name));

  /** Without the compiler, a member is used where a file that imports its type selects that name. */
  function usesOf(file: string, name: string): (user: string) => Place | undefined {
    const [exported = '', member] = name.split('.');
    if (!defines(file).includes(exported)) return () => undefined;
    const { linksFrom } = graph.focusOn((one) => one === file);
    return (user) => {
      const at = linksFrom(user).find(({ names }) => names.includes(exported))?.at;
      if (!at || !member) return at;
      const offset = at.source.text.search(new RegExp(String.raw`\.${RegExp.escape(member)}(?![\w$])`));
      return offset < 0 ? undefined : spelledFrom(at.source, member, offset);
    };
  }
  return {
    linksTo: (isTarget) => graph.focusOn(isTarget).linksFrom,
    importedAmong: (file, targets) => targets.find((target) => graph.mentions(file).includes(target)),
    defines,
    usesOf,
    referencesTo: async (file, name) => (await import('./symbols.ts')).referencesTo(file, name, repo, graph),
    unread: graph.unread,
  };
}
