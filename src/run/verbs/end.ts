import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeError } from '../../base/errors.ts';
import { isWithin, worktreesDir } from '../../base/paths.ts';
import { KEPT_DAYS } from '../../ledger/series.ts';
import type { Member } from '../../plan/frozen.ts';
import { isWorktreeOf, requireCheckout } from '../../repo/checkout.ts';
import { tryGit } from '../../repo/git.ts';
import { listWorktrees } from '../../repo/history.ts';
import { writeJsonFile } from '../../repo/json-file.ts';
import { unlessLocked, withLock } from '../../repo/lock.ts';
import { handBackTree } from '../agents/record.ts';
import { removeDefinitions } from '../briefs.ts';
import { declined, type Outcome, type RunOptions, type RunResult, resultOf, succeeded } from '../outcomes/result.ts';
import { reportFile, reportOnRun } from '../report.ts';
import { archive } from '../state/archive.ts';
import { observeTree } from '../state/recording.ts';
import { atWork, dismiss, findRunDir, type Run } from '../state/run.ts';
import { RunStore, UnreadableRun } from '../state/store.ts';
import { unmergedTip } from '../worktrees/branches.ts';
import { type Clearance, clearWorktrees, removeIfEmpty } from '../worktrees/remove.ts';
import { manifestNamed } from './typed-paths.ts';

export interface EndOptions extends RunOptions {
  /** One plan of several, by its path. The run stays open for the others. */
  plan?: string;
}

async function tidy(run: Run, agents: Member[]): Promise<Clearance[]> {
  observeTree(run);
  removeDefinitions(run.plan, agents);
  const cleared = await clearWorktrees(run, agents);
  const scratchDirs = agents.flatMap(({ env }) => env.TMPDIR ?? []);
  // Node keeps its compile cache in any TMPDIR. Whatever else is there is an agent's, and stays.
  for (const dir of scratchDirs) rmSync(`${dir}/node-compile-cache`, { recursive: true, force: true });
  for (const dir of [...scratchDirs, ...scratchDirs.slice(0, 1).map(dirname)]) removeIfEmpty(dir);
  return cleared;
}

/** Without the run's records nothing shows what is saved, so every worktree stays. */
function keepAll(cwd: string): Clearance[] {
  const { root, commonDir } = requireCheckout(cwd);
  const all = listWorktrees(root);
  return all
    .filter((dir) => isWorktreeOf(commonDir, dir) && all.some((other) => isWithin(worktreesDir(other), dir)))
    .map((dir) => {
      tryGit(root, ['worktree', 'unlock', dir]);
      return { what: 'worktree', name: dir, kept: { kind: 'no-records' } };
    });
}

function describeCleared(cleared: Clearance[]): Outcome[] {
  const removed = (wanted: Clearance['what']): string[] =>
    cleared.flatMap(({ what, name, kept }) => (!kept && what === wanted ? name : []));
  const [worktrees, branches] = [removed('worktree'), removed('branch')];
  return [
    ...(worktrees.length + branches.length ? [{ kind: 'removed', worktrees, branches } as const] : []),
    ...cleared.flatMap(({ what, name, kept }): Outcome | [] =>
      kept ? { kind: 'kept', what, name, reason: kept } : [],
    ),
  ];
}

const unfinishedAmong = (agents: Member[]): string[] =>
  agents.filter(({ turn }) => turn.state !== 'done').map(({ id }) => id);

/** Clears up after the agents of some plans. Undefined if another command is at work on the worktrees. */
async function tidyAfter({ dir, store }: Run, names: string[]): Promise<Outcome[] | undefined> {
  return unlessLocked(dir, 'integrate', () =>
    unlessLocked(dir, 'worktrees', async () => {
      const run = store.load();
      const isOurs = ({ plan }: Member): boolean => names.includes(plan);
      const agents = unfinishedAmong(run.agents.filter(isOurs));
      const cleared = describeCleared(await tidy(run, [...run.agents, ...run.retired].filter(isOurs)));
      return agents.length ? [{ kind: 'unfinished', agents }, ...cleared] : cleared;
    }),
  );
}

/** Retires the agents of one plan. What they did stays on record for the audit. */
async function endPlan(opened: Run, name: string): Promise<RunResult> {
  const tidied = await tidyAfter(opened, [name]);
  if (!tidied) return declined(opened, { kind: 'run-busy' });
  const remaining = await withLock(opened.dir, 'turns', () => {
    const run = opened.store.load();
    const { plan } = run;
    const manifests = plan.manifests.filter((manifest) => manifest.name !== name);
    if (!manifests.length) return [];
    dismiss(
      run,
      atWork(run).filter((agent) => agent.plan === name),
    );
    const retired = [...plan.retired, ...plan.agents.filter((agent) => agent.plan === name)];
    run.store.save({ ...plan, manifests, agents: plan.agents.filter((agent) => agent.plan !== name), retired });
    return manifests.map((manifest) => manifest.name);
  });
  // The other plans may have ended in the same instant.
  if (!remaining.length) archive(opened.dir);
  return succeeded(opened, ...tidied, remaining.length ? { kind: 'plan-ended', plan: name, remaining } : ENDED);
}

const ENDED: Outcome = { kind: 'ended', keptDays: KEPT_DAYS };

function handBack(run: Run): void {
  try {
    handBackTree(run);
  } catch {
    // The next hook begins a ledger by itself, and knows less of whose work is whose.
  }
}

/** Made while the worktrees are there, and before the tree moves on. */
async function keepReport(run: Run): Promise<void> {
  try {
    writeJsonFile(reportFile(run), await reportOnRun(run));
  } catch {
    // `run report` then makes one from what is left.
  }
}

/** Closes a run whatever goes wrong, but then removes nothing. */
async function close(store: RunStore, commonDir: string): Promise<RunResult> {
  let tidied: Outcome[] | undefined;
  try {
    const run = store.load();
    await keepReport(run);
    tidied = await tidyAfter(
      run,
      run.plan.manifests.map(({ name }) => name),
    );
    if (!tidied) return declined(run, { kind: 'run-busy' });
    handBack(run);
  } catch (error) {
    const unreadable = error instanceof UnreadableRun;
    tidied = [
      { kind: 'nothing-removed', unreadable, error: describeError(unreadable ? error.cause : error) },
      ...describeCleared(keepAll(dirname(commonDir))),
    ];
  }
  archive(store.dir);
  return resultOf(true, [...tidied, ENDED]);
}

function loadIfReadable(store: RunStore): Run | undefined {
  try {
    return store.load();
  } catch {
    // Closing it says why.
    return undefined;
  }
}

/** Closes the run, even one that cannot be read; or ends one of its plans. */
export async function endRun({ cwd = '.', plan }: EndOptions = {}): Promise<RunResult> {
  const { commonDir } = requireCheckout(cwd);
  const dir = findRunDir(cwd);
  if (!dir) return resultOf(true, [{ kind: 'no-run' }]);
  const store = new RunStore(dir);
  const run = loadIfReadable(store);
  const named = run && plan !== undefined ? manifestNamed(run, plan, cwd) : undefined;
  if (run && run.plan.manifests.length > 1) {
    if (named) return endPlan(run, named.name);
    // One dispatcher must not take the guard away from another's agents.
    const agents = run.agents
      .filter((agent) => agent.turn.state !== 'done' || unmergedTip(run, agent))
      .map(({ id }) => id);
    if (agents.length)
      return declined(run, { kind: 'other-plans-at-work', plans: run.plan.manifests.map(({ name }) => name), agents });
  }
  return close(store, commonDir);
}
