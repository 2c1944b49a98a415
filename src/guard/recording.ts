import { anyHolds, isFileGlob } from '../claims/glob.ts';
import { type Effect, type EffectOf, effectsOf } from '../commands/effects.ts';
import { reachedBy } from '../commands/written.ts';
import { unique } from '../core/collections.ts';
import { isAbsolute, nameOf } from '../core/paths.ts';
import type { RepoView } from '../repo/repo.ts';
import { type Activity, activityByPath, type Credit, isVersion, logActivity, readActivity } from '../state/activity.ts';
import { type Crediting, observe, observeTree, soleOwner } from '../state/observe.ts';
import { claimsOf, type Run } from '../state/run.ts';
import { type Caller, handOf } from './caller.ts';
import type { ToolEvent } from './event.ts';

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

function unexplained(run: Run): Crediting {
  const ownerOf = soleOwner(run);
  return ({ path }) => ({ likely: ownerOf(path) });
}

/** A search shows a few lines, and leaves the reader's picture of the rest as old as it was. */
const SEARCH = /^(?:[ef]?grep|rg|ag|head|tail)\b/;

/** Notes which state of its own files the caller has seen. */
export function recordReads(call: Call): void {
  const { run, caller, effects, view } = call;
  const by = handOf(caller);
  const paths = effectsOf(effects, 'read')
    .filter(({ command }) => !SEARCH.test(command))
    .map(({ path }) => view.real(path))
    .filter((path) => !isAbsolute(path) && view.kind(path) === 'file')
    .filter((path) =>
      caller.agent
        ? anyHolds(claimsOf(caller.agent), path)
        : run.agents.some((agent) => anyHolds(claimsOf(agent), path)) ||
          anyHolds([...run.plan.dispatcher, ...run.plan.afterwards], path),
    );
  if (!by || !paths.length) return;
  observeNamed(call, paths, unexplained(run));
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
  return observeNamed(call, paths, unexplained(run));
}

/** File times lag the clock by up to a tick. */
const CLOCK_SLACK_MS = 10;

/** Records what a call changed. A shell may have run anything, so after one the whole tree is looked at. */
export function recordAfter(call: Call): void {
  const { run, caller, event, effects, view } = call;
  const hand = handOf(caller);
  const writes = effectsOf(effects, 'write').filter(({ action }) => action !== 'stage');
  const ownerOf = soleOwner(run);
  const credit = (path: string, sure: boolean): Credit =>
    sure && hand ? { by: hand } : { likely: ownerOf(path), during: hand };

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
  observeTree(
    run,
    ({ path, changedAt = Infinity, unsettled }) => {
      const [named, owner] = [command.includes(nameOf(path)), ownerOf(path)];
      // An unknown program's writes are its caller's if they are to its own files, or to nobody's that it names.
      const plausible = owner ? owner === hand && (named || !unsettled) : named;
      return credit(path, changedAt >= since && (anyHolds(targets, path) || plausible || (wide && !unsettled)));
    },
    activity,
  );
}
