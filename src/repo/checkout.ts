import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ToolError } from '../base/errors.ts';
import { forwardSlashes } from '../base/paths.ts';

/** A working tree and its git directories, as gitrepository-layout(5) describes them. */
export interface Checkout {
  root: string;
  gitDir: string;
  /** What all worktrees of the clone share. */
  commonDir: string;
}

/** Undefined for a path that does not exist or leads through a file. */
export function statOf(path: string): (ReturnType<typeof statSync> & object) | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Follows the symlinks in as much of an absolute path as exists. */
export function realPath(path: string): string {
  const missing: string[] = [];
  let existing = path;
  let exists = existsSync(existing);
  for (; !exists && dirname(existing) !== existing; exists = existsSync(existing)) {
    missing.unshift(basename(existing));
    existing = dirname(existing);
  }
  return forwardSlashes(join(exists ? realpathSync.native(existing) : existing, ...missing));
}

/** The checkout that holds a path. Starts no process, since the guard asks before every tool call. */
export function findCheckout(path: string): Checkout | undefined {
  for (let root = realPath(resolve(path)); ; root = dirname(root)) {
    const dotGit = join(root, '.git');
    const pointer = statOf(dotGit)?.isFile() && /^gitdir: (.+)/.exec(readFileSync(dotGit, 'utf8'))?.[1];
    const gitDir = pointer ? realPath(resolve(root, pointer.trim())) : forwardSlashes(dotGit);
    if (existsSync(`${gitDir}/HEAD`)) {
      const link = `${gitDir}/commondir`;
      const commonDir = existsSync(link) ? realPath(resolve(gitDir, readFileSync(link, 'utf8').trim())) : gitDir;
      return { root, gitDir, commonDir };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** The root of every checkout of a clone. */
export function checkoutsOf({ commonDir }: Pick<Checkout, 'commonDir'>): string[] {
  const linked = (statOf(`${commonDir}/worktrees`) ? readdirSync(`${commonDir}/worktrees`) : [])
    .map((name) => `${commonDir}/worktrees/${name}`)
    .filter((dir) => statOf(`${dir}/gitdir`))
    .map((dir) => forwardSlashes(resolve(dir, readFileSync(`${dir}/gitdir`, 'utf8').trim())));
  return [commonDir, ...linked].filter((dotGit) => basename(dotGit) === '.git').map(dirname);
}

/** Whether a directory is a checkout of this very clone. A copy of a clone lists the original's worktrees as its own. */
export function isWorktreeOf(commonDir: string, dir: string): boolean {
  const checkout = findCheckout(dir);
  return checkout?.root === dir && checkout.commonDir === commonDir;
}

export function requireCheckout(path: string): Checkout {
  const checkout = findCheckout(path);
  if (checkout) return checkout;
  throw new ToolError(`${resolve(path)} is not inside a git repository. Claims are checked against a git tree.`);
}

/** Below the git common directory. While it exists, a run is open. */
export const RUN_DIR = 'lint-briefs/run';

/** Below the git common directory. While it exists, an agent's calls must reach the guard, unless it holds a file named after the agent's process. */
export const MARKER_DIR = 'lint-briefs/agents/attended';

/** Added to that name, for a second file, once the agent has had subagents. */
export const HAS_LED = '.led';

/** Below the git common directory. For each client with a resident guard, a file named after its process holds the guard's. */
export const RESIDENT_DIR = 'lint-briefs/agents/resident';
