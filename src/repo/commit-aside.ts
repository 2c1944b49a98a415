// Makes a commit in a throwaway checkout. Commit hooks stash, reset and reformat the tree that they run in.

import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Blob, INDEX, inCommit, inIndex, type Stored, setInIndex, storedFiles } from './blobs.ts';
import { type Checkout, realPath, statOf } from './checkout.ts';
import { commitOf, git, records, tryGit } from './git.ts';
import { hasCommitHooks, lendToHooks } from './hook-needs.ts';
import { identify, isAlive } from './processes.ts';

export interface CommitRequest {
  /** The full name of the branch that gets the commit; undefined if HEAD is detached. */
  ref: string | undefined;
  parent: string | null;
  files: Map<string, Stored | undefined>;
  message: string;
}

/** `said` is what git and the hooks printed. A branch that has `moved` got another commit first. */
export type CommitReply =
  { commit: string } | { failure: 'refused' | 'moved'; said: string; fixes?: Map<string, Blob> };

/** A worktree's own settings may name the author, the signing key or the hooks. Its place and its extent are not ours. */
function copyWorktreeConfig(from: string, gitDir: string): void {
  if (!statOf(`${from}/config.worktree`)) return;
  const file = `${gitDir}/config.worktree`;
  copyFileSync(`${from}/config.worktree`, file);
  for (const key of ['core.worktree', 'core.bare', 'core.sparseCheckout', 'index.sparse'])
    tryGit(gitDir, ['config', '--file', file, '--unset-all', key]);
}

/** The files of the commit that a failing hook has rewritten and left unstaged. Taking a change back is no fix. */
function fixesIn(tree: string, { parent, files }: CommitRequest): Map<string, Blob> {
  const unstaged = records(tryGit(tree, ['diff', '--name-only', '-z', '--diff-filter=M']).stdout).filter((path) =>
    files.has(path),
  );
  const staged = inIndex(tree, unstaged);
  const paths = unstaged.filter((path) => staged.get(path)?.object === files.get(path)?.object);
  const input = paths.map((path) => `${path}\0`).join('');
  if (!input || tryGit(tree, ['update-index', '-z', '--stdin'], { input }).status) return new Map();
  const [before, after] = [inCommit(tree, parent, paths), inIndex(tree, paths)];
  return storedFiles(
    tree,
    INDEX,
    paths.filter((path) => before.get(path)?.object !== after.get(path)?.object),
  );
}

function commitIn(tree: string, gitDir: string, checkout: Checkout, request: CommitRequest): CommitReply {
  const { root, commonDir } = checkout;
  const { ref, parent, files, message } = request;
  // As gitrepository-layout(5) has a linked worktree. It is on no list, so a kill leaves nothing to prune.
  writeFileSync(`${tree}/.git`, `gitdir: ${gitDir}\n`);
  writeFileSync(`${gitDir}/commondir`, `${commonDir}\n`);
  writeFileSync(`${gitDir}/HEAD`, `${ref ? `ref: ${ref}` : parent}\n`);
  copyWorktreeConfig(checkout.gitDir, gitDir);
  git(tree, ['read-tree', parent ?? '--empty']);
  const complaint = setInIndex(tree, files);
  if (complaint) return { failure: 'refused', said: complaint };
  const hasHooks = hasCommitHooks(root);
  if (hasHooks) git(tree, ['checkout-index', '--all', '--index']);
  const options = hasHooks ? lendToHooks(root, tree, gitDir) : [];
  const tip = (): string | null => commitOf(tree, 'HEAD') ?? null;
  if (tip() !== parent) return { failure: 'moved', said: '' };
  const { status, stdout, stderr } = tryGit(tree, [...options, 'commit', '--quiet', '--file=-'], { input: message });
  const said = stripVTControlCharacters(stdout + stderr).trim();
  if (status !== 0 && tip() !== parent) return { failure: 'moved', said };
  if (status !== 0) return { failure: 'refused', said, fixes: hasHooks ? fixesIn(tree, request) : undefined };
  // Its own reflog has the commit, even if the branch has moved on.
  const commit = (tryGit(tree, ['rev-parse', '--verify', '--quiet', 'HEAD@{0}']).stdout.trim() || tip()) as string;
  const actual = commitOf(tree, `${commit}^`) ?? null;
  if (actual === parent || !actual || !ref) return { commit };
  // Another commit came in the instant before git began, and this one would undo it.
  git(tree, ['update-ref', ref, actual, commit]);
  return { failure: 'moved', said };
}

/** Removes what killed commands have left. Each git directory says whose it is, and where its tree lies. */
function sweep(store: string): void {
  for (const name of readdirSync(store).filter((one) => one.startsWith('commit-'))) {
    try {
      const { owner, tree } = JSON.parse(readFileSync(`${store}/${name}/owner.json`, 'utf8'));
      if (isAlive(owner) !== false) continue;
      if (/^lint-briefs-\w{6}$/.test(basename(tree))) rmSync(tree, { recursive: true, force: true });
      rmSync(`${store}/${name}`, { recursive: true, force: true });
    } catch {
      // It is being made or removed just now.
    }
  }
}

export function commitAside(checkout: Checkout, request: CommitRequest): CommitReply {
  // The git directory lies in the clone's, for settings that depend on where that is. Tools skip a tree below `.git`.
  const store = `${checkout.commonDir}/lint-briefs`;
  mkdirSync(store, { recursive: true });
  sweep(store);
  const [tree, gitDir] = [realPath(mkdtempSync(`${tmpdir()}/lint-briefs-`)), mkdtempSync(`${store}/commit-`)];
  try {
    writeFileSync(`${gitDir}/owner.json`, JSON.stringify({ owner: identify(process.pid), tree }));
    return commitIn(tree, gitDir, checkout, request);
  } finally {
    for (const dir of [tree, gitDir]) rmSync(dir, { recursive: true, force: true });
  }
}
