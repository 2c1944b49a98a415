import type { Assignment, Command } from 'unbash';
import { walkRedirected } from './redirections.ts';
import { type Arg, type Invocation, type Shell, spell } from './shell.ts';
import { type Walker, walkWord } from './walker.ts';

/** Walks `NAME=value program args >file`, in the order that a shell expands it. */
export function walkSimpleCommand(node: Command, shell: Shell, stdin: Arg[], walker: Walker): Arg[] {
  const env = assignPrefix(node, shell, walker);
  const args = expandArguments(node, shell, walker);
  const { redirects } = node;
  const run = (input: Arg[]): Arg[] => invoke({ args, stdin: input, env, prefix: '' }, shell, walker);
  return walkRedirected({ redirects, command: redirects.length ? spell(args) : '', run }, shell, stdin, walker);
}

function assignedValue({ value }: Assignment, shell: Shell, walker: Walker): Arg[] {
  if (value.type === 'Word') return walkWord(value, shell, walker, true);
  return value.elements.flatMap((word) => walkWord(word, shell, walker));
}

/** Returns the variables that are set for the program alone. With no program, they are set in the shell. */
function assignPrefix(node: Command, shell: Shell, walker: Walker): Map<string, string> {
  const env = new Map<string, string>();
  for (const assignment of node.prefix.filter((item) => item.type === 'Assignment')) {
    const { name, append } = assignment;
    const value = assignedValue(assignment, shell, walker);
    if (node.name) env.set(name, value[0]?.text ?? '');
    else shell.variables.set(name, append ? [...(shell.variables.get(name) ?? []), ...value] : value);
  }
  return env;
}

function expandArguments({ name, args }: Command, shell: Shell, walker: Walker): Arg[] {
  return [...(name ? [name] : []), ...args].flatMap((word) => {
    if (word.type === 'Word') return walkWord(word, shell, walker);
    // `export NAME=value` and its kin.
    shell.variables.set(word.name, assignedValue(word, shell, walker));
    return [];
  });
}

/** Calls the shell function of that name, or else the program. */
function invoke(call: Invocation, shell: Shell, walker: Walker): Arg[] {
  const { args, stdin } = call;
  const body = shell.functions.get(args[0]?.text ?? '')?.body;
  if (!body) return args.length ? shell.exec(call, shell) : [];

  for (const [n, arg] of args.entries()) shell.variables.set(String(n), [arg]);
  for (const all of ['@', '*']) shell.variables.set(all, args.slice(1));
  // A function that calls itself has shown all it does in one pass.
  const functions = new Map([...shell.functions].filter(([name]) => name !== args[0]?.text));
  return walker.walk(body, { ...shell, functions }, stdin);
}
