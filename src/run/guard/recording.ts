// Tells the ledger of a call: what it is understood to do, and what to look at before and after it.

import { lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { unique } from '../../base/collections.ts';
import { isFileGlob, toGlob, WHOLE_TREE } from '../../base/globs/glob.ts';
import { shortHash } from '../../base/hash.ts';
import { child, isAbsolute, nameOf } from '../../base/paths.ts';
import type { ToolAction, ToolEvent } from '../../harnesses/event.ts';
import {
  beginCall,
  type Call,
  digestOf,
  endCall,
  forgetEarlierCalls,
  type Intent,
  mayWrite,
  openCall,
} from '../../ledger/calls.ts';
import { stampOf } from '../../ledger/disk.ts';
import { ANONYMOUS, enter, type Ledger } from '../../ledger/entries.ts';
import { type Claims, observe } from '../../ledger/observe.ts';
import { takesFromGit } from '../../ownership/peers.ts';
import { statOf } from '../../repo/checkout.ts';
import type { RepoView } from '../../repo/repo.ts';
import { type EffectOf, effectsOf } from '../../shell/effects.ts';
import { engulfs, reachedBy } from '../../shell/targets.ts';
import { FILE_TOOL, type Reading } from './effects.ts';
import type { Refusal } from './refusal.ts';

/** Where a call is recorded, and as whose. */
export interface Recorder {
  ledger: Ledger;
  /** Undefined with no run open. */
  claims?: Claims;
  /** Undefined for a caller that cannot be told. */
  author?: string;
  event: ToolEvent;
  /** Its reads of a file matter only if it may come to write that. */
  mayChange(path: string): boolean;
}

/** A tool call, with what it does to the ledger's tree. */
export interface ToolCall extends Recorder, Reading {
  view: RepoView;
}

function verbOf(effect: EffectOf<'write'>): Intent['does'] | undefined {
  const { action, source, command } = effect;
  if (action === 'stage') return undefined;
  if (action === 'overwrite') return source === 'caller' ? 'write' : source === 'git' ? 'restore' : 'replace';
  if (action !== 'edit') return action;
  return command === FILE_TOOL ? 'edit' : takesFromGit(effect) ? 'replace' : 'rewrite';
}

/** What a write does to the shared tree, if it reaches there. */
export function intentOf(effect: EffectOf<'write'>, view: RepoView): Intent[] {
  const [does, reached] = [verbOf(effect), effect.target && reachedBy(effect.target, view)];
  if (!does || !reached || /^\.git(?:\/|$)/.test(reached.base)) return [];
  if (reached.outside) return engulfs(reached, view.root) ? [{ files: WHOLE_TREE, does }] : [];
  return [{ files: reached.sets, does }];
}

/** A command that names a symlink may remove or replace the link itself, and not what that leads to. */
function intentOnLink(effect: EffectOf<'write'>, view: RepoView): Intent[] {
  const [does, glob] = [verbOf(effect), effect.target && toGlob(effect.target.path)];
  if (!does || !glob || glob.rest || effect.command === FILE_TOOL || !statOf(glob.base)) return [];
  if (!lstatSync(glob.base, { throwIfNoEntry: false })?.isSymbolicLink()) return [];
  const base = child(view.real(dirname(glob.base)), nameOf(glob.base));
  return isAbsolute(base) || /^\.git\//.test(base) ? [] : [{ files: [{ glob: { base, rest: '' }, except: [] }], does }];
}

/** The files that some intents name one by one. */
export const filesNamed = (intents: Intent[]): string[] =>
  unique(intents.flatMap(({ files }) => files.flatMap(({ glob }) => (isFileGlob(glob) ? glob.base : []))));

/** The same before and after a call, with or without an id from the harness. */
function idOf({ author, event: { id, action } }: Recorder): string {
  const subject =
    action.kind === 'shell' ? action.command : action.kind === 'write' ? action.files[0]?.path : action.kind;
  const text = `${author} ${id} ${subject?.slice(0, 2000)}`;
  return `${shortHash(text)}-${shortHash(text, 2_654_435_761)}`;
}

export function describeCall(toolCall: ToolCall): Call {
  const { author, event, effects, view } = toolCall;
  const { action } = event;
  const writes = effectsOf(effects, 'write');
  const reaches = effectsOf(effects, 'reach').filter(({ cwd }) => !isAbsolute(view.real(cwd ?? '')));
  const wide = reaches.flatMap(({ reach, affects }): Intent[] =>
    reach === 'discard'
      ? [{ files: WHOLE_TREE, does: 'restore', sparesNew: (affects ?? 'tracked') === 'tracked' }]
      : reach === 'tree'
        ? [{ files: WHOLE_TREE, does: 'check-out' }]
        : [],
  );
  const intents = writes.flatMap((effect, n) => {
    const { replacements, content } = (action.kind === 'write' && action.files[n]) || {};
    return [...intentOf(effect, view), ...intentOnLink(effect, view)].map((intent) => ({
      ...intent,
      replacements,
      digest: content === undefined ? undefined : digestOf(Buffer.from(content)),
    }));
  });
  const opaque =
    action.kind === 'unknown' ||
    effects.some(({ kind }) => kind === 'opaque' || kind === 'unparsed') ||
    writes.some(({ target, action: does }) => !target && does !== 'stage');
  const background =
    effects.some(({ kind }) => kind === 'background') || (action.kind === 'shell' && !!action.background);
  const commits = effects.some((effect) => effect.commits);
  return {
    id: idOf(toolCall),
    agent: author ?? ANONYMOUS,
    began: Date.now(),
    // A commit changes no file, though its hooks may.
    intents: [...intents, ...(commits ? wide.filter(({ does }) => does === 'restore') : wide)],
    opaque,
    lingers: background && (opaque || intents.length > 0),
    commits,
    stages:
      writes.some(
        (write) =>
          write.action === 'stage' &&
          !write.commits &&
          !!write.target &&
          !isAbsolute(view.real(toGlob(write.target.path).base)),
      ) || undefined,
    commitsIndex: reaches.some((effect) => effect.commits && effect.reach === 'tree') || undefined,
  };
}

/** Returns the files that the call names and that are on record. */
function look({ ledger, claims }: Recorder, call: Call, ending?: Call): Set<string> {
  const everywhere =
    call.opaque || call.commits || call.intents.some(({ files }) => files.some(({ glob }) => !isFileGlob(glob)));
  return observe(ledger, { paths: filesNamed(call.intents), everywhere, claims, caller: call.agent, ending });
}

function readsAll(action: ToolAction, text: () => string | undefined): boolean {
  const { offset = 0, limit } = action.kind === 'read' ? action : {};
  return offset <= 1 && (limit === undefined || limit >= (text()?.trimEnd().split('\n').length ?? 0));
}

/** The files that a call shows its caller whole, of those that the caller may come to write. */
function filesRead({ mayChange, event, effects, view }: ToolCall): string[] {
  return effectsOf(effects, 'read')
    .filter(({ path, partial }) => !partial && readsAll(event.action, () => view.read(view.real(path))))
    .map(({ path }) => view.real(path))
    .filter((path) => !isAbsolute(path) && view.kind(path) === 'file')
    .filter(mayChange);
}

function recordReads({ ledger, claims, author = ANONYMOUS }: Recorder, paths: string[]): void {
  const stamps = paths.map((path) => stampOf(`${ledger.root}/${path}`));
  if (paths.length) observe(ledger, { paths, recordedOnly: true, claims });
  enter(
    ledger,
    paths.map((path, n) => ({ type: 'read', path, by: author, stamp: stamps[n] })),
  );
}

/** For a call that will not run. */
export function recordRefusal({ ledger, claims, author = ANONYMOUS }: Recorder): void {
  observe(ledger, { claims, caller: author });
}

/** Records what others have done, so that the call is not credited with it. Then opens the call, unless `objection` has one. */
export function recordBefore(toolCall: ToolCall, objection: (call: Call) => Refusal | undefined): Refusal | undefined {
  const { ledger } = toolCall;
  const call = describeCall(toolCall);
  if (mayWrite(call)) forgetEarlierCalls(ledger, call);
  const recorded = look(toolCall, call);
  // What a call reads comes too late for what the same call writes.
  const refusal = objection(call);
  if (refusal) return refusal;
  const reads = filesRead(toolCall);
  recordReads(toolCall, reads);
  // The text for an ignored file must not be kept, even while the call runs.
  const intents = call.intents.filter(
    (intent) => !intent.replacements || filesNamed([intent]).some((path) => recorded.has(path)),
  );
  if (mayWrite(call) || reads.length) beginCall(ledger, { ...call, intents });
  return undefined;
}

/** Records what a call changed. `analyse` is needed only if its start was not seen. */
export async function recordAfter(seen: Recorder, analyse: () => Promise<ToolCall>): Promise<void> {
  const { ledger, event } = seen;
  // The shell's directory may have changed since, so the first reading of a command is the right one.
  const opened = openCall(ledger, idOf(seen));
  const toolCall = opened ? undefined : await analyse();
  const described = opened ?? describeCall(toolCall as ToolCall);
  const failedTool = event.phase === 'failed' && event.action.kind === 'write';
  const call = failedTool ? { ...described, intents: [] } : described;
  look(seen, described, call);
  endCall(ledger, call);
  // A change between a read and this hook would pass for seen, so a read counts from its start where that is known.
  if (toolCall && event.phase === 'after') recordReads(toolCall, filesRead(toolCall));
}
