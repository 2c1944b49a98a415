// A command respelt for advice, which puts the caller's own files after it.

import { ancestors, child } from '../base/paths.ts';
import { shellWord } from '../base/quote.ts';
import type { Cause } from './effects.ts';
import type { Match } from './match-row.ts';
import { wordsOf } from './options.ts';
import { type Arg, type Invocation, repoPath, type Shell, spell, UNKNOWN } from './shell.ts';

/** A message shows its line ends as text. */
function spellWord(arg: Arg): string {
  const text = arg.text.replace(/\n+$/, '');
  if (!text.includes('\n')) return spell([{ ...arg, text }]);
  return `"$(printf %b ${shellWord(text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n'))})"`;
}

/** `-am` without `-a` is `-m`. The letters after one that takes a value are that value. */
function withoutFlags(text: string, dropped: string[], values: string[]): string {
  if (!/^-\w/.test(text)) return dropped.includes(text) ? '' : text;
  const letters = [...text.slice(1)];
  const end = letters.findIndex((letter) => values.includes(`-${letter}`));
  const kept = letters.filter((letter, n) => (end >= 0 && n >= end) || !dropped.includes(`-${letter}`));
  return kept.length ? `-${kept.join('')}` : '';
}

/** Only package scripts have the project's own programs on their PATH. */
function isProjectsOwn(program: string, shell: Shell): boolean {
  const here = repoPath('.', shell);
  return (
    here !== undefined &&
    /^[\w-]+$/.test(program) &&
    [here, ...ancestors(here)].some(
      (dir) =>
        shell.view.kind(child(dir, `node_modules/.bin/${program}`)) ||
        new RegExp(`["/]${program}"\\s*:\\s*"[\\d^~]`).test(shell.view.read(child(dir, 'package.json')) ?? ''),
    )
  );
}

/** Undefined if some part of the command is unknown, or comes from its input. */
export function narrowed(
  { args, prefix }: Invocation,
  { row, options, operands, paths, values, cwd }: Match,
  shell: Shell,
): Cause['narrowed'] {
  // Advice is placed in the directory, where a flag that leads there would lead astray.
  if (cwd !== shell.cwd) return undefined;
  const given = new Set([...options.flags.values()].flat());
  const kept = args
    .filter((arg) => !paths.includes(arg) && arg.text !== '--')
    .filter((arg) => !(operands.includes(arg) && wordsOf(row.widens).includes(arg.text)))
    .flatMap((arg) => {
      if (given.has(arg) || !arg.text.startsWith('-')) return arg;
      const text = withoutFlags(arg.text, wordsOf(row.widens), values);
      return text ? { ...arg, text } : [];
    });
  if (prefix.includes('…') || kept.some(({ text }) => text.includes(UNKNOWN) || /^(?:-|.*=-|-F-)$/.test(text)))
    return undefined;
  const head = [args[0], ...options.operands.filter((arg) => !operands.includes(arg))];
  const launcher = prefix || (isProjectsOwn(args[0]?.text ?? '', shell) ? 'npx ' : '');
  const spelt = (words: Arg[]): string => words.map(spellWord).join(' ');
  return { command: launcher + spelt(kept), flags: spelt(kept.filter((arg) => !head.includes(arg))) };
}
