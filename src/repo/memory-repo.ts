import { below, isWithin } from '../base/paths.ts';
import { indexFiles } from './file-index.ts';
import { NO_NOTES, type Repo } from './repo.ts';

const ROOT = '/repo';

/** A repository made of `{path: text}`, all of it committed and none of it ignored. */
export function memoryRepo(contents: Record<string, string>): Repo {
  const texts = new Map(Object.entries(contents));
  return {
    ...indexFiles(texts),
    root: ROOT,
    links: [],
    submodules: [],
    read: (path) => texts.get(path),
    real: (path) => (isWithin(ROOT, path) ? below(ROOT, path) : path),
    ignored: () => false,
    search: async (text) => [...texts].filter(([, content]) => content.includes(text)).map(([path]) => path),
    notes: NO_NOTES,
    history: {
      uncommitted: () => [],
      commitsMissingFrom: () => 0,
      nestedWorktrees: () => [],
      envFilesLeftBehind: () => [],
      commitHook: () => '',
    },
  };
}
