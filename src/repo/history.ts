import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { once } from '../base/collections.ts';
import { below, isWithin, nameOf } from '../base/paths.ts';
import { requireCheckout, statOf } from './checkout.ts';
import { changedFiles, commitOf, git, ignoredAmong, records } from './git.ts';
import type { RepoHistory } from './repo.ts';

/** Ignored files, with a wholly ignored directory as one entry that ends in a slash. */
const ignoredEntries = (root: string): string[] =>
  records(git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']));

/** The files that `.worktreeinclude` names and git ignores. */
export function worktreeIncludes(root: string): string[] {
  if (!statOf(`${root}/.worktreeinclude`)) return [];
  const named = git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-from=.worktreeinclude']);
  return ignoredAmong(root, records(named));
}

/** The directory of every worktree of the clone, the main one first. */
export const listWorktrees = (root: string): string[] =>
  [...git(root, ['worktree', 'list', '--porcelain']).matchAll(/^worktree (.+)$/gm)].map(([, dir]) => dir as string);

/** Where git looks for a hook, `core.hooksPath` included. */
export const hookPath = (root: string, hook: string): string =>
  resolve(root, git(root, ['rev-parse', '--git-path', `hooks/${hook}`]).trim());

/** The text of the pre-commit hook that git would run. It passes over one that is not executable. */
export function installedCommitHook(root: string): string {
  const hook = hookPath(root, 'pre-commit');
  const stat = statOf(hook);
  return stat?.isFile() && (Number(stat.mode) & 0o111 || process.platform === 'win32')
    ? readFileSync(hook, 'utf8')
    : '';
}

export function gitHistory(root: string): RepoHistory {
  return {
    uncommitted: once(() => changedFiles(root)),
    commitsMissingFrom(revision) {
      const commit = commitOf(root, revision);
      if (!commit) return undefined;
      return commitOf(root, 'HEAD') ? Number(git(root, ['rev-list', '--count', `${commit}..HEAD`])) : 0;
    },
    nestedWorktrees: () =>
      // Every check asks, and most clones have no linked worktree to ask git about.
      (statOf(`${requireCheckout(root).commonDir}/worktrees`) ? listWorktrees(root) : [])
        .filter((dir) => dir !== root && isWithin(root, dir) && statOf(dir))
        .map((dir) => below(root, dir)),
    envFilesLeftBehind() {
      const envFiles = ignoredEntries(root).filter((path) => /^\.(?:env(?:\..+|rc)?|dev\.vars)$/.test(nameOf(path)));
      const included = new Set(envFiles.length ? worktreeIncludes(root) : []);
      return envFiles.filter((path) => !included.has(path));
    },
    commitHook: once(() => installedCommitHook(root)),
  };
}
