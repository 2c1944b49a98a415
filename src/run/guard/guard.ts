import { describeError } from '../../base/errors.ts';
import { dirOf } from '../../base/paths.ts';
import { claude, DIALECTS } from '../../harnesses/dialects.ts';
import type { Payload, ToolEvent } from '../../harnesses/event.ts';
import { cwdOf, parsePayload, phaseOf, toEvent } from '../../harnesses/payload.ts';
import { liveView } from '../../repo/live-view.ts';
import { findRunDir, loadRun, UnreadableRun, wayOut } from '../state/run.ts';
import { changesAnything, effectsOfEvent, isLifted } from './effects.ts';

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

/** When the guard fails during a run, it refuses whatever it cannot show to be harmless. */
async function afterFailure(error: unknown, dir: string, event: ToolEvent | undefined): Promise<string | undefined> {
  const effects = event && (await effectsOfEvent(event, liveView(event.cwd)).catch(() => undefined));
  if (effects && !effects.some(changesAnything)) return undefined;
  const cause =
    error instanceof UnreadableRun ? error.message : `the guard failed: ${describeError(error)}. ${wayOut(dir)}`;
  return `Writes are refused, because ${cause}`;
}

/** The hook around each tool call: a harness's payload in, its reply out. Undefined passes the call. */
export async function guard(
  input: string | object,
  { oneWriter, project, env = process.env }: GuardOptions = {},
): Promise<object | undefined> {
  let payload: Payload | undefined;
  let event: ToolEvent | undefined;
  let dialect = claude;
  let reason: string | undefined;
  try {
    const given = typeof input === 'string' ? parsePayload(input) : (input as Payload);
    payload = given;
    dialect = DIALECTS.find(({ recognises }) => recognises(given)) ?? claude;
    event = toEvent(given, dialect);
    const dir = event.phase === 'end' || event.phase === 'other' ? undefined : runDirFor(event, project);
    if (dir) reason = await (await import('./enforce.ts')).enforce(loadRun(dir), event, env);
    else if (oneWriter) reason = await (await import('./one-writer.ts')).oneWriter(event, oneWriter.command, env);
  } catch (error) {
    const dir = event ? runDirFor(event, project) : findRunDir(cwdOf(payload ?? {}));
    const lifted = isLifted(env);
    if (dir && !lifted && (!payload || phaseOf(payload) === 'before')) reason = await afterFailure(error, dir, event);
  }
  return reason ? dialect.refuse(`lint-briefs: ${reason}`) : undefined;
}
