import { memoize } from '../base/collections.ts';
import { requireCheckout } from './checkout.ts';
import { indexFiles } from './file-index.ts';
import { commitOf, git, records, tryGit } from './git.ts';
import { gitHistory } from './history.ts';
import { listTree, stagedIndex } from './listing.ts';
import { liveView } from './live-view.ts';
import { openNotes } from './notes/notes.ts';
import type { Repo } from './repo.ts';
import { search } from './search.ts';

/** Opens the repository that holds `cwd`: its working tree, or with `staged` its index. */
export async function openRepo(cwd: string = process.cwd(), { staged = false } = {}): Promise<Repo> {
  const checkout = requireCheckout(cwd);
  const [{ root }, since] = [checkout, Date.now()];
  const listing = await listTree(root, staged);
  const notes = openNotes(checkout, listing, since);
  const view = liveView(root);
  const unstaged = new Set(staged ? records(git(root, ['ls-files', '-z', '--modified'], stagedIndex())) : []);
  return {
    ...view,
    ...indexFiles(listing.files),
    links: listing.links.sort(),
    submodules: listing.submodules.sort(),
    read: (path) => (unstaged.has(path) ? readStaged(root, path) : view.read(path)),
    search: memoize((text: string) => search(text, { ...view, notes }, listing, staged)),
    history: gitHistory(root),
    notes,
  };
}

export function readStaged(root: string, path: string): string | undefined {
  const { status, stdout } = tryGit(root, ['cat-file', 'blob', `:0:${path}`], stagedIndex());
  return status === 0 ? stdout : undefined;
}

/** The files that the next commit adds or changes. */
export function stagedFiles(root: string): string[] {
  const args = commitOf(root, 'HEAD')
    ? ['diff-index', '--cached', '-z', '--name-only', '--diff-filter=d', 'HEAD', '--']
    : ['ls-files', '-z'];
  return records(git(root, args, stagedIndex()));
}
