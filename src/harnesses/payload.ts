// A hook's payload as a ToolEvent, by the names that the harnesses give for its parts.

import { closeSync, openSync } from 'node:fs';
import { resolve } from 'node:path';
import { ToolError } from '../base/errors.ts';
import { forwardSlashes, withDrive } from '../base/paths.ts';
import type { Replacement } from '../base/replacement.ts';
import { statOf } from '../repo/checkout.ts';
import { readUpTo } from '../repo/descriptors.ts';
import { readJsonFile } from '../repo/json-file.ts';
import { patchedPaths } from '../shell/patches.ts';
import type { ToolAction, ToolEvent } from './event.ts';
import type { Dialect, Field, Payload, ToolKind } from './harness.ts';
import { HARNESSES } from './registry.ts';

const VOCABULARIES = HARNESSES.map(({ vocabulary }) => vocabulary);

const isObject = (value: unknown): value is Payload =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function valueIn(object: Payload, field: Field, fits = (value: unknown): boolean => value != null): unknown {
  for (const { fields } of VOCABULARIES)
    for (const name of fields?.[field] ?? []) if (fits(object[name])) return object[name];
  return undefined;
}

/** A field's text, or the first of a list of them. */
function textIn(object: Payload, field: Field): string | undefined {
  const first = (value: unknown): unknown => (field === 'cwd' && Array.isArray(value) ? value[0] : value);
  return first(valueIn(object, field, (value) => typeof first(value) === 'string' && first(value) !== '')) as
    | string
    | undefined;
}

const kindOfTool = (tool: string): ToolKind | undefined =>
  VOCABULARIES.flatMap(({ tools = {} }) => Object.entries(tools)).find(([, names]) => names.includes(tool))?.[0] as
    | ToolKind
    | undefined;

export function parsePayload(text: string): Payload {
  const payload: unknown = JSON.parse(text.replace(/^\ufeff/, ''));
  if (!isObject(payload)) throw new ToolError('the hook’s payload is not a JSON object');
  return payload;
}

/** The arguments may come as JSON text, and a patch as bare text. */
function inputOf(payload: Payload): Payload {
  const input = valueIn(payload, 'input');
  if (typeof input === 'string') return input.trimStart().startsWith('{') ? parsePayload(input) : { command: input };
  return isObject(input) ? input : {};
}

/** The edits that a file tool states, if it states all of them. */
function replacementsIn(input: Payload): Replacement[] | undefined {
  const listed = valueIn(input, 'edits');
  const edits = (Array.isArray(listed) ? listed : [input]).filter(isObject).map((edit) => ({
    old: valueIn(edit, 'old'),
    new: valueIn(edit, 'new'),
    all: !!valueIn(edit, 'all') || undefined,
  }));
  return edits.length && edits.every((edit) => typeof edit.old === 'string' && typeof edit.new === 'string')
    ? (edits as Replacement[])
    : undefined;
}

/** The lines that a read asks for: so many from an offset, or from a first to a last. */
function partRead(input: Payload): { offset?: number; limit?: number } {
  const pair = valueIn(input, 'lines', Array.isArray) as unknown[] | undefined;
  const given = pair ?? (['offset', 'lastLine', 'limit'] as const).map((field) => valueIn(input, field));
  const [offset, last, limit] = given.map((value) => (Number(value) > 0 ? Number(value) : undefined));
  return { offset, limit: limit ?? (last && last - (offset ?? 1) + 1) };
}

function absolutePath(path: string, cwd: string): string {
  const whole = forwardSlashes(resolve(cwd, withDrive(forwardSlashes(path), cwd)));
  // Claims on new files are spelt in this form.
  return whole === whole.normalize('NFC') || statOf(whole) ? whole : whole.normalize('NFC');
}

/** What a tool returned, if that is an object or the JSON of one. */
function outputOf(payload: Payload): Payload {
  const output = valueIn(payload, 'output');
  try {
    return typeof output === 'string' ? parsePayload(output) : isObject(output) ? output : {};
  } catch {
    return {};
  }
}

function spawnOf(input: Payload, output: Payload): ToolAction {
  return {
    kind: 'spawn',
    type: textIn(input, 'spawnedType'),
    ownWorktree: textIn(input, 'isolation') === 'worktree',
    prompt: textIn(input, 'prompt'),
    task: textIn(input, 'task'),
    // A teammate with a process of its own has an address, `name@team`, that none of its calls will carry.
    spawned: textIn(output, 'spawned')?.replace(/.*@.*/, '') || undefined,
    finished: textIn(output, 'status') === 'completed',
  };
}

function actionOf(payload: Payload, cwd: string): ToolAction {
  const [named, input] = [textIn(payload, 'tool')?.toLowerCase() ?? '', inputOf(payload)];
  const tool = VOCABULARIES.map(({ toolFor }) => toolFor?.(named, input)).find(Boolean) ?? named;
  const [kind, path, command] = [kindOfTool(tool), textIn(input, 'path'), textIn(input, 'command')];
  const isAmong = (list: 'backgroundShells' | 'windowsShells'): boolean =>
    VOCABULARIES.some((one) => one[list]?.includes(tool));
  if (kind === 'read' && path) return { kind, path: absolutePath(path, cwd), ...partRead(input) };
  if (kind === 'edit' || kind === 'write') {
    if (!path) throw new ToolError(`the payload of ${named} names no file`);
    const whole = kind === 'write' && valueIn(input, 'old') === undefined;
    const text = whole
      ? { content: valueIn(input, 'content', (given) => typeof given === 'string') as string | undefined }
      : { replacements: replacementsIn(input) };
    return { kind: 'write', files: [{ path: absolutePath(path, cwd), whole, ...text }] };
  }
  if (kind === 'patch') {
    const files = patchedPaths(`*** Begin Patch\n${command ?? ''}`);
    return { kind: 'write', files: files.map((file) => ({ ...file, path: absolutePath(file.path, cwd) })) };
  }
  if (kind === 'shell' && command) {
    return {
      kind,
      command: isAmong('windowsShells') ? forwardSlashes(command) : command,
      cwd: absolutePath(textIn(input, 'directory') ?? '.', cwd),
      background: isAmong('backgroundShells') || !!valueIn(input, 'background'),
    };
  }
  if (kind === 'spawn') return spawnOf(input, outputOf(payload));
  if (kind === 'stop') return { kind, subagent: textIn(input, 'stopped') ?? '' };
  return { kind: !tool || kind ? 'other' : 'unknown' };
}

export const cwdOf = (payload: Payload): string =>
  forwardSlashes(resolve(withDrive(forwardSlashes(textIn(payload, 'cwd') ?? '.'))));

export function phaseOf(payload: Payload, dialect: Dialect): ToolEvent['phase'] {
  const name = textIn(payload, 'event')?.toLowerCase();
  if (!name) return dialect.phaseOf?.(payload) ?? (textIn(payload, 'tool') ? 'before' : 'other');
  return VOCABULARIES.find(({ events = {} }) => Object.hasOwn(events, name))?.events?.[name] ?? 'other';
}

const MOST_OPENING = 1 << 18;

function firstLineOf(file: string | undefined): string | undefined {
  if (!file || !statOf(file)?.isFile()) return undefined;
  const descriptor = openSync(file, 'r');
  try {
    return readUpTo(descriptor, MOST_OPENING).toString().split('\n', 1)[0];
  } finally {
    closeSync(descriptor);
  }
}

export function toEvent(payload: Payload, dialect: Dialect): ToolEvent {
  const [cwd, parent] = [cwdOf(payload), dialect.parentOf?.(payload)];
  return {
    phase: phaseOf(payload, dialect),
    cwd,
    session: parent ?? textIn(payload, 'session') ?? '',
    sessionIsParent: !!parent,
    id: textIn(payload, 'callId'),
    subagent: textIn(payload, 'subagent'),
    agentType: textIn(payload, 'agentType'),
    knows: dialect.knows,
    again: !!valueIn(payload, 'again'),
    action: actionOf(payload, cwd),
    opening: () =>
      textIn(payload, 'opening') ??
      firstLineOf(dialect.filesOf?.(payload, textIn(payload, 'subagent') ?? '')?.transcript),
    spawnOf(subagent) {
      const facts = readJsonFile<Payload>(dialect.filesOf?.(payload, subagent)?.spawn ?? '') ?? {};
      return { call: textIn(facts, 'spawnCall'), task: textIn(facts, 'task') };
    },
  };
}

/** Tells one caller's payloads from another's. */
export const callerOf = (payload: Payload): string => `${textIn(payload, 'session')} ${textIn(payload, 'subagent')}`;

/** The same for all hooks that get one event, whichever of its fields each is given. */
export function eventKeyOf(payload: Payload): string {
  const call = textIn(payload, 'callId');
  return call ? `${callerOf(payload)} ${textIn(payload, 'event')} ${call}` : JSON.stringify(payload);
}
