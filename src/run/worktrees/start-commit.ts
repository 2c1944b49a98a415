import { ToolError } from '../../base/errors.ts';
import { anyReaches } from '../../base/globs/glob.ts';
import { code } from '../../base/quote.ts';
import { list } from '../../base/words.ts';
import { changedBetween, changedFiles, commitOf, git, isAncestor, records, tryGit } from '../../repo/git.ts';
import { claimsOf, type Member, type Run } from '../state/run.ts';
import { tipOf } from './branches.ts';

/** Merges commits without a working tree. Returns the result, or the files that conflict. */
function mergeCommits(root: string, [first = '', ...others]: string[], message: string): string | string[] {
  let merged = first;
  for (const other of others) {
    if (isAncestor(root, other, merged)) continue;
    if (isAncestor(root, merged, other)) {
      merged = other;
      continue;
    }
    const { status, stdout, stderr } = tryGit(root, [
      'merge-tree',
      '--write-tree',
      '--name-only',
      '--no-messages',
      '-z',
      merged,
      other,
    ]);
    const [tree, ...conflicts] = records(stdout);
    if (!tree) throw new ToolError(`git merge-tree, which needs git 2.38 or later, failed: ${stderr.trim()}`);
    if (status !== 0) return conflicts;
    merged = git(root, ['commit-tree', tree, '-p', merged, '-p', other, '-m', message]).trim();
  }
  return merged;
}

/** The base with the work of an agent's predecessors merged in, or the reason why there is no such commit yet. */
export function startCommit(run: Run, agent: Member, predecessors: Member[]): { commit: string } | { blocked: string } {
  const { root } = run.plan;
  const base = (agent.turn.worktree?.made ? agent.turn.worktree.start : run.plan.base) as string;
  const inSharedTree = predecessors.filter((other) => !other.worktree && claimsOf(other).length);
  const claims = inSharedTree.flatMap(claimsOf);
  const uncommitted = claims.length ? changedFiles(root).filter((path) => anyReaches(claims, path)) : [];
  if (uncommitted.length) {
    return {
      blocked: `its worktree would lack the uncommitted changes to ${list(uncommitted.map(code))}. Commit them.`,
    };
  }
  if (!predecessors.length) return { commit: base };
  const head = commitOf(root, 'HEAD') as string;
  for (const { id, turn } of inSharedTree) {
    const { commit = head, uncommitted: handed = [] } = turn.handover ?? {};
    const committed = new Set(changedBetween(root, commit, head));
    const gone = handed.filter((path) => !committed.has(path));
    if (gone.length)
      return {
        blocked: `the changes of ${code(id)} to ${list(gone.map(code))} are neither in the tree nor in a commit. Bring them back and commit them, or go on without them after ${code(`${run.plan.command} run done ${id}`)}.`,
      };
  }
  const tips = predecessors.flatMap((other) => tipOf(run, other) ?? []);
  const message = `Merge the work that ${agent.id} comes after`;
  const merged = mergeCommits(root, [base, ...(inSharedTree.length ? [head] : []), ...tips], message);
  // Once they are integrated, HEAD holds the resolution.
  const resolved = typeof merged === 'string' ? merged : mergeCommits(root, [head, base, ...tips], message);
  if (typeof resolved === 'string') return { commit: resolved };
  return {
    blocked: `the work that it comes after conflicts in ${list(resolved.map(code))}. Resolve that with ${code(`${run.plan.command} run integrate`)}.`,
  };
}
