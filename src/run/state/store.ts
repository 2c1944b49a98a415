import { readFileSync } from 'node:fs';
import { DEFAULT_CONFIG } from '../../base/config.ts';
import { describeError, ToolError } from '../../base/errors.ts';
import { duration } from '../../base/words.ts';
import { stampOf } from '../../ledger/disk.ts';
import { type Ledger, ledgerAt } from '../../ledger/entries.ts';
import { type FrozenPlan, type Member, STATE_VERSION } from '../../plan/frozen.ts';
import { newTurn, type TurnEvent } from '../../plan/turns.ts';
import { findCheckout, statOf } from '../../repo/checkout.ts';
import { currentBranch, sharedSettings } from '../../repo/git.ts';
import { Log } from '../../repo/log.ts';
import { PRIVATE_FILE, writeAtomically } from '../../repo/write.ts';
import { fromFormat1 } from './format-1.ts';
import { fromFormat2, type StoredPlan } from './format-2.ts';
import { applyEvents, type Run } from './run.ts';

/** When a run began. It can be told even of one that cannot be read. */
export const startOfRun = (dir: string): number =>
  Number(statOf(`${dir}/snapshots`)?.birthtimeMs || statOf(dir)?.mtimeMs || Date.now());

export const wayOut = (startedAt: number): string =>
  `The run started ${duration(Date.now() - startedAt)} ago; \`lint-briefs run end\` closes it, and leaves the working tree as it is.`;

export class UnreadableRun extends ToolError {
  constructor(dir: string, cause: unknown) {
    super(`the run cannot be read: ${describeError(cause)}. ${wayOut(startOfRun(dir))}`, { cause });
  }
}

function readPlanFile(file: string): StoredPlan {
  const text = readFileSync(file, 'utf8');
  let plan: StoredPlan | undefined;
  try {
    plan = JSON.parse(text);
  } catch {
    // Reported below, with the file's name.
  }
  if (!Array.isArray(plan?.agents)) throw new ToolError(`${file} is damaged`);
  if (!(plan.version <= STATE_VERSION)) throw new ToolError('it was started by a later release of lint-briefs');
  return plan;
}

function requireAtHome(dir: string, root: string): void {
  if (!statOf(root)) throw new ToolError(`its checkout, ${root}, has been moved or removed`);
  if (findCheckout(root)?.commonDir !== dir.slice(0, dir.lastIndexOf('/lint-briefs/')))
    throw new ToolError(`it came with a copy of ${root}, and belongs there`);
}

/** The files of one run's directory. Asked again, it reads only what has changed. */
export class RunStore {
  private known?: { stamp?: string; plan: FrozenPlan };
  private ledger?: Ledger;
  private readonly turns: Log<TurnEvent>;

  constructor(readonly dir: string) {
    this.turns = new Log(`${dir}/turns.log`);
  }

  /** The run as it is now. */
  load(): Run {
    try {
      return this.withPlan(this.plan());
    } catch (error) {
      throw new UnreadableRun(this.dir, error);
    }
  }

  /** The run that the log of turns makes of a plan. */
  withPlan(plan: FrozenPlan): Run {
    if (this.ledger?.root !== plan.root) this.ledger = ledgerAt(this.dir, plan.root);
    const members = [...plan.agents, ...plan.retired].map(
      (agent, index): Member => ({ ...agent, index, turn: newTurn() }),
    );
    const [agents, retired] = [members.slice(0, plan.agents.length), members.slice(plan.agents.length)];
    return applyEvents(
      { dir: this.dir, store: this, ledger: this.ledger, plan, agents, retired, leads: [], spawns: [] },
      this.turns.refresh().all(),
    );
  }

  save(plan: FrozenPlan): void {
    writeAtomically(`${this.dir}/plan.json`, JSON.stringify(plan), PRIVATE_FILE);
  }

  private plan(): FrozenPlan {
    const stamp = stampOf(`${this.dir}/plan.json`);
    const stored = stamp && stamp === this.known?.stamp ? this.known.plan : readPlanFile(`${this.dir}/plan.json`);
    requireAtHome(this.dir, stored.root);
    const current = stored.version === 1 ? fromFormat1(this.withPlan(fromFormat2(stored)), stored) : stored;
    this.known = { stamp, plan: fromFormat2(current) };
    return this.known.plan;
  }
}

/** A run that has no plan yet. */
export const emptyRun = (root: string): FrozenPlan => ({
  version: STATE_VERSION,
  id: Math.random().toString(36).slice(2, 10),
  root,
  startedAt: Date.now(),
  branch: currentBranch(root),
  gitConfig: sharedSettings(root),
  command: '',
  manifests: [],
  agents: [],
  retired: [],
  planFiles: [],
  config: DEFAULT_CONFIG,
});
