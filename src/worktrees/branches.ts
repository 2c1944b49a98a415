import { statOf } from '../repo/checkout.ts';
import { commitOf, isAncestor } from '../repo/git.ts';
import type { Member, Run } from '../state/run.ts';

/** The last commit of an agent's work, on whatever branch it left its worktree. Undefined until that is made. */
export function tipOf({ plan }: Run, { worktree, turn }: Member): string | undefined {
  if (!worktree || !turn.worktree?.made) return undefined;
  return statOf(`${worktree.dir}/.git`)
    ? commitOf(worktree.dir, 'HEAD')
    : commitOf(plan.root, `refs/heads/${worktree.branch}`);
}

/** The tip of an agent's work, if it has commits that the main checkout lacks. */
export function unmergedTip(run: Run, agent: Member): string | undefined {
  const tip = tipOf(run, agent);
  return tip && tip !== agent.turn.worktree?.start && !isAncestor(run.plan.root, tip, 'HEAD') ? tip : undefined;
}
