import type { CommandRow } from '../generated/config.ts';

export type Reach = NonNullable<CommandRow['reaches']>[number];
export type WriteAction = 'edit' | 'overwrite' | 'append' | 'delete' | 'restore' | 'stage';

/** Stands for a `<path>` in prose: somewhere outside every claim's concern. */
export const PLACEHOLDER = '/placeholder';

/** What a command writes. */
export interface Target {
  /** Absolute; it may hold wildcards. */
  path: string;
  /** In a directory, only files with these extensions. */
  only?: string[];
  /** Absolute patterns that it leaves out. */
  except?: string[];
  /** Only files with uncommitted changes. */
  changedOnly?: boolean;
}

/** A branch, a worktree, or the words by which processes are picked. */
export interface Subject {
  kind: NonNullable<CommandRow['names']>;
  name: string;
  /** It only gets another name. */
  renamed?: boolean;
}

export interface Cause {
  /** The simple command, with variables and package scripts expanded. */
  command: string;
  /** Where it runs; undefined after a `cd` that cannot be worked out. */
  cwd: string | undefined;
  why?: string;
  instead?: string | string[];
  /** That advice is to commit. */
  insteadCommits?: boolean;
  /** For that advice: the command without its paths and the flags that widen it, and its flags alone. */
  narrowed?: { command: string; flags: string };
  /** It makes a commit. */
  commits?: boolean;
  /** What it acts on, where that is narrower than the effect says. */
  affects?: CommandRow['affects'];
}

export type Effect = Cause &
  // The source of the new content, where it shows: the caller's own words, or a commit.
  (
    | { kind: 'write'; action: WriteAction; target: Target | undefined; source?: 'caller' | 'git'; formats?: boolean }
    | { kind: 'reach'; reach: Reach; within?: Target[]; subjects?: Subject[] }
    | { kind: 'read'; path: string; partial?: boolean }
    | { kind: 'resource'; name: string; byDefault?: boolean }
    | { kind: 'lint-briefs'; args: string[] }
    // A program that may write anything, and a command that goes on after the shell has returned.
    | { kind: 'opaque' | 'background' }
    | { kind: 'unparsed' }
  );

export type EffectOf<Kind extends Effect['kind']> = Extract<Effect, { kind: Kind }>;

export const effectsOf = <Kind extends Effect['kind']>(effects: readonly Effect[], kind: Kind): EffectOf<Kind>[] =>
  effects.filter((effect): effect is EffectOf<Kind> => effect.kind === kind);

/** A command's program and first argument, by which an `allow` knows it again. */
export const commandHead = (command: string): string => command.split(' ', 2).join(' ');
