import { describeError } from '../base/errors.ts';
import { dirOf } from '../base/paths.ts';
import type { ToolEvent } from '../harnesses/event.ts';
import type { Payload } from '../harnesses/harness.ts';
import { cwdOf, parsePayload, phaseOf, toEvent } from '../harnesses/payload.ts';
import { DEFAULT_DIALECT, dialectOf } from '../harnesses/registry.ts';
import { statOf } from '../repo/checkout.ts';
import { liveView } from '../repo/live-view.ts';
import { changesAnything, effectsOfEvent, isLifted } from './guard/effects.ts';
import type { Refusal } from './guard/refusal.ts';
import { findRunDir, type Run } from './state/run.ts';
import { RunStore, startOfRun, UnreadableRun } from './state/store.ts';
export interface GuardOptions {
  /** With no run open, let only the oldest live session write in a checkout. Gives the command that starts lint-briefs. */
  oneWriter?: { command(root: string): string };
  /** The harness's environment. Default: this process's. */
  env?: NodeJS.ProcessEnv;
  /** Where the harness was started. An agent's shell may have left it, and still reach back. */
  project?: string;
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

/** What the guard makes of one call. All is unset if the call passes. */
export interface Judgement {
  refusal?: Refusal;
  /** The refusal in words, and those as the harness takes them. */
  reason?: string;
  reply?: object;
}

/** When the guard fails during a run, it refuses whatever it cannot show to be harmless. */
async function afterFailure(error: unknown, dir: string, event: ToolEvent | undefined): Promise<Refusal | undefined> {
  const effects = event && (await effectsOfEvent(event, liveView(event.cwd)).catch(() => undefined));
  if (effects && !effects.some(changesAnything)) return undefined;
  const unreadable = error instanceof UnreadableRun;
  return {
    kind: 'guard-failed',
    unreadable,
    error: describeError(unreadable ? error.cause : error),
    startedAt: startOfRun(dir),
  };
}

/**
 * Answers any number of hook calls, in any repositories. Between calls it keeps what it has read of each run's plan and
 * logs, and nothing of the working tree, so each answer is the one that a new process would give.
 */
export class Session {
  private readonly stores = new Map<string, RunStore>();

  constructor(private readonly options: GuardOptions = {}) {}

  private runAt(dir: string): Run {
    for (const other of this.stores.keys()) if (other !== dir && !statOf(other)) this.stores.delete(other);
    const store = this.stores.get(dir) ?? new RunStore(dir);
    this.stores.set(dir, store);
    return store.load();
  }

  /** `input` is a harness's payload, as JSON text or parsed. */
  async judge(input: string | object): Promise<Judgement> {
    const { oneWriter, project, env = process.env } = this.options;
    let [dialect, command] = [DEFAULT_DIALECT, 'lint-briefs'];
    let payload: Payload | undefined;
    let event: ToolEvent | undefined;
    let refusal: Refusal | undefined;
    try {
      payload = typeof input === 'string' ? parsePayload(input) : (input as Payload);
      dialect = dialectOf(payload);
      event = toEvent(payload, dialect);
      const dir = event.phase === 'end' || event.phase === 'other' ? undefined : runDirFor(event, project);
      if (dir) {
        const { enforce } = await import('./guard/enforce.ts');
        const run = this.runAt(dir);
        command = run.plan.command;
        refusal = await enforce(run, event, env);
      } else if (oneWriter)
        refusal = await (await import('./guard/one-writer.ts')).oneWriter(event, oneWriter.command, env);
    } catch (error) {
      const dir = event ? runDirFor(event, project) : findRunDir(cwdOf(payload ?? {}));
      if (dir && !isLifted(env) && (!payload || phaseOf(payload, dialect) === 'before'))
        refusal = await afterFailure(error, dir, event);
    }
    if (!refusal) return {};
    const reason = (await import('./guard/refusal.ts')).wordRefusal(refusal, command).join(' ');
    return { refusal, reason, reply: dialect.refuse(`lint-briefs: ${reason}`) };
  }
}

/** The hook around one tool call: a harness's payload in, its reply out. Undefined passes the call. */
export const guard = async (input: string | object, options?: GuardOptions): Promise<object | undefined> =>
  (await new Session(options).judge(input)).reply;
