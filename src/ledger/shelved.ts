// Work that has left the tree, and that git still has.

import { memoize, once, unique } from '../base/collections.ts';
import { readCommitted, records, stashesSince, tryGit } from '../repo/git.ts';
import type { Chronicle } from './history.ts';
import type { Loss } from './losses.ts';
import { sameText } from './states.ts';

/** Returns whether a stash that was made since the ledger began holds a file as it was before a loss. */
export function stashesOf({ ledger, origin }: Chronicle): (loss: Loss) => boolean {
  // Untracked files are in the third parent.
  const stashes = once(() => stashesSince(ledger.root, origin.at).flatMap(({ commit }) => [commit, `${commit}^3`]));
  const copies = memoize((path: string) =>
    readCommitted(
      ledger.root,
      stashes().map((commit) => ({ commit, path })),
    ),
  );
  return ({ path, before }) => copies(path).some((copy) => copy && sameText(copy, before.content()));
}

/** Returns the branch that holds a file as it was before a loss, if that branch was checked out and is no longer. */
export function branchesOf({ ledger, origin, entries }: Chronicle): (loss: Loss) => string | undefined {
  const left = once(() => {
    const heads = unique(entries.flatMap((entry) => (entry.type === 'head' ? entry.commit : [])));
    const options = ['--format=%(objectname) %(refname:lstrip=2)', '--no-merged=HEAD', 'refs/heads'];
    const tips = tryGit(ledger.root, ['for-each-ref', ...options]).stdout;
    // A person may have been there and back between two looks.
    const visited =
      tips &&
      tryGit(ledger.root, ['log', '-g', `--since=@${Math.floor(origin.at / 1000)}`, '--format=%H', 'HEAD', '--'])
        .stdout;
    return [...tips.matchAll(/^(\w+) (.+)$/gm)].filter(
      ([, commit = '']) => heads.includes(commit) || visited.includes(commit),
    );
  });
  const copies = memoize((path: string) =>
    readCommitted(
      ledger.root,
      left().map(([, commit]) => ({ commit, path })),
    ),
  );
  return ({ path, before }) => left().find((_, n) => sameText(copies(path)[n] ?? null, before.content()))?.[2];
}

/** Returns whether a commit that was made since the ledger began, on any branch, changes a file. */
export function committedSince({ ledger, origin }: Chronicle): (path: string) => boolean {
  const options = [
    '--branches',
    'HEAD',
    `--since=@${Math.floor(origin.at / 1000)}`,
    '--name-only',
    '--no-renames',
    '-z',
    '--format=',
  ];
  const start = origin.heads[''] ? [`^${origin.heads['']}`] : [];
  const paths = once(() => new Set(records(tryGit(ledger.root, ['log', ...options, ...start, '--']).stdout)));
  return (path) => paths().has(path);
}
