import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeError } from '../../base/errors.ts';
import { isWithin, worktreesDir } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { count, list } from '../../base/words.ts';
import { isWorktreeOf, requireCheckout } from '../../repo/checkout.ts';
import { tryGit } from '../../repo/git.ts';
import { listWorktrees } from '../../repo/history.ts';
import { unlessLocked } from '../../repo/lock.ts';
import { removeDefinitions } from '../briefs.ts';
import { type RunOptions, type RunResult, refused, succeeded } from '../result.ts';
import { archive, KEPT_DAYS } from '../state/archive.ts';
import { observeTree } from '../state/recording.ts';
import { findRunDir, loadRun, type Run, UnreadableRun } from '../state/run.ts';
import { clearWorktrees, type Outcome, removeIfEmpty } from '../worktrees/remove.ts';

async function tidy(run: Run): Promise<Outcome[]> {
  observeTree(run);
  removeDefinitions(run.plan);
  const outcomes = await clearWorktrees(run);
  const scratchDirs = run.agents.flatMap(({ env }) => env.TMPDIR ?? []);
  // Node keeps its compile cache in any TMPDIR. Whatever else is there is an agent's, and stays.
  for (const dir of scratchDirs) rmSync(`${dir}/node-compile-cache`, { recursive: true, force: true });
  for (const dir of [...scratchDirs, ...scratchDirs.slice(0, 1).map(dirname)]) removeIfEmpty(dir);
  return outcomes;
}

/** Without the run's records nothing shows what is saved, so every worktree stays. */
function keepAll(cwd: string): Outcome[] {
  const { root, commonDir } = requireCheckout(cwd);
  const all = listWorktrees(root);
  return all
    .filter((dir) => isWorktreeOf(commonDir, dir) && all.some((other) => isWithin(worktreesDir(other), dir)))
    .map((dir) => {
      tryGit(root, ['worktree', 'unlock', dir]);
      return { kind: 'worktree', name: dir, kept: 'the run’s records cannot say what it holds' };
    });
}

/** Closes the run, even one that cannot be read. */
export async function endRun({ cwd = '.' }: RunOptions = {}): Promise<RunResult> {
  const { commonDir } = requireCheckout(cwd);
  const dir = findRunDir(cwd);
  if (!dir) return succeeded('No run is open.');
  const lines: string[] = [];
  let outcomes: Outcome[];
  try {
    const run = loadRun(dir);
    const unfinished = run.agents.filter(({ turn }) => turn.state !== 'done').map(({ id }) => code(id));
    if (unfinished.length) lines.push(`${list(unfinished, 8)} had not finished.`);
    const tidied = await unlessLocked(dir, 'integrate', () => unlessLocked(dir, 'worktrees', () => tidy(loadRun(dir))));
    if (!tidied)
      return refused('Another command is merging or preparing a worktree. Wait for it or stop it, then end the run.');
    outcomes = tidied;
  } catch (error) {
    lines.push(
      `Nothing was removed, because ${error instanceof UnreadableRun ? `the run cannot be read: ${describeError(error.cause)}` : describeError(error)}.`,
    );
    outcomes = keepAll(dirname(commonDir));
  }
  archive(dir);

  const removed = (wanted: Outcome['kind']): number =>
    outcomes.filter(({ kind, kept }) => !kept && kind === wanted).length;
  const [trees, branches] = [removed('worktree'), removed('branch')];
  return succeeded(
    ...lines,
    ...(trees + branches ? [`Removed ${count(trees, 'worktree')} and ${count(branches, 'branch', 'branches')}.`] : []),
    ...outcomes.flatMap(({ kind, name, kept }) => (kept ? `Kept the ${kind} ${name}: ${kept}.` : [])),
    `The run has ended. \`run recover\` and \`run show\` can use its snapshots for ${KEPT_DAYS} days, or until the next run.`,
  );
}
