// Makes a commit in a throwaway checkout. Commit hooks stash, reset and reformat the tree that they run in.

import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Stored, setInIndex } from './blobs.ts';
import { type Checkout, realPath, statOf } from './checkout.ts';
import { commitOf, git, statusOf, tryGit } from './git.ts';
import { hookPath } from './history.ts';

export interface CommitRequest {
  /** The full name of the branch that gets the commit; undefined if HEAD is detached. */
  ref: string | undefined;
  parent: string | null;
  files: Map<string, Stored | undefined>;
  message: string;
}

/** `said` is what git and the hooks printed. A branch that has `moved` got another commit first. */
export type CommitReply = { commit: string } | { failure: 'refused' | 'moved'; said: string };

const HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];

function hasCommitHooks(root: string): boolean {
  const dir = dirname(hookPath(root, 'pre-commit'));
  const isConfigured = (): boolean => !!git(root, ['config', '--get-regexp', '^hook\\.'], { accept: [1] });
  return HOOKS.some((name) => statOf(`${dir}/${name}`)) || isConfigured();
}

/** Hooks need the installed packages. A folder is made anew, since to git a link is no folder, and so not ignored. */
function lendIgnored(root: string, tree: string): void {
  const link = (path: string): void => {
    if (statOf(`${tree}/${path}`)) return;
    mkdirSync(dirname(`${tree}/${path}`), { recursive: true });
    symlinkSync(`${root}/${path}`, `${tree}/${path}`, statOf(`${root}/${path}`)?.isDirectory() ? 'junction' : 'file');
  };
  for (const path of statusOf(root, '--ignore-submodules', '--ignored=matching').ignored) {
    if (!path.endsWith('/')) link(path);
    else for (const name of readdirSync(`${root}/${path}`)) link(path + name);
  }
}

function commitIn(tree: string, gitDir: string, { root, commonDir }: Checkout, request: CommitRequest): CommitReply {
  const { ref, parent, files, message } = request;
  // As gitrepository-layout(5) has a linked worktree. It is on no list, so a kill leaves nothing to prune.
  writeFileSync(`${tree}/.git`, `gitdir: ${gitDir}\n`);
  writeFileSync(`${gitDir}/commondir`, `${commonDir}\n`);
  writeFileSync(`${gitDir}/HEAD`, `${ref ? `ref: ${ref}` : parent}\n`);
  git(tree, ['read-tree', parent ?? '--empty']);
  const complaint = setInIndex(tree, files);
  if (complaint) return { failure: 'refused', said: complaint };
  if (hasCommitHooks(root)) {
    git(tree, ['checkout-index', '--all', '--index']);
    lendIgnored(root, tree);
  }
  const tip = (): string | null => commitOf(tree, 'HEAD') ?? null;
  if (tip() !== parent) return { failure: 'moved', said: '' };
  const { status, stdout, stderr } = tryGit(tree, ['commit', '--quiet', '--file=-'], { input: message });
  const said = stripVTControlCharacters(stdout + stderr).trim();
  if (status !== 0) return { failure: tip() === parent ? 'refused' : 'moved', said };
  // Its own reflog has the commit, even if the branch has moved on.
  const commit = (tryGit(tree, ['rev-parse', '--verify', '--quiet', 'HEAD@{0}']).stdout.trim() || tip()) as string;
  const actual = commitOf(tree, `${commit}^`) ?? null;
  if (actual === parent || !actual || !ref) return { commit };
  // Another commit came in the instant before git began, and this one would undo it.
  git(tree, ['update-ref', ref, actual, commit]);
  return { failure: 'moved', said };
}

export function commitAside(checkout: Checkout, request: CommitRequest): CommitReply {
  // The git directory lies in the clone's, for settings that depend on where that is. Tools skip a tree below `.git`.
  mkdirSync(`${checkout.commonDir}/lint-briefs`, { recursive: true });
  const dirs = [`${tmpdir()}/lint-briefs-`, `${checkout.commonDir}/lint-briefs/commit-`].map((at) => mkdtempSync(at));
  try {
    return commitIn(realPath(dirs[0] as string), dirs[1] as string, checkout, request);
  } finally {
    for (const dir of dirs) rmSync(dir, { recursive: true, force: true });
  }
}
