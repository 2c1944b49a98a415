import { ToolError } from '../../base/errors.ts';
import { anyReaches } from '../../base/globs/glob.ts';
import { type Member, manifestOf, workplacesOf } from '../../plan/frozen.ts';
import { changedBetween, changedFiles, commitOf, git, isAncestor, records, tryGit } from '../../repo/git.ts';
import type { Obstacle } from '../outcomes/turns.ts';
import type { Run } from '../state/run.ts';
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
export function startCommit(
  run: Run,
  agent: Member,
  predecessors: Member[],
): { commit: string } | { blocked: Obstacle } {
  const { root } = run.plan;
  const base = (agent.turn.worktree?.made ? agent.turn.worktree.start : manifestOf(run.plan, agent).base) as string;
  const inSharedTree = predecessors.filter((other) => !other.worktree && workplacesOf(other).length);
  const claims = inSharedTree.flatMap(workplacesOf);
  const uncommitted = claims.length ? changedFiles(root).filter((path) => anyReaches(claims, path)) : [];
  if (uncommitted.length) {
    return {
      blocked: { kind: 'uncommitted-work', paths: uncommitted },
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
        blocked: { kind: 'missing-work', agent: id, paths: gone },
      };
  }
  const tips = predecessors.flatMap((other) => tipOf(run, other) ?? []);
  const message = `Merge the work that ${agent.id} comes after`;
  const merged = mergeCommits(root, [base, ...(inSharedTree.length ? [head] : []), ...tips], message);
  // Once they are integrated, HEAD holds the resolution.
  const resolved = typeof merged === 'string' ? merged : mergeCommits(root, [head, base, ...tips], message);
  if (typeof resolved === 'string') return { commit: resolved };
  return {
    blocked: { kind: 'conflicting-work', paths: resolved },
  };
}
