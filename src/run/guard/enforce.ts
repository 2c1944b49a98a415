import { groupBy, unique } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { isAbsolute } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { clip, list } from '../../base/words.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import { everyHarness } from '../../harnesses/files.ts';
import { enter } from '../../ledger/entries.ts';
import { judge } from '../../ownership/judge.ts';
import { liveView } from '../../repo/live-view.ts';
import type { RepoView } from '../../repo/repo.ts';
import { type Effect, effectsOf } from '../../shell/effects.ts';
import { commandTable, programName } from '../../shell/table.ts';
import { filesReached } from '../../shell/targets.ts';
import { ledgerClaims } from '../state/recording.ts';
import { atWork, memberNamed, type Run, record } from '../state/run.ts';
import { authorOf, type Caller, identifyCaller } from './caller.ts';
import { changesAnything, effectsOfEvent, FILE_TOOL, isLifted } from './effects.ts';
import { erasingRestore, staleWrite } from './overwrites.ts';
import { explain } from './reasons.ts';
import { intentOf, recordAfter, recordBefore, recordRefusal, type ToolCall } from './recording.ts';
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

/** The reason for a refusal, given a way to show the command. */
type Objection = (show: (command: string) => string) => string;

const plainly = (reason: string | undefined): Objection | undefined => (reason ? () => reason : undefined);

/** One command over several agents' files is wrong whoever runs it. */
function acrossClaims(run: Run, effects: Effect[], view: RepoView): Objection | undefined {
  const writes = effectsOf(effects, 'write').filter(({ command }) => command !== FILE_TOOL);
  const { ownersOf } = ledgerClaims(run);
  for (const [command, group] of groupBy(writes, (effect) => effect.command)) {
    const sets = group.flatMap((effect) => intentOf(effect, view)).flatMap(({ files }) => files);
    const holders = filesReached({ sets }, view).map(ownersOf);
    const owners = unique(holders.flatMap((ids) => (ids.length === 1 && ids[0] !== DISPATCHER ? ids : [])));
    if (owners.length > 1)
      return (show) =>
        `${code(clip(show(command)))} changes the files of ${list(owners.map(code))}, who are at work at the same time. Run it on your own files alone.`;
  }
  return undefined;
}

/** Why the plan forbids a call, if it does. */
function breach({ run, caller, event, effects }: ToolCall, view: RepoView): Objection | undefined {
  if (!effects.some(changesAnything)) return plainly(secondWorktree(run, event));
  const free = (caller.role === 'dispatcher' || caller.role === 'unknown') && !atWork(run).length;
  const refusal = free ? undefined : judge(effects, scopeOf(run, caller, view));
  if (refusal) return (show) => explain(run, caller, { ...refusal, command: show(refusal.command) });
  if (caller.role === 'unknown') return acrossClaims(run, effects, view);
  const restoring =
    caller.agent && !caller.agent.worktree ? erasingRestore(run, caller.agent, effects, view) : undefined;
  return plainly(restoring ?? liftsTheGuard(caller, effects, view));
}

/** Only a command's program is kept, with its subcommand if the table knows that. The rest may hold credentials. */
function withoutArguments(command: string): string {
  const words = command.replace(/^(?:\w+=\S*\s+)+/, '').split(/\s+/);
  const program = /^[\w./-]*$/.test(words[0] ?? '') ? programName(words[0] ?? '') : '';
  const known = commandTable([])(program).some((row) =>
    row.run
      .split(' ')[1]
      ?.split('|')
      .includes(words[1] ?? ''),
  );
  const kept = words.slice(0, known ? 2 : 1);
  return command && `${[program, ...kept.slice(1)].join(' ')}${words.length > kept.length || !program ? ' …' : ''}`;
}

function note(run: Run, caller: Caller, type: 'refused' | 'unjudged', what: string): void {
  try {
    enter(run.ledger, [{ type, agent: authorOf(caller) ?? `(${caller.role})`, what: clip(what, 400), at: Date.now() }]);
  } catch {
    // The verdict stands even if it cannot be noted.
  }
}

/** Applies an open run's plan to one tool event. Returns the reason for a refusal. */
export async function enforce(run: Run, event: ToolEvent, env: NodeJS.ProcessEnv): Promise<string | undefined> {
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
  let objection: Objection | undefined;
  for (const effect of effectsOf(effects, 'lint-briefs')) {
    const verdict = judgeVerb(run, caller, effect, event);
    if (typeof verdict === 'string') objection ??= plainly(verdict);
    else if (verdict !== caller) [caller, view] = [verdict, viewFor(run, verdict)];
  }
  if (caller.agent && !caller.agent.turn.seen) record(run, { type: 'seen', agent: caller.agent.id });
  // Lifted, the guard still records, so that the audit keeps its evidence.
  const lifted = isLifted(env);
  const call = callWith(effects);
  objection = lifted ? undefined : (objection ?? breach(call, view));
  if (!caller.agent?.worktree) {
    if (objection) recordRefusal(call);
    else objection = plainly(recordBefore(call, (opening) => (lifted ? undefined : staleWrite(run, opening))));
  }
  if (lifted) return undefined;

  const [unparsed] = effectsOf(effects, 'unparsed');
  if (objection) note(run, caller, 'refused', objection(withoutArguments).split(/(?<=\.) (?=[A-Z`])/, 1)[0] as string);
  else if (unparsed) note(run, caller, 'unjudged', `${code(withoutArguments(unparsed.command))} could not be parsed.`);
  return objection?.(String);
}
