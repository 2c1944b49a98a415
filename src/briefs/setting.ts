import { isWithin, worktreesDir } from '../base/paths.ts';
import { code, shellWord } from '../base/quote.ts';
import type { Plan, PlannedAgent } from '../plan/plan.ts';
import { type BriefTarget, definitionsFor } from './definitions.ts';

/** Where an agent works, and what has been set aside for it. */
export interface Allotment {
  /** With `merged`, the work of its predecessors is merged into its base. */
  worktree?: { dir: string; branch: string; base: string; merged?: boolean };
  env: Record<string, string>;
}

/** What briefs say beyond the plan. */
export interface BriefSetting {
  target: BriefTarget;
  /** The repository directory that the briefs go to, so that a grep-back can leave them out. */
  outDir?: string;
  /** In a run: the command that starts lint-briefs. */
  runCommand?: string;
  /** In a run: the name of this plan, as others may join. */
  runPlan?: string;
  /** In a run: the shared tree. */
  root?: string;
  allotments?: Record<string, Allotment>;
  submodules?: readonly string[];
}

const FIRST_PORT = 4100;
/** Stands for the path of the repository in briefs that may be committed, and so must hold no path of one machine. */
export const MAIN_CHECKOUT = '<repository>';

export const wantsPort = (agent: PlannedAgent): boolean =>
  agent.spec.uses.some(({ value }) => value.toLowerCase() === 'port');

/** Outside a run nothing is made, so the briefs name places that the dispatcher is told to make. */
export function allotmentOf(agent: PlannedAgent, plan: Plan, setting: BriefSetting): Allotment {
  const given = setting.allotments?.[agent.id];
  if (given) return given;
  const env: Record<string, string> = wantsPort(agent) ? { PORT: String(FIRST_PORT + agent.index) } : {};
  if (agent.isolation === 'shared' || definitionsFor(setting.target).makesWorktrees) return { env };
  const base = plan.manifest.base?.value ?? 'HEAD';
  return {
    env,
    worktree: { dir: `${worktreesDir(MAIN_CHECKOUT)}/${agent.id}`, branch: `lint-briefs/${agent.id}`, base },
  };
}

/** The innermost submodule that holds some of an agent's files. */
export const submoduleOf = ({ files }: PlannedAgent, { submodules }: BriefSetting): string | undefined =>
  submodules?.findLast((dir) => files.some((file) => isWithin(dir, file)));

/** A verb of the run, as the brief's reader is to type it. */
export const verbOf = (runCommand: string, verb: string): string => code(`${runCommand} run ${verb}`);

export const assignments = (env: Record<string, string>): string =>
  Object.entries(env)
    .map(([name, value]) => `${name}=${shellWord(value)}`)
    .join(' ');
