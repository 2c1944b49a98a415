import type { ToolEvent } from './event.ts';
import type { Shape } from './install/shape.ts';
export type Payload = Record<string, unknown>;

/** A `harmless` tool writes no file. A tool of no kind may write anything. */
export type ToolKind = 'read' | 'edit' | 'write' | 'patch' | 'shell' | 'spawn' | 'stop' | 'harmless';

/** What a payload says of its call, and then what the call's input and output say. */
export type Field =
  | ('event' | 'cwd' | 'session' | 'callId' | 'subagent' | 'agentType' | 'tool' | 'input' | 'output' | 'again')
  | ('path' | 'content' | 'edits' | 'old' | 'new' | 'all' | 'offset' | 'limit' | 'lastLine' | 'lines')
  | (
      | 'command'
      | 'directory'
      | 'background'
      | 'spawnedType'
      | 'isolation'
      | 'prompt'
      | 'opening'
      | 'task'
      | 'spawned'
      | 'spawnCall'
      | 'status'
      | 'stopped'
    );

/** A harness's names for things. Harnesses borrow from one another, so every payload is read with the names of all. */
export interface Vocabulary {
  /** Events and tools are in lower case. */
  events?: Record<string, ToolEvent['phase']>;
  tools?: Partial<Record<ToolKind, string[]>>;
  fields?: Partial<Record<Field, string[]>>;
  /** The tool that a call stands for, where one tool does several jobs. */
  toolFor?(tool: string, input: Payload): string | undefined;
  /** Shell tools that return while their command runs on, and those whose paths have backslashes. */
  backgroundShells?: string[];
  windowsShells?: string[];
}

/** One form of a harness's hook calls. */
export interface Dialect {
  recognises(payload: Payload): boolean;
  knows: ToolEvent['knows'];
  /** For a payload that does not name its event. */
  phaseOf?(payload: Payload): ToolEvent['phase'] | undefined;
  /** Who started a subagent, where its payload does not name the lead's session. */
  parentOf?(payload: Payload): string | undefined;
  /** The reply that refuses a call. To pass, a hook says nothing: an `allow` would skip the user's prompt. */
  refuse(reason: string): object;
  /** The replies that tell the agent something, tell the user something, and send a subagent back to work. */
  notify?(text: string, payload: Payload): object;
  warn?(text: string): object;
  hold?(reason: string): object;
  /** The files that hold a subagent's transcript, and the facts of the call that started it. */
  filesOf?(payload: Payload, subagent: string): { transcript: string; spawn: string } | undefined;
}

/** An agent, as much as a subagent definition says of it. */
export interface Subagent {
  name: string;
  description: string;
  brief: string;
  readOnly: boolean;
  /** It has a file to write, as a read-only agent's report is. */
  writes: boolean;
  /** It needs a worktree, and no run will make one. */
  needsWorktree: boolean;
}

/** How a harness wants its subagents defined. */
export interface Definitions {
  dir: string;
  extension: string;
  /** It makes a worktree for a subagent whose definition asks for one. */
  makesWorktrees?: boolean;
  write(agent: Subagent): string;
  /** The built-in types that change no file, and whether a definition's text makes one such. */
  readOnlyTypes: string[];
  /** Its other built-in types. */
  writingTypes?: string[];
  isReadOnly(definition: string): boolean;
}

/** What a harness demands of a settings file before it runs the hooks there. Plain JSON, unless this says otherwise. */
export interface SettingsRules {
  comments?: boolean;
  shape?(): Shape;
  /** The setting that switches every hook off. A later settings file overrides an earlier one. */
  offSwitch?: { path: string[]; value: boolean };
  /** The user's own settings. With `wins`, a project cannot switch on what they switch off. */
  user?(env: NodeJS.ProcessEnv, home: string): { file: string; wins?: boolean };
}

/** What `install` tells the user: what is still to do after a change, and when the hook runs at all. */
export interface Advice {
  next?: string;
  proviso?: string;
}

/** How `install` adds the guard to the first of a harness's settings files. */
export interface Hooks extends Advice {
  /** The tools to guard at each event. */
  events: Record<string, string>;
  /** The events of a session's or subagent's start, and of its end. With no `ends`, only runs are guarded. */
  starts: string[];
  ends?: { session: string; subagent: string };
  /** How many of its timeout's units make a second. Default: 1. */
  perSecond?: number;
  rules?: SettingsRules;
  /** A folder that the harness watches only if it is there when it starts. */
  watched?: string;
  /** The payload with which a subagent of some type asks to run a command. */
  sample(cwd: string, agentType: string, command: string): Payload;
}

/** What the agents of a plan must be able to do without asking. */
export interface Needs {
  /** The beginnings of simple commands. */
  commands: string[];
  /** The trees that they edit, and the folders outside the repository that hold some of those. */
  edits: string[];
  outside: string[];
}

/** The hook as an extension needs it. */
export interface HookLine {
  /** For `sh` or PowerShell, with a payload on standard input. */
  command: string;
  seconds: number;
  runsOnly: boolean;
  /** Below the git common directory. With no `markerDir`, no agent passes unseen for being alone. */
  runDir: string;
  markerDir?: string;
}

/** For a harness that loads code and runs no hook commands. The code is the first of its settings files. */
export interface Extension extends Advice {
  write(hook: HookLine): string;
  /** A module in which a subagent of some type asks the one at `url` to run a command. It prints only a `"deny"`. */
  trial(url: string, cwd: string, agentType: string, command: string): string;
}

/** All that the rest of the code knows of a program that runs agents. */
export interface Harness {
  /** As `install` and `--target` take it. */
  name: string;
  vocabulary: Vocabulary;
  /** None for a harness whose calls look like another's. */
  dialects: Dialect[];
  /** The files in a repository that can switch its hooks off. */
  settings: string[];
  /** The variable by which it tells a hook where it was started. */
  projectVariable?: string;
  hooks?: Hooks;
  extension?: Extension;
  definitions?: Definitions;
  /** Its `permissions` setting for some needs, and the file to put that in. */
  permissions?: { where: string; from(needs: Needs): Record<string, string[]> };
  /** Where it looks for our skill. */
  skill?: string;
}
