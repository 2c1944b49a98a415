import { resolve } from 'node:path';
import { ToolError } from '../base/errors.ts';
import { forwardSlashes } from '../base/paths.ts';
import type { Replacement } from '../base/replacement.ts';
import { statOf } from '../repo/checkout.ts';
import { patchedPaths } from '../shell/patches.ts';
import type { Dialect, Payload, ToolAction, ToolEvent } from './event.ts';

/** The harnesses' names for their tools, in lower case. */
const TOOLS = {
  read: ['read', 'read_file', 'view'],
  edit: ['edit', 'multiedit', 'notebookedit', 'delete', 'replace', 'str_replace_editor', 'str_replace', 'strreplace'],
  write: ['write', 'write_file', 'create'],
  patch: ['apply_patch'],
  shell: ['bash', 'shell', 'powershell', 'monitor', 'run_shell_command'],
  spawn: ['agent', 'task', 'spawn_agent'],
  harmless: [
    ...['grep', 'glob', 'ls', 'list_directory', 'grep_search', 'search_file_content', 'read_many_files'],
    ...['webfetch', 'websearch', 'web_fetch', 'web_search', 'google_web_search', 'toolsearch', 'skill'],
    ...[
      'todowrite',
      'write_todos',
      'update_plan',
      'report_intent',
      'askuserquestion',
      'taskoutput',
      'bashoutput',
      'wait_agent',
    ],
  ],
};

const PHASES: Record<string, ToolEvent['phase']> = {
  pretooluse: 'before',
  beforetool: 'before',
  posttooluse: 'after',
  aftertool: 'after',
  posttoolusefailure: 'failed',
  sessionend: 'end',
};

const isObject = (value: unknown): value is Payload =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The first of some fields that holds text. */
const field = (object: Payload, ...names: string[]): string | undefined =>
  names.map((name) => object[name]).find((value): value is string => typeof value === 'string' && value !== '');

export function parsePayload(text: string): Payload {
  const payload: unknown = JSON.parse(text.replace(/^\ufeff/, ''));
  if (!isObject(payload)) throw new ToolError('the hook’s payload is not a JSON object');
  return payload;
}

/** Copilot may give the arguments as JSON text, or a patch as bare text. */
function inputOf({ tool_input, toolArgs }: Payload): Payload {
  const input = tool_input ?? toolArgs;
  if (typeof input === 'string') return input.trimStart().startsWith('{') ? parsePayload(input) : { command: input };
  return isObject(input) ? input : {};
}

/** The edits that a file tool states, if it states all of them. */
function replacementsIn(input: Payload): Replacement[] | undefined {
  const edits = (Array.isArray(input.edits) ? input.edits : [input]).filter(isObject).map((edit) => ({
    old: edit.old_string ?? edit.old_str ?? edit.oldString,
    new: edit.new_string ?? edit.new_str ?? edit.newString,
    all: !!(edit.replace_all ?? edit.allow_multiple) || undefined,
  }));
  return edits.length && edits.every((edit) => typeof edit.old === 'string' && typeof edit.new === 'string')
    ? (edits as Replacement[])
    : undefined;
}

function actionOf(tool: string, input: Payload, cwd: string): ToolAction {
  const absolute = (path: string): string => {
    const whole = forwardSlashes(resolve(cwd, forwardSlashes(path)));
    // Claims on new files are spelt in this form.
    return whole === whole.normalize('NFC') || statOf(whole) ? whole : whole.normalize('NFC');
  };
  const path = field(input, 'file_path', 'notebook_path', 'path', 'filePath');
  const command = field(input, 'command', 'input', 'patch', 'patchText');
  // One Copilot tool does several jobs.
  const name = tool === 'str_replace_editor' && (command === 'view' || command === 'create') ? command : tool;

  if (TOOLS.read.includes(name) && path)
    return {
      kind: 'read',
      path: absolute(path),
      offset: Number(input.offset) || undefined,
      limit: Number(input.limit) || undefined,
    };
  if (TOOLS.edit.includes(name) || TOOLS.write.includes(name)) {
    if (!path) throw new ToolError(`the payload of ${tool} names no file`);
    const whole = TOOLS.write.includes(name) && !('old_string' in input);
    const text = whole
      ? { content: [input.content, input.file_text].find((given) => typeof given === 'string') }
      : { replacements: replacementsIn(input) };
    return { kind: 'write', files: [{ path: absolute(path), whole, ...text }] };
  }
  if (TOOLS.patch.includes(name)) {
    const files = patchedPaths(`*** Begin Patch\n${command ?? ''}`);
    return { kind: 'write', files: files.map((file) => ({ ...file, path: absolute(file.path) })) };
  }
  if (TOOLS.shell.includes(name) && command) {
    const text = name === 'powershell' ? command.replaceAll('\\', '/') : command;
    return {
      kind: 'shell',
      command: text,
      cwd: absolute(field(input, 'working_directory', 'dir_path', 'workdir') ?? '.'),
      background: name === 'monitor' || !!(input.run_in_background ?? input.is_background),
    };
  }
  if (TOOLS.spawn.includes(name))
    return { kind: 'spawn', type: field(input, 'subagent_type'), ownWorktree: input.isolation === 'worktree' };
  return { kind: !name || Object.values(TOOLS).flat().includes(name) ? 'other' : 'unknown' };
}

export function cwdOf(payload: Payload): string {
  const [workspace] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  return forwardSlashes(resolve(forwardSlashes(field({ ...payload, workspace }, 'cwd', 'workspace') ?? '.')));
}

export function phaseOf(payload: Payload): ToolEvent['phase'] {
  const name = field(payload, 'hook_event_name')?.toLowerCase();
  if (name) return Object.hasOwn(PHASES, name) ? (PHASES[name] as ToolEvent['phase']) : 'other';
  // Copilot's own payloads do not name their event.
  if ('toolResult' in payload || 'error' in payload) return 'after';
  return 'toolName' in payload || 'tool_name' in payload ? 'before' : 'reason' in payload ? 'end' : 'other';
}

export function toEvent(payload: Payload, { knows }: Dialect): ToolEvent {
  const cwd = cwdOf(payload);
  return {
    phase: phaseOf(payload),
    cwd,
    session: field(payload, 'session_id', 'sessionId', 'conversation_id') ?? '',
    id: field(payload, 'tool_use_id'),
    subagent: field(payload, 'agent_id', 'agentId'),
    agentType: field(payload, 'agent_type', 'agentType'),
    knows,
    action: actionOf(field(payload, 'tool_name', 'toolName')?.toLowerCase() ?? '', inputOf(payload), cwd),
  };
}
