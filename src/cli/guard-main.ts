import { describeError } from '../base/errors.ts';
import { projectDirIn } from '../harnesses/registry.ts';
import { readUpTo, write } from '../repo/descriptors.ts';
import { Session } from '../run/session.ts';
import type { Parsed } from './arguments.ts';
import { commandLine } from './installation.ts';

/** The hook's own arguments are none or one, and need no parser. */
async function optionsIn(args: string[]): Promise<Parsed<'guard'>['values']> {
  if (args.every((arg) => arg === '--one-writer')) return { 'one-writer': args.length > 0 };
  const { choice, countedOperands, parseArguments } = await import('./arguments.ts');
  const { values, positionals } = parseArguments('guard', args);
  countedOperands('guard', positionals);
  return { ...values, format: values.format && choice('--format', values.format, ['json']) };
}

async function main(args: string[]): Promise<number> {
  const { 'one-writer': oneWriter, format } = await optionsIn(args);
  const session = new Session({
    project: projectDirIn(process.env) ?? process.cwd(),
    oneWriter: oneWriter ? { command: commandLine } : undefined,
  });
  const judgement = await session.judge(readUpTo(0, Infinity).toString());
  const output = format ? judgement : judgement.reply;
  if (output) write(1, `${JSON.stringify(output)}\n`);
  return 0;
}

main(process.argv.slice(3))
  .catch((error) => {
    write(2, `lint-briefs: ${describeError(error)}\n`);
    // To a harness, exit 2 would mean a refusal of every call.
    return 1;
  })
  .then((code) => process.exit(code));
