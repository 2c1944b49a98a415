import { posix } from 'node:path';
import type { Function as FunctionNode } from 'unbash';
import { LIMITS } from '../base/limits.ts';
import { ancestors, isAbsolute, withDrive } from '../base/paths.ts';
import { shellWord } from '../base/quote.ts';
import type { RepoView } from '../repo/repo.ts';
import type { Effect, Target } from './effects.ts';
import type { CommandTable } from './table.ts';

/** Stands in an argument's text for a part that only running the command would tell. */
export const UNKNOWN = '\0';

/** An argument, or a line of output, as far as it can be known. A list of files stays the pattern that bounds it. */
export interface Arg {
  text: string;
  /** Its wildcards reach the program unexpanded. */
  quoted?: boolean;
  /** Another command picked it from everyone's processes or containers, by these words. */
  selected?: string;
  /** The command itself spells it out, though perhaps with variables. */
  typed?: boolean;
  /** It is the content of a commit. */
  committed?: boolean;
  changedOnly?: boolean;
  except?: string[];
  /** On standard input: the file that it is read from. */
  file?: string;
}

/** What a simple command needs of the shell that runs it. */
export interface Shell {
  cwd: string | undefined;
  /** The directories that `popd` returns to. */
  pushed: readonly (string | undefined)[];
  /** Its output goes to another command or a file, and not to the caller. */
  piped: boolean;
  variables: Map<string, Arg[]>;
  functions: Map<string, FunctionNode>;
  view: RepoView;
  table: CommandTable;
  home: string;
  effects: Effect[];
  /** Walks shell text in `shell`, and returns what it prints. */
  run(text: string, shell: Shell, stdin?: Arg[]): Arg[];
  /** Judges one simple command in `shell`, and returns what it prints. */
  exec(call: Invocation, shell: Shell): Arg[];
}

export interface Invocation {
  args: Arg[];
  stdin: Arg[];
  /** Variables set for this command alone. */
  env: Map<string, string>;
  /** The wrappers before it, such as `npx`, to repeat in a replacement. */
  prefix: string;
}

export const unknown = (): Arg[] => [{ text: UNKNOWN }];

/** Notes that nothing bounds what a call writes. */
export function opaque({ args }: Invocation, { effects, cwd }: Shell): Arg[] {
  effects.push({ kind: 'opaque', command: spell(args), cwd });
  return unknown();
}

export const subshell = (shell: Shell, cwd = shell.cwd): Shell => ({
  ...shell,
  cwd,
  variables: new Map(shell.variables),
});

/** Where some output came from. */
export function sourceOf(output: readonly Arg[]): 'caller' | 'git' | undefined {
  if (output.some(({ committed }) => committed)) return 'git';
  return output.some(({ text, typed }) => typed || text !== UNKNOWN) ? 'caller' : undefined;
}

export function spell(args: readonly Arg[]): string {
  const word = ({ text, quoted }: Arg): string => (!quoted && /^[\w./*?-]+$/.test(text) ? text : shellWord(text));
  return args.map((arg) => (arg.text.includes(UNKNOWN) ? arg.text.replaceAll(UNKNOWN, '…') : word(arg))).join(' ');
}

/** An absolute path or pattern. A part that is unknown could be anything, unless it is the start. */
export function absolute(text: string, cwd: string | undefined): string | undefined {
  if (text.startsWith(UNKNOWN)) return undefined;
  const path = withDrive(text, cwd)
    .replaceAll(UNKNOWN, '*')
    .replace(/^([A-Za-z]):\\/, '$1:/')
    .replace(/(?:^|\/)\.\.\.$/, '/.')
    .replace(/^\/\.$/, '.');
  if (!isAbsolute(path) && cwd === undefined) return undefined;
  return posix.normalize(isAbsolute(path) ? path : `${cwd}/${path}`).replace(/(?<=.)\/$/, '');
}

export function targetOf(arg: Arg, cwd: string | undefined, only?: string[]): Target | undefined {
  const path = absolute(arg.text, cwd);
  const except = arg.except?.flatMap((pattern) => absolute(pattern, cwd) ?? []);
  return path === undefined || path.length > LIMITS.claimLength
    ? undefined
    : { path, only, except, changedOnly: arg.changedOnly };
}

/** The repository path of an argument, if it lies in the repository. */
export function repoPath(text: string, { cwd, view }: Pick<Shell, 'cwd' | 'view'>): string | undefined {
  const path = absolute(text, cwd);
  const real = path === undefined ? undefined : view.real(path);
  return real === undefined || isAbsolute(real) ? undefined : real;
}

export function kindOf(text: string, shell: Pick<Shell, 'cwd' | 'view'>): 'file' | 'dir' | undefined {
  const path = repoPath(text, shell);
  return path === undefined ? undefined : shell.view.kind(path);
}

/** Whether a directory of the tree belongs to a repository that someone has cloned into it, or is about to. */
export function isInNestedClone(cwd: string | undefined, { view, effects }: Shell): boolean {
  const dir = repoPath('.', { cwd, view });
  if (!dir) return false;
  // A submodule's `.git` is a file.
  return view.kind(dir)
    ? [dir, ...ancestors(dir)].some((one) => one && view.kind(`${one}/.git`) === 'dir')
    : effects.some(({ command }) => /^git (?:clone|worktree add) /.test(command));
}
