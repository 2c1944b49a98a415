import { anyHolds } from '../claims/glob.ts';
import { type Effect, effectsOf } from '../commands/effects.ts';
import { judge } from '../commands/judge.ts';
import { groupBy } from '../core/collections.ts';
import { everyHarness } from '../core/harnesses.ts';
import { isAbsolute } from '../core/paths.ts';
import { code } from '../core/quote.ts';
import { clip, list } from '../core/words.ts';
import { liveView } from '../repo/live-view.ts';
import type { RepoView } from '../repo/repo.ts';
import { logActivity } from '../state/activity.ts';
import { atWork, memberNamed, type Run, record } from '../state/run.ts';
import { type Caller, handOf, identifyCaller } from './caller.ts';
import { changesAnything, effectsOfEvent, FILE_TOOL, isLifted } from './effects.ts';
import type { ToolEvent } from './event.ts';
import { erasingRestore, staleWrite, writesFromMemory } from './overwrites.ts';
import { explain } from './reasons.ts';
import { type Call, fileWritten, ownersReached, recordAfter, recordBefore, recordReads } from './recording.ts';
import { scopeOf } from './scope.ts';
import { judgeVerb } from './verbs.ts';

/** Harnesses reload these while they run, hooks and environment included. */
const isHarnessSetting = (path: string): boolean =>
  everyHarness.some(({ settings }) => settings.some((file) => path.endsWith(`/${file}`)));

/** The tree that a caller works in. A worktree that is yet to be made gives git nothing to answer from. */
const viewFor = (run: Run, { agent }: Caller): RepoView =>
  liveView(agent?.worktree && agent.turn.worktree?.made ? agent.worktree.dir : run.plan.root);

function liftsTheGuard({ role, agent }: Caller, effects: Effect[], view: RepoView): string | undefined {
  if (role !== 'agent' && role !== 'stranger') return undefined;
  const path = effectsOf(effects, 'write')
    .flatMap(({ target }) => (target && isHarnessSetting(target.path) ? view.real(target.path) : []))
    .find((real) => isAbsolute(real) || !anyHolds(agent?.writes ?? [], real));
  return (
    path &&
    `${code(path)} configures the hooks that guard this run. Leave it, and report what is needed to the dispatcher.`
  );
}

function secondWorktree(run: Run, { action }: ToolEvent): string | undefined {
  const agent = action.kind === 'spawn' && action.ownWorktree ? memberNamed(run, action.type) : undefined;
  return (
    agent &&
    `${code(agent.id)} works in ${code(agent.worktree?.dir ?? run.plan.root)}, and its brief takes it there. Start it again without \`isolation\`.`
  );
}

/** One command over several agents' files is wrong whoever runs it. */
function acrossClaims(run: Run, effects: Effect[], view: RepoView): string | undefined {
  const writes = effectsOf(effects, 'write').filter(({ command }) => command !== FILE_TOOL);
  for (const [command, group] of groupBy(writes, (effect) => effect.command)) {
    const owners = ownersReached(run, group, view);
    if (owners.length > 1)
      return `${code(clip(command))} changes the files of ${list(owners.map(code))}, who are at work at the same time. Run it on your own files alone.`;
  }
  return undefined;
}

/** Why the plan forbids a call, if it does. */
function breach({ run, caller, event, effects }: Call, view: RepoView): string | undefined {
  if (!effects.some(changesAnything)) return secondWorktree(run, event);
  const free = (caller.role === 'dispatcher' || caller.role === 'unknown') && !atWork(run).length;
  const refusal = free ? undefined : judge(effects, scopeOf(run, caller, view));
  if (refusal) return explain(run, caller, refusal);
  if (caller.role === 'unknown') return acrossClaims(run, effects, view);
  const restoring =
    caller.agent && !caller.agent.worktree ? erasingRestore(run, caller.agent, effects, view) : undefined;
  return restoring ?? liftsTheGuard(caller, effects, view);
}

/** Records the state before a call, and says whether the call would write over what its caller has not seen. */
function prepare(call: Call): string | undefined {
  if (call.caller.agent?.worktree) return undefined;
  const historyOf = recordBefore(call);
  const hand = handOf(call.caller);
  const whole = effectsOf(call.effects, 'write')
    .filter(writesFromMemory)
    .flatMap((effect) => fileWritten(effect, call.view));
  const stale = hand && whole.map((path) => staleWrite(hand, path, historyOf(path))).find(Boolean);
  // What a call reads comes too late for what the same call writes.
  if (!stale) recordReads(call);
  return stale;
}

function note(run: Run, caller: Caller, type: 'refused' | 'unjudged', what: string): void {
  try {
    logActivity(run, [{ type, agent: handOf(caller) ?? `(${caller.role})`, what: clip(what, 400), at: Date.now() }]);
  } catch {
    // The verdict stands even if it cannot be noted.
  }
}

/** Applies an open run's plan to one tool event. Returns the reason for a refusal. */
export async function enforce(run: Run, event: ToolEvent, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  let caller = identifyCaller(run, event, env);
  let view = viewFor(run, caller);
  const effects = await effectsOfEvent(event, view, run.plan.config.commands);
  const call = (): Call => ({
    run,
    caller,
    event,
    effects,
    view: view.root === run.plan.root ? view : liveView(run.plan.root),
  });

  if (event.phase !== 'before') {
    if (caller.agent?.worktree) return undefined;
    recordAfter(call());
    if (event.phase === 'after') recordReads(call());
    return undefined;
  }

  let reason: string | undefined;
  for (const effect of effectsOf(effects, 'lint-briefs')) {
    const verdict = judgeVerb(run, caller, effect, event);
    if (typeof verdict === 'string') reason ??= verdict;
    else if (verdict !== caller) [caller, view] = [verdict, viewFor(run, verdict)];
  }
  if (caller.agent && !caller.agent.turn.seen) record(run, { type: 'seen', agent: caller.agent.id });
  // Lifted, the guard still records, so that the audit keeps its evidence.
  const lifted = isLifted(env);
  reason = lifted ? undefined : (reason ?? breach(call(), view));
  reason ??= prepare(call());
  if (lifted) return undefined;

  const [unparsed] = effectsOf(effects, 'unparsed');
  if (reason) note(run, caller, 'refused', reason.split(/(?<=\.) (?=[A-Z`])/, 1)[0] as string);
  else if (unparsed) note(run, caller, 'unjudged', `${code(clip(unparsed.command))}: ${unparsed.why}`);
  return reason;
}
