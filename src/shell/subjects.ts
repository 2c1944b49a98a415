import { hasWildcard } from '../base/globs/glob.ts';
import type { CommandRow } from '../generated/config.ts';
import type { Subject } from './effects.ts';
import { type Arg, absolute, type Invocation, UNKNOWN } from './shell.ts';

/** The branch that a refspec, or a plain name, stands for. */
const branchIn = ({ text }: Arg): string => text.replace(/^\+|^.*:/g, '').replace(/^refs\/heads\//, '');

/** The words by which a command picks processes, or by which another picked them for it. */
export function pickedBy({ args }: Invocation): string {
  const selections = args.flatMap(({ selected }) => selected ?? []);
  return (selections.length ? selections : args.slice(1).map(({ text }) => text)).join(' ');
}

/** The branches, worktrees or processes that a command names. `named` are the operands that its row picks. */
export function subjectsOf(
  { names: kind, affects }: CommandRow,
  call: Invocation,
  named: Arg[],
  cwd: string | undefined,
): Subject[] | undefined {
  if (!kind) return undefined;
  if (kind === 'process') return [{ kind, name: pickedBy(call) }];
  const names = named.map((arg) => (kind === 'branch' ? branchIn(arg) : (absolute(arg.text, cwd) ?? UNKNOWN)));
  return names.some((name) => name.includes(UNKNOWN) || hasWildcard(name))
    ? undefined
    : names.map((name) => ({ kind, name, renamed: affects === 'branch' }));
}

/** The ports among the words that pick processes. With alternatives, they bound nothing. */
export const portsIn = (words: string): string[] =>
  words.includes('|') || words.includes(UNKNOWN)
    ? []
    : (words.match(/(?<![\w./])(?:\d{4,5}|(?<=:)\d{2,3})(?!\w)/g) ?? []);
