import { anyHolds, isFileGlob } from '../claims/glob.ts';
import { type Effect, type EffectOf, effectsOf } from '../commands/effects.ts';
import { filesReached, reachedBy } from '../commands/written.ts';
import { unique } from '../core/collections.ts';
import { isAbsolute, nameOf } from '../core/paths.ts';
import type { RepoView } from '../repo/repo.ts';
import { type Activity, activityByPath, type Credit, isVersion, logActivity, readActivity } from '../state/activity.ts';
import { byOwnership, type Crediting, observe, observeTree } from '../state/observe.ts';
import { claimsOf, type Run } from '../state/run.ts';
import { type Caller, handOf } from './caller.ts';
import type { Action, ToolEvent } from './event.ts';

/** A call, with what it does to the shared tree. */
export interface Call {
  run: Run;
  caller: Caller;
  event: ToolEvent;
  effects: Effect[];
  /** Of the shared tree. */
  view: RepoView;
}

/** The one file of the shared tree that a write names, if it names one. */
export function fileWritten({ target, action }: EffectOf<'write'>, view: RepoView): string[] {
  const reached = target && action !== 'stage' ? reachedBy(target, view) : undefined;
  return reached &&
    !reached.outside &&
    reached.sets.every(({ glob }) => isFileGlob(glob)) &&
    !/^\.git(?:\/|$)/.test(reached.base)
    ? [reached.base]
    : [];
}

/** Snapshots named files. Ignored ones may hold secrets, so only those are kept that a claim has put on record. */
function observeNamed({ run, view }: Call, paths: string[], credit: Crediting): (path: string) => Activity[] {
  if (!paths.length) return () => [];
  const known = activityByPath(run);
  const histories = new Map(unique(paths).map((path) => [path, known(path)]));
  const kept = [...histories].filter(([path, history]) => history.length || !view.ignored(path)).map(([path]) => path);
  for (const version of observe(run, kept, (path) => histories.get(path)?.findLast(isVersion), credit))
    histories.get(version.path)?.push(version);
  return (path) => histories.get(path) ?? [];
}

/** The agents at work in the shared tree whose files some writes reach. */
export function ownersReached(run: Run, writes: EffectOf<'write'>[], view: RepoView): string[] {
  const reached = writes
    .flatMap(({ target, action }) => (target && action !== 'stage' ? reachedBy(target, view) : []))
    .filter(({ outside }) => !outside);
  const ownership = byOwnership(run);
  return unique(reached.flatMap((one) => filesReached(one, view)).flatMap((path) => ownership({ path }).likely ?? []));
}

/** A search shows a few lines, and leaves the reader's picture of the rest as old as it was. */
const SEARCH = /^(?:[ef]?grep|rg|ag|head|tail|g?awk|g?sed -n)\b/;

function readsAll(action: Action, text: () => string | undefined): boolean {
  const { offset = 0, limit } = action.kind === 'read' ? action : {};
  return offset <= 1 && (limit === undefined || limit >= (text()?.trimEnd().split('\n').length ?? 0));
}

/** Notes which state of its own files the caller has seen. */
export function recordReads(call: Call): void {
  const { run, caller, effects, view } = call;
  const by = handOf(caller);
  const paths = effectsOf(effects, 'read')
    .filter(
      ({ command, path, piped }) =>
        !piped && !SEARCH.test(command) && readsAll(call.event.action, () => view.read(view.real(path))),
    )
    .map(({ path }) => view.real(path))
    .filter((path) => !isAbsolute(path) && view.kind(path) === 'file')
    .filter((path) =>
      caller.agent
        ? anyHolds(claimsOf(caller.agent), path)
        : run.agents.some((agent) => anyHolds(claimsOf(agent), path)) ||
          anyHolds([...run.plan.dispatcher, ...run.plan.afterwards], path),
    );
  if (!by || !paths.length) return;
  observeNamed(call, paths, byOwnership(run));
  logActivity(
    run,
    paths.map((path) => ({ type: 'read', path, by })),
  );
}

/** Records what others did to the files that a call is about to write, so that the call is not credited with it. */
export function recordBefore(call: Call): (path: string) => Activity[] {
  const { run, caller, event, effects, view } = call;
  const agent = handOf(caller);
  if (agent && event.action.kind === 'shell') logActivity(run, [{ type: 'call', agent, at: Date.now() }]);
  const paths = effectsOf(effects, 'write').flatMap((effect) => fileWritten(effect, view));
  return observeNamed(call, paths, byOwnership(run));
}

/** File times lag the clock by up to a tick. */
const CLOCK_SLACK_MS = 10;

/** Records what a call changed. A shell may have run anything, so after one the whole tree is looked at. */
export function recordAfter(call: Call): void {
  const { run, caller, event, effects, view } = call;
  const hand = handOf(caller);
  const writes = effectsOf(effects, 'write').filter(({ action }) => action !== 'stage');
  const ownership = byOwnership(run);
  const credit = (path: string, sure: boolean): Credit =>
    sure && hand ? { by: hand } : { ...ownership({ path }), during: hand };

  if (event.action.kind !== 'shell') {
    const paths = writes.flatMap((effect) => fileWritten(effect, view));
    observeNamed(call, paths, ({ path }) => credit(path, event.phase === 'after'));
    return;
  }
  const { command } = event.action;
  const activity = readActivity(run);
  const began = activity.findLast((entry) => entry.type === 'call' && entry.agent === hand);
  const since = began?.type === 'call' ? began.at - CLOCK_SLACK_MS : 0;
  const targets = writes.flatMap(({ target }) => (target ? reachedBy(target, view).sets : []));
  const wide = effectsOf(effects, 'reach').some(({ reach }) => reach === 'tree' || reach === 'discard');
  const stashed = effectsOf(effects, 'reach').some((effect) => /^git\b.* stash\b/.test(effect.command)) || undefined;
  const acrossOwners = !hand && (wide || ownersReached(run, writes, view).length > 1);
  observeTree(
    run,
    ({ path, changedAt = Infinity, unsettled }) => {
      const reached = anyHolds(targets, path) || (wide && !unsettled);
      // Whoever made this call, it was not at work on its own files alone.
      if (acrossOwners && reached) return {};
      // Calls overlap, so an unknown program's write is its caller's only if the command names a file that nobody else has.
      const plausible = command.includes(nameOf(path)) && (ownership({ path }).likely ?? hand) === hand;
      return { ...credit(path, changedAt >= since && (reached || plausible)), stashed };
    },
    activity,
  );
}
