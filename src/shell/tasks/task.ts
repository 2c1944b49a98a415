import { ancestors, child } from '../../base/paths.ts';
import { type Arg, absolute, kindOf, repoPath, type Shell, UNKNOWN } from '../shell.ts';

/**
 * Stands in a script for what could not be expanded. Unlike an unset shell variable it survives single quotes,
 * and never widens to a wildcard. `spell` shows the shell's own unknowns in the same way.
 */
export const GAP = '…';

export type Variables = ReadonlyMap<string, string>;

export interface TaskCall {
  name: string;
  args?: string[];
  variables?: Variables;
}

/** What every reader yields, with the runner's own templates expanded. */
export interface Task {
  /** Dependencies and scripts, in order. Each script has a shell of its own. */
  steps: (TaskCall | string)[];
  dir?: string;
  /** For the scripts' shell. */
  variables?: Iterable<[string, string | string[]]>;
}

export interface Tasks {
  goals: TaskCall[];
  find(call: TaskCall): Task | undefined;
}

/** Where a runner is called. */
export interface Site extends Pick<Shell, 'cwd' | 'view'> {
  environment: Variables;
  read(path: string): string | undefined;
  /** Throws once the command has cost too much, which ends circular includes and variables. */
  spend(cost: number): void;
}

/** Reads a runner's arguments and files. Undefined, or an exception, says that they cannot be worked out. */
export type Reader = (args: Arg[], site: Site) => Tasks | undefined;

export const NO_TASKS: Tasks = { goals: [], find: () => undefined };

/** An argument as text for a template, which could not carry the bounds of a list of files. */
export const plain = ({ text, except, changedOnly, selected }: Arg): string =>
  except?.length || changedOnly || selected ? GAP : text.replaceAll(UNKNOWN, GAP);

export const assignments = (words: string[]): Map<string, string> =>
  new Map(words.flatMap((word) => [...word.matchAll(/^([\w.-]+):?=(.*)/gs)].map(([, k = '', v = '']) => [k, v])));

/** `$@`, `$1` and so on. */
export const positionals = (args: string[]): [string, string[]][] => [
  ['@', args],
  ['*', args],
  ...args.map((arg, n): [string, string[]] => [`${n + 1}`, [arg]]),
];

/** Where some moves lead from `dir`. */
export const within = (dir: string | undefined, ...moves: string[]): string =>
  moves.reduce((from, to) => (/^[…~$]/.test(to) ? GAP : (absolute(to || '.', from) ?? GAP)), dir ?? GAP);

export const fileIn = (dir: string, names: string[], site: Site): string | undefined =>
  names.map((name) => child(dir, name)).find((path) => kindOf(path, site) === 'file');

/** A directory and those above it in the repository, the nearest first. */
export function upwardFrom(dir: string, site: Site): string[] {
  const here = dir.includes(GAP) ? undefined : repoPath(dir, site);
  return here === undefined ? [] : [here, ...ancestors(here)].map((path) => child(site.view.root, path));
}

export const nearestFile = (dir: string, names: string[], site: Site): string | undefined =>
  upwardFrom(dir, site).flatMap((one) => fileIn(one, names, site) ?? [])[0];

export const isShell = (command: string): boolean => /\b(?:ba|z|da|k)?sh\b/.test(command);

/** A script, unless its first line names another language. */
export const ifShell = (script: string): string => (isShell(/^\s*#!.*/.exec(script)?.[0] ?? 'sh') ? script : GAP);

/**
 * Whether a script has an `if` or `case` whose test matches `input`. The analyser takes every branch, which would
 * report the `fix` branch of a task that was told to `check`.
 */
export const branchesOn = (script: string, input = /./): boolean =>
  !!script.match(/\b(?:case\s.{1,200}?\sin\b|if\s+(?:\[|test\b)[^;\n]*)/g)?.some((test) => input.test(test));

/** Replaces each `{{…}}`. */
export function fill(text: string, site: Site, evaluate: (expression: string) => string | undefined): string {
  return text.replace(/\{\{-?((?:(?!\{\{).)*?)-?\}\}/gs, (_, expression: string) => {
    const value = evaluate(expression.trim()) ?? GAP;
    site.spend(1 + value.length / 16);
    return value;
  });
}

// Parsed YAML and TOML may have any shape.
export const listOf = (value: unknown): unknown[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];
export const textOf = (value: unknown): string => (typeof value === 'object' || value === undefined ? GAP : `${value}`);
export const tableOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && !Array.isArray(value) ? { ...value } : {};
