import { skimCommandLine } from '../../base/command-line.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { dirOf } from '../../base/paths.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import type { Call } from '../../ledger/calls.ts';
import { claimsOf } from '../../plan/frozen.ts';
import { checkoutsOf } from '../../repo/checkout.ts';
import { liveView, viewWithout } from '../../repo/live-view.ts';
import type { RepoView } from '../../repo/repo.ts';
import { type Effect, effectsOf } from '../../shell/effects.ts';
import { enrol } from '../agents/ledgers.ts';
import { ledgerClaims, rolesIn } from '../state/recording.ts';
import { memberNamed, type Run } from '../state/run.ts';
import { authorOf, type Caller, identifyCaller } from './caller.ts';
import { harmInCompany, noteBackground, type Standpoint, surroundingsOf } from './company.ts';
import { isAttended, noteLead, noteSeen, noteSpawn, standpointIn } from './crew.ts';
import { isLifted, type Reading, readCall } from './effects.ts';
import { newsOfGrants } from './grant-news.ts';
import { filesEdited, noticesFor } from './inbox.ts';
import { noteRefusal, noteUnparsed } from './incidents.ts';
import type { Notice } from './notices.ts';
import { staleWrite } from './overwrites.ts';
import { breachOfPlan } from './policy.ts';
import { inTurn } from './queue.ts';
import { type Recorder, recordAfter, recordBefore, recordRefusal, type ToolCall } from './recording.ts';
import type { Refusal } from './refusal.ts';
import { harmToSharers } from './shares.ts';
import type { Answer } from './unplanned.ts';
import { judgeVerb } from './verbs.ts';
import type { Attendance, GuardSettings } from './visit.ts';

/** A worktree inside the shared tree, as a harness makes for a subagent, is no part of it. */
const sharedView = ({ dir, plan }: Run): RepoView =>
  viewWithout(plan.root, checkoutsOf({ commonDir: dirOf(dirOf(dir)) }));

/** The tree that a caller works in. A worktree that is yet to be made gives git nothing to answer from. */
const viewFor = (run: Run, { agent }: Caller): RepoView =>
  agent?.worktree && agent.turn.worktree?.made ? liveView(agent.worktree.dir) : sharedView(run);

function recorderFor(run: Run, caller: Caller, event: ToolEvent): Recorder {
  const mayChange = (path: string): boolean =>
    caller.agent ? anyHolds(claimsOf(caller.agent), path) : caller.role === 'dispatcher' || caller.role === 'unplanned';
  return { ledger: run.ledger, claims: ledgerClaims(run), author: authorOf(caller), event, mayChange };
}

/** The dispatcher answers for the work of agents whose turn is over. */
function ownWorkOf(run: Run, caller: Caller, standpoint: Standpoint | undefined): (author: string) => boolean {
  if (caller.role === 'unplanned') return (author) => standpoint?.relate(author).is === 'own';
  if (caller.role === 'dispatcher')
    return (author) => author === DISPATCHER || memberNamed(run, author)?.turn.state === 'done';
  return (author) => author === caller.agent?.id;
}

/** One call in the tree of an open run. */
class RunGuard {
  caller: Caller;

  constructor(
    private readonly run: Run,
    private readonly event: ToolEvent,
    private readonly settings: GuardSettings,
    private readonly attendance?: Attendance,
  ) {
    this.caller = identifyCaller(run, event, settings.env, attendance);
    if (attendance && this.caller.role === 'unplanned')
      enrol(run.ledger, [
        ...attendance.presence.present.filter(({ id }) => id === attendance.self.lead),
        attendance.self,
      ]);
  }

  private analyse(): Promise<Reading> {
    const { run, caller } = this;
    return readCall(this.event, { view: viewFor(run, caller), rows: run.plan.config.commands, env: caller.agent?.env });
  }

  private callWith(reading: Reading): ToolCall {
    return { ...recorderFor(this.run, this.caller, this.event), ...reading, view: sharedView(this.run) };
  }

  private standpoint(): Standpoint | undefined {
    return this.attendance && standpointIn(this.run, this.caller, this.attendance);
  }

  private async notices(call?: ToolCall, standpoint = this.standpoint()): Promise<Notice[]> {
    const { run, caller, event } = this;
    if (!authorOf(caller) || event.knows !== 'subagents' || event.phase === 'failed') return [];
    const edits = call && standpoint && { paths: filesEdited(call), around: surroundingsOf(call, standpoint) };
    const news = caller.agent && newsOfGrants(run, caller.agent, event.cwd);
    return noticesFor(recorderFor(run, caller, event), rolesIn(run), ownWorkOf(run, caller, standpoint), edits, news);
  }

  async after(): Promise<Answer> {
    const { run, event } = this;
    // The hook before `run start` came when there was no run yet.
    if (
      event.phase === 'after' &&
      event.action.kind === 'shell' &&
      /\brun\b.*\bstart\b/.test(event.action.command) &&
      !this.caller.agent
    ) {
      const starts = effectsOf((await this.analyse()).effects, 'lint-briefs').some(
        ({ args }) => skimCommandLine(args).name === 'run start',
      );
      if (starts) noteLead(run, event.session);
      if (starts) this.caller = identifyCaller(run, event, this.settings.env, this.attendance);
    }
    if (this.caller.agent?.worktree) return {};
    await recordAfter(recorderFor(run, this.caller, event), async () => this.callWith(await this.analyse()));
    return { notices: await this.notices() };
  }

  /** A call of lint-briefs itself may be refused, or may tell who the caller is. */
  private judgeVerbs(effects: Effect[]): Refusal | undefined {
    let refusal: Refusal | undefined;
    for (const effect of effectsOf(effects, 'lint-briefs')) {
      const verdict = judgeVerb(this.run, this.caller, effect, this.event, this.attendance?.presence);
      if ('kind' in verdict) refusal ??= verdict;
      else this.caller = verdict;
    }
    return refusal;
  }

  private breach(call: ToolCall): Refusal | undefined {
    const { run, caller, attendance } = this;
    // The claims of a run that everyone has left lock nobody out.
    if (caller.role === 'unplanned' && attendance && !isAttended(run, attendance.presence)) return undefined;
    return breachOfPlan(run, caller, call, caller.agent?.worktree ? viewFor(run, caller) : call.view, attendance);
  }

  async before(): Promise<Answer> {
    const { run, settings } = this;
    const reading = await this.analyse();
    const { effects } = reading;
    const ofVerbs = this.judgeVerbs(effects);
    const { caller } = this;
    noteSeen(run, caller, this.attendance);
    // Lifted, the guard still records, so that the audit keeps its evidence.
    const isJudged = !isLifted(settings.env);
    const [call, standpoint] = [this.callWith(reading), this.standpoint()];
    const isRecorded = !caller.agent?.worktree;
    const harmOf = (opening: Call): Refusal | undefined =>
      (caller.role === 'unplanned' ? undefined : staleWrite(run.ledger, opening)) ??
      (caller.agent && harmToSharers(run, caller.agent, call, opening)) ??
      (standpoint && harmInCompany(call, opening, standpoint));
    const open = (): Refusal | undefined => {
      const breach = isJudged ? (ofVerbs ?? this.breach(call)) : undefined;
      if (!isRecorded) return breach;
      if (breach) recordRefusal(call);
      return breach ?? recordBefore(call, (opening) => (isJudged ? harmOf(opening) : undefined));
    };
    const refusal = isJudged && isRecorded ? await inTurn(call, settings.waitMs, open) : open();
    const who = authorOf(caller) ?? `(${caller.role})`;
    if (refusal) {
      noteRefusal(run.ledger, who, refusal, run.plan.command);
      return { refusal };
    }
    const [unparsed] = isJudged ? effectsOf(effects, 'unparsed') : [];
    if (unparsed) noteUnparsed(run.ledger, who, unparsed.command);
    if (this.attendance) noteBackground(call, this.attendance);
    return { notices: isRecorded ? await this.notices(call, standpoint) : [] };
  }
}

/** Applies an open run's plans to a tool call. `role` says what part the caller has in them. */
export async function enforce(
  run: Run,
  event: ToolEvent,
  settings: GuardSettings,
  attendance?: Attendance,
): Promise<Answer & Pick<Caller, 'role'>> {
  const guard = new RunGuard(run, event, settings, attendance);
  const answer = await (event.phase === 'before' ? guard.before() : guard.after());
  if (!answer.refusal) noteSpawn(run, event, attendance?.presence);
  return { ...answer, role: guard.caller.role };
}
