import type { ToolEvent } from '../../harnesses/event.ts';
import { liveView } from '../../repo/live-view.ts';
import type { RepoView } from '../../repo/repo.ts';
import { type Effect, effectsOf } from '../../shell/effects.ts';
import { type Run, record } from '../state/run.ts';
import { type Caller, identifyCaller } from './caller.ts';
import { effectsOfEvent, isLifted } from './effects.ts';
import { noteRefusal, noteUnparsed } from './incidents.ts';
import { staleWrite } from './overwrites.ts';
import { breachOfPlan } from './policy.ts';
import { recordAfter, recordBefore, recordRefusal, type ToolCall } from './recording.ts';
import type { Refusal } from './refusal.ts';
import { judgeVerb } from './verbs.ts';

/** The tree that a caller works in. A worktree that is yet to be made gives git nothing to answer from. */
const viewFor = (run: Run, { agent }: Caller): RepoView =>
  liveView(agent?.worktree && agent.turn.worktree?.made ? agent.worktree.dir : run.plan.root);

/** Applies an open run's plan to one tool event. */
export async function enforce(run: Run, event: ToolEvent, env: NodeJS.ProcessEnv): Promise<Refusal | undefined> {
  let caller = identifyCaller(run, event, env);
  let view = viewFor(run, caller);
  const analyse = (): Promise<Effect[]> => effectsOfEvent(event, view, run.plan.config.commands);
  const callWith = (effects: Effect[]): ToolCall => ({
    run,
    caller,
    event,
    effects,
    view: view.root === run.plan.root ? view : liveView(run.plan.root),
  });

  if (event.phase !== 'before') {
    if (!caller.agent?.worktree) await recordAfter({ run, caller, event }, async () => callWith(await analyse()));
    return undefined;
  }

  const effects = await analyse();
  let refusal: Refusal | undefined;
  for (const effect of effectsOf(effects, 'lint-briefs')) {
    const verdict = judgeVerb(run, caller, effect, event);
    if ('kind' in verdict) refusal ??= verdict;
    else if (verdict !== caller) [caller, view] = [verdict, viewFor(run, verdict)];
  }
  if (caller.agent && !caller.agent.turn.seen) record(run, { type: 'seen', agent: caller.agent.id });

  // Lifted, the guard still records, so that the audit keeps its evidence.
  const lifted = isLifted(env);
  const call = callWith(effects);
  refusal = lifted ? undefined : (refusal ?? breachOfPlan(call, view));
  if (!caller.agent?.worktree) {
    if (refusal) recordRefusal(call);
    else refusal = recordBefore(call, (opening) => (lifted ? undefined : staleWrite(run, opening)));
  }
  const [unparsed] = lifted ? [] : effectsOf(effects, 'unparsed');
  if (refusal) noteRefusal(run, caller, refusal);
  else if (unparsed) noteUnparsed(run, caller, unparsed.command);
  return refusal;
}
