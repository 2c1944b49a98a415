import { writeFileSync } from 'node:fs';
import { unique } from '../base/collections.ts';
import { describeError, errorCode } from '../base/errors.ts';
import { shortHash } from '../base/hash.ts';
import { dirOf } from '../base/paths.ts';
import type { ToolEvent } from '../harnesses/event.ts';
import type { Dialect, Payload } from '../harnesses/harness.ts';
import { cwdOf, parsePayload, phaseOf, toEvent } from '../harnesses/payload.ts';
import { DEFAULT_DIALECT, dialectOf } from '../harnesses/registry.ts';
import { type Checkout, findCheckout, RUN_DIR, statOf } from '../repo/checkout.ts';
import { liveView } from '../repo/live-view.ts';
import { Ledgers } from './agents/ledgers.ts';
import { idleTimeIn } from './agents/presence.ts';
import { changesAnything, isLifted, readCall } from './guard/effects.ts';
import { wordNotice } from './guard/notices.ts';
import type { Refusal } from './guard/refusal.ts';
import type { Answer } from './guard/unplanned.ts';
import { type GuardSettings, Visit } from './guard/visit.ts';
import { findRunDir, type Run } from './state/run.ts';
import { RunStore, startOfRun, UnreadableRun } from './state/store.ts';

export interface GuardOptions {
  /** Guard only runs, and not agents that have no manifest. */
  runsOnly?: boolean;
  /** With no run open, also let only the oldest live session write in a checkout. */
  oneWriter?: boolean | Pick<GuardOptions, 'command'>;
  /** The command that starts lint-briefs in a checkout, for advice. Default: `lint-briefs`. */
  command?(root: string): string;
  /** The harness's environment. Default: this process's. */
  env?: NodeJS.ProcessEnv;
  /** Where the harness was started. An agent's shell may have left it, and still reach back. */
  project?: string;
  /** How long a write waits for another agent's open write to the same file. Default: 2000. */
  waitMs?: number;
}

/** What the guard makes of one call. All is unset if the call passes and there is nothing to say. */
export interface Judgement extends Answer {
  /** With no run open, a failure of the guard itself. The call passes. */
  failure?: string;
  /** The refusal or the notices in words, and those as the harness takes them. */
  reason?: string;
  reply?: object;
}

/** A call belongs to the run of its directory, else of the file that it writes, else of the harness's project. */
function runDirFor({ cwd, action }: ToolEvent, project: string | undefined): string | undefined {
  const places =
    action.kind === 'write' ? action.files.map(({ path }) => dirOf(path)) : action.kind === 'shell' ? [action.cwd] : [];
  for (const place of new Set([cwd, ...places, project ?? cwd])) {
    const dir = findRunDir(place);
    if (dir) return dir;
  }
  return undefined;
}

/** When the guard fails during a run, it refuses whatever it cannot show to be harmless. */
async function afterFailure(error: unknown, dir: string, event: ToolEvent | undefined): Promise<Refusal | undefined> {
  const reading = event && (await readCall(event, { view: liveView(event.cwd) }).catch(() => undefined));
  if (reading && !reading.effects.some(changesAnything)) return undefined;
  const unreadable = error instanceof UnreadableRun;
  return {
    kind: 'guard-failed',
    unreadable,
    error: describeError(unreadable ? error.cause : error),
    startedAt: startOfRun(dir),
  };
}

/** Whether a session has yet to hear that the guard fails. The note lies outside the repository, which may be the trouble. */
function isFirstFailure(session: string): boolean {
  try {
    writeFileSync(`${process.getBuiltinModule('node:os').tmpdir()}/lint-briefs-failed-${shortHash(session)}`, '', {
      flag: 'wx',
    });
    return true;
  } catch (error) {
    return errorCode(error) !== 'EEXIST';
  }
}

async function inWords(answer: Answer, dialect: Dialect, payload: Payload, command: () => string): Promise<Judgement> {
  const { refusal, hold, notices = [] } = answer;
  if (refusal) {
    const reason = (await import('./guard/refusal.ts')).wordRefusal(refusal, command()).join(' ');
    return { refusal, reason, reply: dialect.refuse(`lint-briefs: ${reason}`) };
  }
  if (!hold && !notices.length) return {};
  const reason = (hold ? [hold] : notices).map((notice) => wordNotice(notice, command())).join('\n');
  return hold
    ? { hold, reason, reply: dialect.hold?.(`lint-briefs: ${reason}`) }
    : { notices, reason, reply: dialect.notify?.(`lint-briefs: ${reason}`, payload) };
}

/**
 * Answers any number of hook calls, in any repositories. Between calls it keeps what it has read of plans and logs, and
 * nothing of the working tree, so each answer is the one that a new process would give.
 */
export class Session {
  private readonly stores = new Map<string, RunStore>();
  private readonly ledgers = new Ledgers();
  private readonly settings: GuardSettings;

  constructor(private readonly options: GuardOptions = {}) {
    const { oneWriter, env = process.env, waitMs } = options;
    const command =
      options.command ?? (typeof oneWriter === 'object' ? oneWriter.command : undefined) ?? (() => 'lint-briefs');
    this.settings = { env, command, waitMs, oneWriter: !!oneWriter };
  }

  private runAt(dir: string): Run {
    for (const other of this.stores.keys()) if (other !== dir && !statOf(other)) this.stores.delete(other);
    const store = this.stores.get(dir) ?? new RunStore(dir);
    this.stores.set(dir, store);
    return store.load();
  }

  /** Notes the caller among the agents of its clone, if its harness says who it is. */
  private visit(event: ToolEvent, runDir: string | undefined): Visit | undefined {
    const { runsOnly, oneWriter, project } = this.options;
    if (runsOnly || !event.session || !(event.knows === 'subagents' || (oneWriter && !runDir))) return undefined;
    const places = [project ?? event.cwd, event.cwd];
    const isOfRun = (one: Checkout): boolean => !runDir || `${one.commonDir}/${RUN_DIR}` === runDir;
    const home =
      unique(places)
        .map((place) => findCheckout(place))
        .find((one) => one && isOfRun(one)) ?? (runDir ? findCheckout(this.runAt(runDir).plan.root) : undefined);
    const visit = home && new Visit(event, home, this.settings, this.ledgers);
    visit?.arrive();
    return visit;
  }

  /** A run's claims hold without the list of agents. */
  private visitUnlessFailing(event: ToolEvent, runDir: string | undefined): Visit | undefined {
    try {
      return this.visit(event, runDir);
    } catch (error) {
      if (runDir && errorCode(error)) return undefined;
      throw error;
    }
  }

  private async answerInRun(run: Run, event: ToolEvent, visit: Visit | undefined): Promise<Answer> {
    const attendance = visit?.self && { presence: visit.presence, self: visit.self };
    const { role, ...answer } = await (await import('./guard/enforce.ts')).enforce(
      run,
      event,
      this.settings,
      attendance,
    );
    const isCovered = (root: string): boolean =>
      root === run.plan.root || run.agents.some(({ worktree }) => worktree?.dir === root);
    if (answer.refusal || !visit || (role !== 'unplanned' && isCovered(visit.here.root))) return answer;
    const elsewhere = await (await import('./guard/unplanned.ts')).guardUnplanned(visit, isCovered);
    return elsewhere.refusal ? elsewhere : { notices: [...(answer.notices ?? []), ...(elsewhere.notices ?? [])] };
  }

  private async answer(event: ToolEvent, runDir: string | undefined): Promise<Answer & { command(): string }> {
    const visit = this.visitUnlessFailing(event, runDir);
    const run = runDir === undefined ? undefined : this.runAt(runDir);
    const isLifecycle = event.phase === 'start' || event.phase === 'end';
    const lifecycle =
      isLifecycle || event.action.kind === 'spawn' || event.action.kind === 'stop'
        ? await import('./guard/lifecycle.ts')
        : undefined;
    let answer: Answer = {};
    if (isLifecycle) answer = (visit && lifecycle?.answerLifecycle(visit, run)) ?? {};
    else if (run) answer = await this.answerInRun(run, event, visit);
    else if (visit) answer = await (await import('./guard/unplanned.ts')).guardUnplanned(visit);
    if (visit && !isLifecycle) lifecycle?.noteSubagents(visit, run);
    await visit?.conclude(run);
    return { ...answer, command: () => run?.plan.command ?? this.settings.command(visit?.here.root ?? event.cwd) };
  }

  /** Lets the call pass, and tells the user once. A ledger that is damaged gives way to a new one. */
  private failOpen(error: unknown, dialect: Dialect, event: ToolEvent | undefined): Judgement {
    const failure = describeError(error);
    const checkout = event && findCheckout(event.cwd);
    if (checkout) this.ledgers.replaceIfDamaged(checkout, idleTimeIn(this.settings.env));
    if (!checkout || !isFirstFailure(`${checkout.commonDir} ${event.session}`)) return { failure };
    const reason = `the guard failed, and let a call pass unchecked: ${failure}. It will keep trying, and will not say this again in this session.`;
    return { failure, reason, reply: dialect.warn?.(`lint-briefs: ${reason}`) };
  }

  /** `input` is a harness's payload, as JSON text or parsed. */
  async judge(input: string | object): Promise<Judgement> {
    const { project } = this.options;
    let dialect = DEFAULT_DIALECT;
    let payload: Payload | undefined;
    let event: ToolEvent | undefined;
    try {
      payload = typeof input === 'string' ? parsePayload(input) : (input as Payload);
      dialect = dialectOf(payload);
      event = toEvent(payload, dialect);
      if (event.phase === 'other') return {};
      const { command, ...answer } = await this.answer(event, runDirFor(event, project));
      return await inWords(answer, dialect, payload, command);
    } catch (error) {
      const dir = event ? runDirFor(event, project) : findRunDir(cwdOf(payload ?? {}));
      if (!dir) return this.failOpen(error, dialect, event);
      const isJudged = !isLifted(this.settings.env) && (!payload || phaseOf(payload, dialect) === 'before');
      return inWords(
        { refusal: isJudged ? await afterFailure(error, dir, event) : undefined },
        dialect,
        payload ?? {},
        () => 'lint-briefs',
      );
    }
  }
}

/** The hook around one tool call: a harness's payload in, its reply out. Undefined passes the call. */
export const guard = async (input: string | object, options?: GuardOptions): Promise<object | undefined> =>
  (await new Session(options).judge(input)).reply;
