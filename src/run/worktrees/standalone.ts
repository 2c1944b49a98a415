import { ToolError } from '../../base/errors.ts';
import { worktreesDir } from '../../base/paths.ts';
import type { ShellFailure } from '../../base/shell-failure.ts';
import { findCheckout } from '../../repo/checkout.ts';
import { commitOf } from '../../repo/git.ts';
import { worktreeIncludes } from '../../repo/history.ts';
import type { Progress } from '../../repo/run-command.ts';
import { addWorktree, copyFiles, runSetup } from './create.ts';
import { placeFinder } from './names.ts';

/** A worktree from HEAD for a session that has no run. Asked for again, it is the same one, with `setup` run again. */
export function standaloneWorktree(
  root: string,
  name: string,
  setup: readonly string[],
  progress: Progress,
): { dir: string; failure?: ShellFailure } {
  if (!/^\w[\w.-]*$/.test(name) || /\.\.|\.(?:lock)?$/.test(name))
    throw new ToolError('a worktree’s name may hold letters, digits, `.`, `_` and `-`.');
  const commit = commitOf(root, 'HEAD');
  if (!commit) throw new ToolError('a worktree needs a commit to start from. Commit once first.');
  const dir = `${worktreesDir(root)}/${name}`;
  const existing = findCheckout(dir);
  if (existing?.root !== dir) addWorktree(root, { dir, commit, branch: placeFinder(root)(name).branch });
  else if (existing.commonDir !== findCheckout(root)?.commonDir)
    throw new ToolError(`${dir} belongs to another clone. Choose another name.`);
  copyFiles(root, dir, worktreeIncludes(root));
  return {
    dir,
    failure: runSetup(
      dir,
      { label: name, commands: setup, log: `${findCheckout(dir)?.gitDir}/lint-briefs/setup.log` },
      progress,
    ),
  };
}
