import type { Repo } from '../../repo/repo.ts';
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
