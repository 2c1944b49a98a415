import type { Redirection } from 'unbash';
import { effectsOf } from './effects.ts';
import { expandParts } from './expand.ts';
import { type Arg, type Shell, sourceOf, spell, targetOf, UNKNOWN } from './shell.ts';
import { type Walker, walkWord } from './walker.ts';

interface Redirected {
  redirects: readonly Redirection[];
  /** What a write is shown after; empty for a compound command. */
  command: string;
  run(input: Arg[]): Arg[];
}

/** Walks something under its redirections, and notes where the content of the files that they write comes from. */
export function walkRedirected(
  { redirects, command, run }: Redirected,
  shell: Shell,
  stdin: Arg[],
  walker: Walker,
): Arg[] {
  const { effects } = shell;
  const known = effects.length;
  let input = stdin;
  for (const node of redirects) input = redirect(node, command, shell, walker) ?? input;
  const writes = effectsOf(effects.slice(known), 'write').filter(({ target }) => target?.path !== '/dev/null');
  const { piped } = shell;
  shell.piped ||= writes.length > 0;
  // A program that is fed a commit's content passes on something made of it.
  const output = run(input).map((arg) => (sourceOf(input) === 'git' ? { ...arg, committed: true } : arg));
  shell.piped = piped;
  for (const write of writes) write.source = sourceOf(output);
  return output;
}

/** Records what one redirection writes, or returns the standard input that it gives. */
function redirect(node: Redirection, command: string, shell: Shell, walker: Walker): Arg[] | undefined {
  if (node.type === 'HereDoc') {
    const { parts, text } = node.body;
    return parts ? expandParts(parts, shell, walker.substituteIn(shell), true) : [{ text }];
  }
  const { operator, target } = node;
  const fed = target?.parts?.find((part) => part.type === 'ProcessSubstitution');
  if (operator === '<' && fed) return walker.substituteIn(shell)(fed.script);
  if (operator === '<<<') return target ? walkWord(target, shell, walker, true) : [];

  const files = target ? walkWord(target, shell, walker) : [];
  const last = files.at(-1);
  if (operator === '<') return last && [{ text: UNKNOWN, file: last.text }];
  for (const file of files) {
    if (isDescriptor(operator, file)) continue;
    shell.effects.push({
      kind: 'write',
      action: operator.endsWith('>>') ? 'append' : 'overwrite',
      target: targetOf(file, shell.cwd),
      command: `${command} ${operator} ${spell([file])}`.trim(),
      cwd: shell.cwd,
    });
  }
  return undefined;
}

/** `2>&1` and `>&-` copy or close a descriptor, but `>&log` writes a file. */
const isDescriptor = (operator: string, { text }: Arg): boolean =>
  operator === '<&' || (operator === '>&' && /^(?:\d+-?|-)$/.test(text));
