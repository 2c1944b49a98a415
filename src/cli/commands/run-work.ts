import type { CommandName } from '../../base/command-line.ts';
import { findCheckout } from '../../repo/checkout.ts';
import { choice, countedOperands, type Parsed, parseArguments } from '../arguments.ts';
import { commandLine } from '../installation.ts';
import { note, print, printJson, say } from '../output.ts';

type Values = Parsed<'run commit'>['values'];

export async function run(args: string[], name: CommandName): Promise<number> {
  const { values, positionals } = parseArguments(name, args) as { values: Values; positionals: string[] };
  const format = choice('--format', values.format, ['text', 'json']);
  const ids = countedOperands(name, positionals);
  const options = { command: commandLine(findCheckout('.')?.root) };
  if (name === 'run diff') {
    const { patch, ...result } = (await import('../../run/verbs/diff.ts')).diffWork(ids, options);
    if (format === 'json') printJson({ ...result, patch: patch.toString() });
    else print(patch);
    for (const line of format === 'json' ? [] : result.lines) note(line);
    return Number(!result.ok);
  }
  const message = values.message?.join('\n\n');
  const result =
    name === 'run commit'
      ? await (await import('../../run/verbs/commit.ts')).commitWork(ids, {
          ...options,
          message,
          branch: values.branch,
        })
      : await (await import('../../run/verbs/undo.ts')).undoWork(ids, options);
  if (format === 'json') printJson(result);
  else say(...result.lines);
  return Number(!result.ok);
}
