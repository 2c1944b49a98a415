import { once } from '../../base/collections.ts';
import type { Member } from '../../plan/frozen.ts';
import { statOf } from '../../repo/checkout.ts';
import { changedBetween, changedFiles, commitOf, git, isAncestor, stashesSince, tryGit } from '../../repo/git.ts';
import type { Abandoned } from '../../rules/audit/evidence.ts';
import { type Recorded, treeOf } from '../state/run.ts';
import { uncommittedIn } from './unsaved.ts';

/** The last commit of an agent's work, on whatever branch it left its worktree. Undefined until that is made. */
export function tipOf({ plan }: Recorded, { worktree, turn }: Member): string | undefined {
  if (!worktree || !turn.worktree?.made) return undefined;
  return statOf(`${worktree.dir}/.git`)
    ? commitOf(worktree.dir, 'HEAD')
    : commitOf(plan.root, `refs/heads/${worktree.branch}`);
}

/** An agent's worktree was made, and someone has deleted it. */
export const worktreeIsGone = ({ worktree, turn }: Member): boolean =>
  !!worktree && !!turn.worktree?.made && !statOf(worktree.dir);

/** An agent has a worktree, and has committed nothing there. */
export function isUnworked(run: Recorded, agent: Member): boolean {
  const tip = tipOf(run, agent);
  return !!tip && isAncestor(run.plan.root, tip, agent.turn.worktree?.start as string);
}

/** The files whose changes a finished agent handed in, and that a reset has since taken off its branch. */
export function droppedFiles(run: Recorded, agent: Member): string[] {
  const { state, handover } = agent.turn;
  const handed = state === 'done' ? handover?.commit : undefined;
  return handed ? takenOff(run, agent, handed) : [];
}

/** The latest commit of an agent of whose changes some are now only in the reflog of its worktree. */
export function abandonedCommit(run: Recorded, agent: Member, dir: string): Abandoned | undefined {
  const made =
    tryGit(dir, ['log', '-g', '--format=%H', '--grep-reflog=^commit', 'HEAD', '--']).stdout.match(/\w+/g) ?? [];
  const unreached = made.length
    ? git(dir, ['rev-list', ...made, '--not', 'HEAD', '--branches', '--tags', '--remotes'])
    : '';
  const dirty = once(() => new Set(changedFiles(dir)));
  return made
    .filter((commit) => unreached.includes(commit))
    .map((commit) => ({ commit, paths: takenOff(run, agent, commit).filter((path) => !dirty().has(path)) }))
    .find(({ paths }) => paths.length);
}

/** The stashes that were made on an agent's branch during the run, and are still there. */
export function stashesOn({ plan }: Recorded, { worktree }: Member): Abandoned[] {
  return stashesSince(plan.root, plan.startedAt)
    .filter(({ branch }) => branch === worktree?.branch)
    .map(({ commit }) => ({ commit, paths: changedBetween(plan.root, `${commit}^`, commit), stashed: true }));
}

function takenOff(run: Recorded, agent: Member, commit: string): string[] {
  const [{ root }, { worktree }] = [run.plan, agent.turn];
  if (!worktree) return [];
  const tip = tipOf(run, agent) ?? worktree.start;
  if (isAncestor(root, commit, tip) || isAncestor(root, commit, 'HEAD') || !commitOf(root, commit)) return [];
  // A rebase or a squash makes new commits too, and keeps the changes.
  const kept = new Set([...changedBetween(root, worktree.start, tip), ...changedBetween(root, worktree.start, 'HEAD')]);
  return changedBetween(root, worktree.start, commit).filter((path) => !kept.has(path));
}

/** The tip of an agent's work, if it has commits that the main checkout lacks. */
export function unmergedTip(run: Recorded, agent: Member): string | undefined {
  const tip = tipOf(run, agent);
  return tip && tip !== agent.turn.worktree?.start && !isAncestor(run.plan.root, tip, 'HEAD') ? tip : undefined;
}

/** The files that differ in an agent's worktree from where it started. */
export function changedInWorktree(run: Recorded, agent: Member): string[] {
  const [tip, start, dir] = [tipOf(run, agent), agent.turn.worktree?.start, treeOf(run, agent)];
  return tip && start
    ? [...changedBetween(run.plan.root, start, tip), ...(statOf(`${dir}/.git`) ? uncommittedIn(dir) : [])]
    : [];
}
