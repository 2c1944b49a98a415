import { statOf } from '../repo/checkout.ts';
import { changedBetween, commitOf, isAncestor } from '../repo/git.ts';
import type { Member, Run } from '../state/run.ts';

/** The last commit of an agent's work, on whatever branch it left its worktree. Undefined until that is made. */
export function tipOf({ plan }: Run, { worktree, turn }: Member): string | undefined {
  if (!worktree || !turn.worktree?.made) return undefined;
  return statOf(`${worktree.dir}/.git`)
    ? commitOf(worktree.dir, 'HEAD')
    : commitOf(plan.root, `refs/heads/${worktree.branch}`);
}

/** An agent's worktree was made, and someone has deleted it. */
export const worktreeIsGone = ({ worktree, turn }: Member): boolean =>
  !!worktree && !!turn.worktree?.made && !statOf(worktree.dir);

/** An agent has a worktree, and has committed nothing there. */
export function isUnworked(run: Run, agent: Member): boolean {
  const tip = tipOf(run, agent);
  return !!tip && isAncestor(run.plan.root, tip, agent.turn.worktree?.start as string);
}

/** The files whose changes a finished agent handed in, and that a reset has since taken off its branch. */
export function droppedFiles(run: Run, agent: Member): string[] {
  const { root } = run.plan;
  const { state, handover, worktree } = agent.turn;
  const handed = state === 'done' ? handover?.commit : undefined;
  if (!worktree || !handed) return [];
  const tip = tipOf(run, agent) ?? worktree.start;
  if (isAncestor(root, handed, tip) || isAncestor(root, handed, 'HEAD') || !commitOf(root, handed)) return [];
  // A rebase or a squash makes new commits too, and keeps the changes.
  const kept = new Set([...changedBetween(root, worktree.start, tip), ...changedBetween(root, worktree.start, 'HEAD')]);
  return changedBetween(root, worktree.start, handed).filter((path) => !kept.has(path));
}

/** The tip of an agent's work, if it has commits that the main checkout lacks. */
export function unmergedTip(run: Run, agent: Member): string | undefined {
  const tip = tipOf(run, agent);
  return tip && tip !== agent.turn.worktree?.start && !isAncestor(run.plan.root, tip, 'HEAD') ? tip : undefined;
}
