import { anyHolds } from '../claims/glob.ts';
import { ToolError } from '../core/errors.ts';
import { code } from '../core/quote.ts';
import { list } from '../core/words.ts';
import { changedFiles, commitOf, git, isAncestor, records, tryGit } from '../repo/git.ts';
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
  const { root, base } = run.plan;
  const inSharedTree = predecessors.filter((other) => !other.worktree && claimsOf(other).length);
  const claims = inSharedTree.flatMap(claimsOf);
  const uncommitted = claims.length ? changedFiles(root).filter((path) => anyHolds(claims, path)) : [];
  if (uncommitted.length) {
    return {
      blocked: `its worktree would lack the uncommitted changes to ${list(uncommitted.map(code))}. Commit them.`,
    };
  }
  if (!predecessors.length) return { commit: base as string };

  const head = commitOf(root, 'HEAD') as string;
  const tips = predecessors.flatMap((other) => tipOf(run, other) ?? []);
  const message = `Merge the work that ${agent.id} comes after`;
  const merged = mergeCommits(root, [base as string, ...(inSharedTree.length ? [head] : []), ...tips], message);
  // Once they are integrated, HEAD holds the resolution.
  const resolved = typeof merged === 'string' ? merged : mergeCommits(root, [head, ...tips], message);
  if (typeof resolved === 'string') return { commit: resolved };
  return {
    blocked: `the work that it comes after conflicts in ${list(resolved.map(code))}. Resolve that with ${code(`${run.plan.command} run integrate`)}.`,
  };
}
