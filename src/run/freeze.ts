import { ToolError } from '../base/errors.ts';
import { holds, isFileGlob, type PathSet } from '../base/globs/glob.ts';
import { fold } from '../base/paths.ts';
import { locate } from '../base/source.ts';
import { type BriefTarget, definitionNames } from '../briefs/setting.ts';
import { hasOwnDatabase } from '../formats/manifest.ts';
import { type Footing, type FrozenAgent, type FrozenPlan, STATE_VERSION } from '../plan/frozen.ts';
import { type Claim, isAlone, type Plan, type PlannedAgent } from '../plan/plan.ts';
import { commitOf, currentBranch } from '../repo/git.ts';
import { sharedSettings } from '../repo/git-config.ts';
import type { Repo } from '../repo/repo.ts';
import { stashingHook } from '../shell/commit-hooks.ts';
import { commandHead } from '../shell/effects.ts';
import type { Allotted } from './allot.ts';

/** Pins what a run starts from. `head` is the repository's commit. */
export function footingOf(plan: Plan, root: string, head: string | null | undefined): Footing {
  const base = plan.manifest.base?.value;
  return {
    id: Math.random().toString(36).slice(2, 10),
    root,
    startedAt: Date.now(),
    branch: currentBranch(root),
    base: (base ? commitOf(root, base) : head) ?? null,
    gitConfig: sharedSettings(root),
  };
}

export interface Freezing {
  footing: Footing;
  command: string;
  target: BriefTarget;
  allotted: Map<string, Allotted>;
  /** Files that the run itself writes into the tree. */
  definitions: string[];
  /** The agents of the plan that this one replaces. */
  earlier: readonly FrozenAgent[];
}

export function freeze(
  plan: Plan,
  repo: Repo,
  { footing, command, target, allotted, definitions, earlier }: Freezing,
): FrozenPlan {
  if (!footing.base && plan.agents.some(({ isolation }) => isolation === 'worktree')) {
    throw new ToolError(
      'worktrees need a commit to start from, and the repository had none when the run started. Commit once, or use `isolation: shared`.',
    );
  }
  const paperwork = [...new Set([...plan.paperwork, ...definitions])];
  // Manifests and briefs join only a claim that names them.
  const sets = (claims: readonly Claim[]): PathSet[] =>
    claims.map(({ glob, except }) => ({
      glob,
      except: isFileGlob(glob)
        ? []
        : [...except, ...paperwork.filter((path) => holds({ glob, except }, path)).map((base) => ({ base, rest: '' }))],
    }));
  const ids = new Map(plan.agents.map(({ id }) => [fold(id), id]));
  const names = definitionNames([...ids.values()]);

  const freezeAgent = (agent: PlannedAgent): FrozenAgent => ({
    id: agent.id,
    name: names.get(agent.id) ?? agent.id,
    op: agent.op,
    isolation: agent.isolation,
    after: agent.spec.after.flatMap(({ value }) => ids.get(fold(value)) ?? []),
    wave: agent.spec.wave?.value,
    step: plan.order.waveOf[agent.index] ?? 0,
    writes: sets(agent.writes),
    reads: sets(agent.reads),
    deletes: sets(agent.writes.filter(({ via }) => via === 'deletes')),
    sweeps: agent.tasks.flatMap(({ op, find, replace, claims }) =>
      op === 'sweep' && find ? { find: find.value, replace: replace?.value, claims: sets(claims) } : [],
    ),
    alone: isAlone(plan, agent),
    ownDatabase: hasOwnDatabase(agent.spec),
    allow: agent.spec.allow.map(({ rule }) => ({
      rule: rule.value,
      commands: agent.commands.flatMap(({ refusal }) =>
        refusal?.rule === rule.value ? commandHead(refusal.command) : [],
      ),
    })),
    location: locate(agent.at),
    ...(allotted.get(agent.id) as Allotted),
  });

  return {
    version: STATE_VERSION,
    ...footing,
    manifest: plan.manifest.at.source.file,
    command,
    target,
    agents: plan.agents.map(freezeAgent),
    retired: earlier.filter(({ id }) => !plan.byId.has(id)),
    dispatcher: sets(plan.dispatcher.writes),
    afterwards: sets(plan.afterwards),
    paperwork,
    gates: plan.manifest.gates.map(({ value, at }) => ({ command: value, location: locate(at) })),
    setup: plan.manifest.setup.length ? plan.manifest.setup.map(({ value }) => value) : plan.config.setup,
    stashingHook: stashingHook(repo, repo.history.commitHook()),
    config: plan.config,
  };
}
