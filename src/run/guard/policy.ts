import { once, unique } from '../../base/collections.ts';
import { anyHolds, hasWildcard, toGlob } from '../../base/globs/glob.ts';
import { isAbsolute } from '../../base/paths.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import { HARNESSES } from '../../harnesses/registry.ts';
import { without } from '../../ownership/holdings.ts';
import { judge } from '../../ownership/judge.ts';
import type { Owner } from '../../ownership/owner.ts';
import type { Ownership } from '../../ownership/ownership.ts';
import {
  agentScope,
  anyonesScope,
  dispatcherScope,
  idleScope,
  outsiderScope,
  type Scope,
  type Site,
} from '../../ownership/scope.ts';
import type { Violation } from '../../ownership/violation.ts';
import { ownershipOf } from '../../plan/frozen.ts';
import { checkoutsOf, requireCheckout } from '../../repo/checkout.ts';
import { installedCommitHook } from '../../repo/history.ts';
import type { RepoView } from '../../repo/repo.ts';
import { installedStashingHook } from '../../shell/commit-hooks.ts';
import { commandHead, type Effect, effectsOf } from '../../shell/effects.ts';
import { filesReached } from '../../shell/targets.ts';
import { waitsIn } from '../state/order.ts';
import { type Run, treeOf } from '../state/run.ts';
import type { Caller } from './caller.ts';
import { memberSpawned } from './crew.ts';
import { changesAnything, FILE_TOOL } from './effects.ts';
import { typedFrom } from './notices.ts';
import { erasingRestore } from './overwrites.ts';
import { adviserIn, checkoutsInUse, presentIn } from './present.ts';
import { intentOf, type ToolCall } from './recording.ts';
import type { NextStep, Refusal } from './refusal.ts';
import type { Attendance } from './visit.ts';

/** Harnesses reload these while they run, hooks and environment included. */
const isHarnessSetting = (path: string): boolean =>
  HARNESSES.some(({ settings }) => settings.some((file) => path.endsWith(`/${file}`)));

/** What the judge needs to know of a caller, as the run stands now. */
function scopeOf(ownership: Ownership, { role, agent }: Caller, site: Site): Scope {
  const others = ownership.atWork().filter(({ id }) => id !== agent?.id);
  if (role === 'dispatcher') return dispatcherScope(ownership, site);
  if (role === 'unplanned') return outsiderScope(ownership, site);
  if (role === 'unknown') return anyonesScope(ownership, site);
  const company = [...others, ownership.dispatcher];
  if (agent?.turn.state !== 'ready') return idleScope(company, site);
  return {
    ...agentScope(ownership, ownership.owner(agent.id), company, site),
    allows: (violation) =>
      agent.allow.some(
        ({ rule, commands }) =>
          rule === violation.rule && (!commands.length || commands.includes(commandHead(violation.command))),
      ),
  };
}

const MOST_GRANTED = 12;

function nextStep(
  run: Run,
  ownership: Ownership,
  { role, agent }: Caller,
  { kind, rule, paths }: Violation,
  view: RepoView,
  cwd: string,
): NextStep | undefined {
  const idsOf = (owners: Owner[]): string[] => owners.flatMap(({ id }) => (id === agent?.id ? [] : id));
  const holders = rule === 'command-outside-claim' ? idsOf(ownership.holdersOf(paths)) : [];
  if (role === 'stranger') return { kind: 'join' };
  if (role === 'unplanned') return { kind: 'leave-to-run', agents: ownership.claimantsOf(paths) };
  if (role === 'dispatcher')
    return holders.length
      ? { kind: 'wait-for-holders', agents: holders }
      : { kind: 'wait-for-agents', agents: idsOf(ownership.atWork()) };
  if (!agent) return undefined;
  if (agent.turn.state === 'waiting')
    return { kind: 'wait-for-turn', agent: agent.id, waitsFor: waitsIn(run)(agent).map(({ id }) => id) };
  if (agent.turn.state !== 'ready') return { kind: 'turn-over', agent: agent.id };
  if (agent.worktree && kind === 'other-checkout') return { kind: 'stay-in-worktree', dir: agent.worktree.dir };
  const [path] = paths;
  if (kind !== 'outside-claim' || !path) return undefined;
  if (holders.length) return { kind: 'leave-to-holders', agents: holders };
  if (ownership.isDispatchers(path)) return { kind: 'leave-to-dispatcher' };
  if (agent.op === 'read-only') return { kind: 'only-report' };
  // A grant would be refused for a file that is set aside for an agent which may run beside this one.
  const rivals = idsOf(
    ownership.besides(ownership.owner(agent.id)).filter(({ writes }) => paths.some((one) => anyHolds(writes, one))),
  );
  if (rivals.length) return { kind: 'leave-to-holders', agents: rivals, later: true };
  // A generator names its file itself, so it needs the folder.
  const wanted = unique(paths.map((one) => (hasWildcard(one) ? `${toGlob(one).base}/` : one)));
  return wanted.length > MOST_GRANTED || wanted.includes('/')
    ? undefined
    : {
        kind: 'ask-for-grant',
        agent: agent.id,
        path,
        typed: wanted.map((one) => typedFrom(cwd, view.root, one)),
        isNew: !view.kind(path),
      };
}

function liftsTheGuard(caller: Caller, effects: Effect[], view: RepoView): Refusal | undefined {
  const { role, agent } = caller;
  if (role === 'dispatcher' || (role === 'unplanned' && !caller.isSubagent)) return undefined;
  const path = effectsOf(effects, 'write')
    .flatMap(({ target }) => (target && isHarnessSetting(target.path) ? view.real(target.path) : []))
    .find((real) => isAbsolute(real) || !anyHolds(agent ? without(agent.writes, agent.turn.givenUp) : [], real));
  return path ? { kind: 'hook-settings', paths: [path] } : undefined;
}

function secondWorktree(run: Run, { action }: ToolEvent): Refusal | undefined {
  const agent = action.kind === 'spawn' && action.ownWorktree ? memberSpawned(run, action) : undefined;
  return agent && { kind: 'second-worktree', agent: agent.id, dir: treeOf(run, agent) };
}

/** One command over several agents' files is wrong whoever runs it. */
function acrossClaims(ownership: Ownership, effects: Effect[], view: RepoView): Refusal | undefined {
  const writes = effectsOf(effects, 'write').filter(({ command }) => command !== FILE_TOOL);
  for (const [command, group] of Map.groupBy(writes, (effect) => effect.command)) {
    const sets = group.flatMap((effect) => intentOf(effect, view)).flatMap(({ files }) => files);
    const holders = filesReached({ sets }, view).map((path) => ownership.writersOf(path));
    const agents = unique(holders.flatMap((ids) => (ids.length === 1 && ids[0] !== DISPATCHER ? ids : [])));
    if (agents.length > 1) return { kind: 'across-claims', command, agents };
  }
  return undefined;
}

/** Why a run's plans forbid a call, if they do. `view` is of the caller's tree. */
export function breachOfPlan(
  run: Run,
  caller: Caller,
  call: ToolCall,
  view: RepoView,
  attendance?: Attendance,
): Refusal | undefined {
  const { event, effects } = call;
  if (!effects.some(changesAnything)) return secondWorktree(run, event);
  const { role, agent } = caller;
  const ownership = ownershipOf(run);
  if ((role === 'dispatcher' || role === 'unknown') && !ownership.atWork().length) return undefined;
  const given = scopeOf(ownership, caller, {
    view,
    otherCheckouts: checkoutsInUse(run, caller, attendance).filter((root) => root !== view.root),
    spareCheckouts: checkoutsOf(requireCheckout(run.plan.root)),
    stashingHook: once(() => installedStashingHook(view, installedCommitHook(view.root))),
    now: presentIn(run, caller, call, view, attendance),
  });
  const scope: Scope = {
    ...given,
    allows: (one) => run.plan.config.rules[one.rule] === 'off' || !!given.allows?.(one),
  };
  const erases = (some: Effect[]): Refusal | undefined =>
    agent && !agent.worktree ? erasingRestore(run, agent, some, view) : undefined;
  function isSafe(command: string): boolean {
    const advised = call.analyse?.(command) ?? [];
    return !judge(advised, scope, false) && !erases(advised);
  }
  const violation = judge(effects, scope, { adviser: adviserIn(scope, event.cwd), isSafe });
  if (violation)
    return {
      ...violation,
      agent: agent?.turn.state === 'ready' ? agent.id : undefined,
      next: nextStep(run, ownership, caller, violation, view, event.cwd),
    };
  if (role === 'unknown') return acrossClaims(ownership, effects, view);
  return erases(effects) ?? liftsTheGuard(caller, effects, view);
}
