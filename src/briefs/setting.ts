import { shellWord } from '../base/quote.ts';
import type { Plan, PlannedAgent } from '../plan/plan.ts';

export const TARGETS = ['markdown', 'claude', 'codex'] as const;
export type BriefTarget = (typeof TARGETS)[number];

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
  allotments?: Record<string, Allotment>;
  submodules?: readonly string[];
}

const FIRST_PORT = 4100;

export const wantsPort = (agent: PlannedAgent): boolean =>
  agent.spec.uses.some(({ value }) => value.toLowerCase() === 'port');

/** Outside a run nothing is made, so the briefs name places that the dispatcher is told to make. */
export function allotmentOf(agent: PlannedAgent, plan: Plan, setting: BriefSetting): Allotment {
  const given = setting.allotments?.[agent.id];
  if (given) return given;
  const env: Record<string, string> = wantsPort(agent) ? { PORT: String(FIRST_PORT + agent.index) } : {};
  if (agent.isolation === 'shared' || setting.target === 'claude') return { env };
  const base = plan.manifest.base?.value ?? 'HEAD';
  return { env, worktree: { dir: `../lint-briefs-worktrees/${agent.id}`, branch: `lint-briefs/${agent.id}`, base } };
}

export const assignments = (env: Record<string, string>): string =>
  Object.entries(env)
    .map(([name, value]) => `${name}=${shellWord(value)}`)
    .join(' ');

/** Names that a harness accepts for subagents, by agent id: lower case and hyphens, and unique. */
export function definitionNames(ids: readonly string[]): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set(['dispatcher', ...ids]);
  for (const id of ids) {
    const slug =
      id
        .normalize('NFKD')
        .toLowerCase()
        .replace(/\p{M}/gu, '')
        .replace(/[^a-z\d]+/g, '-')
        .replace(/^-|-$/g, '') || 'agent';
    let name = slug;
    for (let n = 2; name !== id && taken.has(name); n += 1) name = `${slug}-${n}`;
    taken.add(name);
    names.set(id, name);
  }
  return names;
}
