// A plan as the plain data that a run keeps.

import { holds, isFileGlob, type PathSet } from '../base/globs/glob.ts';
import { locate } from '../base/source.ts';
import { clip } from '../base/words.ts';
import { planName } from '../formats/manifest.ts';
import { conflictsOf } from '../ownership/conflicts/conflict.ts';
import { type Claim, isBrought } from '../ownership/owner.ts';
import { commandHead, effectsOf } from '../shell/effects.ts';
import { mostHazardous } from './classify.ts';
import { definitionNames } from './definition-names.ts';
import type { FrozenAgent, FrozenClaim, FrozenManifest } from './frozen.ts';
import type { Plan, PlannedAgent } from './plan.ts';
import { addsFiles } from './plan-agent.ts';

export type Allotted = Pick<FrozenAgent, 'env' | 'worktree'>;

/** Manifests and briefs join only a claim that names them. */
const pathSetOf = ({ glob, except }: PathSet, planFiles: readonly string[]): PathSet => ({
  glob,
  except: isFileGlob(glob)
    ? []
    : [...except, ...planFiles.filter((path) => holds({ glob, except }, path)).map((base) => ({ base, rest: '' }))],
});

export function freezeClaim(claim: Claim, planFiles: readonly string[]): FrozenClaim {
  const { via, shared, takes, text, verdict } = claim;
  return {
    ...pathSetOf(claim, planFiles),
    via,
    shared,
    op: verdict.op,
    basis: verdict.basis,
    takes,
    text: isBrought(claim) || via === 'symbols' ? text : undefined,
  };
}

/** A path added to an agent's `owns` has the class of the tasks that have no claims of their own. */
function classOfGrants({ tasks, spec }: PlannedAgent): FrozenAgent['grants'] {
  const inheriting = tasks.filter((_, n) => !spec.tasks[n]?.owns.length);
  const op = mostHazardous(inheriting.map((task) => task.op));
  return {
    op,
    basis: inheriting.find((task) => task.op === op)?.basis ?? 'structure',
    adds: inheriting.some(addsFiles) || undefined,
  };
}

export function freezeAgents(plan: Plan, allotted: Map<string, Allotted>, planFiles: readonly string[]): FrozenAgent[] {
  const sets = (claims: readonly Claim[]): PathSet[] => claims.map((claim) => pathSetOf(claim, planFiles));
  const names = definitionNames(plan.agents.map(({ id }) => id));
  const refused = Map.groupBy(
    conflictsOf(plan.conflicts, 'command'),
    ({ agents, violation }) => `${agents[0].id} ${violation.rule}`,
  );
  return plan.agents.map((agent) => ({
    id: agent.id,
    name: names.get(agent.id) ?? agent.id,
    task: clip(agent.spec.tasks[0]?.text.value ?? '', 200) || undefined,
    plan: agent.plan,
    op: agent.op,
    isolation: agent.isolation,
    after: (plan.order.after[agent.index] ?? []).flatMap((index) => plan.agents[index]?.id ?? []),
    wave: agent.wave,
    step: plan.order.waveOf[agent.index] ?? 0,
    // Grants are in the log of turns.
    writes: agent.writes.filter(({ via }) => via !== 'grant').map((claim) => freezeClaim(claim, planFiles)),
    reads: sets(agent.reads),
    grants: classOfGrants(agent),
    sweeps: agent.tasks.flatMap(({ op, find, replace, claims }) =>
      op === 'sweep' && find ? { find: find.value, replace: replace?.value, claims: sets(claims) } : [],
    ),
    ownDatabase: agent.ownDatabase,
    resources: agent.resources.map(({ name, declared }) => ({ name, declared })),
    runs: agent.commands.map(({ text }) => text.value),
    commands: agent.commands
      .map(({ text, effects }) => ({ text: text.value, effects: effectsOf(effects, 'reach') }))
      .filter(({ effects }) => effects.length),
    allow: agent.allow.map((rule) => ({
      rule,
      commands: (refused.get(`${agent.id} ${rule}`) ?? []).map(({ violation }) => commandHead(violation.command)),
    })),
    location: locate(agent.at),
    ...(allotted.get(agent.id) as Allotted),
  }));
}

export function freezeManifest(
  { manifest, dispatcher, afterwards, config }: Plan,
  settled: Pick<FrozenManifest, 'target' | 'number' | 'base'>,
  planFiles: readonly string[],
): FrozenManifest {
  return {
    name: planName(manifest),
    format: manifest.format,
    ...settled,
    concurrency: manifest.concurrency,
    dispatcher: dispatcher.writes.map((claim) => pathSetOf(claim, planFiles)),
    afterwards: afterwards.map((claim) => pathSetOf(claim, planFiles)),
    gates: manifest.gates.map(({ value, at }) => ({ command: value, location: locate(at) })),
    setup: manifest.setup.length ? manifest.setup.map(({ value }) => value) : config.setup,
  };
}
