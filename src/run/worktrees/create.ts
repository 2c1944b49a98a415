import { constants, copyFileSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { ToolError } from '../../base/errors.ts';
import { isWithin } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import type { ShellFailure } from '../../base/shell-failure.ts';
import { clip } from '../../base/words.ts';
import { findCheckout, isWorktreeOf, realPath, requireCheckout, statOf } from '../../repo/checkout.ts';
import { git, tryGit } from '../../repo/git.ts';
import { type Progress, runShell } from '../../repo/run-command.ts';

export interface NewWorktree {
  dir: string;
  commit: string;
  /** Without one, HEAD is detached. */
  branch?: string;
  /** Why it must not be pruned or removed. */
  lock?: string;
}

/** No upstream is set, as that writes the config that other worktrees are reading. */
export function addWorktree(root: string, { dir, commit, branch, lock }: NewWorktree): void {
  const options = [
    ...(lock ? ['--lock', '--reason', lock] : []),
    ...(branch ? ['--no-track', '-b', branch] : ['--detach']),
  ];
  git(root, ['worktree', 'add', '--quiet', ...options, dir, commit]);
}

/** Only for a worktree that nobody has been given: it may be half made, and holds nothing but our own doing. */
export function discardWorktree(root: string, dir: string): void {
  if (findCheckout(dir)?.root === dir && !isWorktreeOf(requireCheckout(root).commonDir, dir))
    throw new ToolError(`${dir} belongs to another clone. Move it out of the way.`);
  rmSync(dir, { recursive: true, force: true });
  tryGit(root, ['worktree', 'remove', '--force', '--force', dir]);
}

export function copyFiles(root: string, dir: string, paths: readonly string[]): void {
  for (const path of paths) {
    const [from, to] = [`${root}/${path}`, `${dir}/${path}`];
    const stat = lstatSync(from, { throwIfNoEntry: false });
    if (!stat || stat.isDirectory() || lstatSync(to, { throwIfNoEntry: false })) continue;
    mkdirSync(dirname(to), { recursive: true });
    if (stat.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
    else copyFileSync(from, to, constants.COPYFILE_FICLONE);
  }
}

export interface Setup {
  label: string;
  commands: readonly string[];
  log: string;
  env?: Record<string, string>;
}

/** Runs `setup` in a worktree, up to its first failure. */
export function runSetup(
  dir: string,
  { label, commands, log, env }: Setup,
  progress: Progress,
): ShellFailure | undefined {
  for (const [n, command] of commands.entries()) {
    progress(`${label}: setup ${n + 1}/${commands.length}: ${clip(command)}`);
    const failure = runShell(command, dir, log, env);
    if (failure) return failure;
  }
  for (const name of ['node_modules', '.venv', 'venv', 'vendor', 'target']) {
    const real = statOf(`${dir}/${name}`) && realPath(`${dir}/${name}`);
    if (!real || isWithin(dir, real)) continue;
    progress(
      `warning: ${label}: ${code(name)} is a link to ${real}. An install here changes it for everyone, and workspace packages resolve to the other tree’s source. Install in \`setup\` instead.`,
    );
  }
  return undefined;
}
