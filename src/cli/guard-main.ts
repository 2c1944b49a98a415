import { describeError } from '../base/errors.ts';
import type { GuardMode } from '../harnesses/install/hook-command.ts';
import { LAUNCHER, writeLauncher } from '../harnesses/install/launcher.ts';
import { projectDirIn } from '../harnesses/registry.ts';
import { findCheckout, statOf } from '../repo/checkout.ts';
import { readUpTo, write } from '../repo/descriptors.ts';
import { Session } from '../run/session.ts';
import { commandLine, executable } from './installation.ts';

const MODES: Record<string, GuardMode> = { '': 'default', '--one-writer': 'one-writer', '--runs-only': 'runs-only' };

/** The hook's own arguments are none or one, and need no parser. */
async function optionsIn(args: string[]): Promise<{ mode: GuardMode; format?: string }> {
  if (Object.hasOwn(MODES, args.join())) return { mode: MODES[args.join()] as GuardMode };
  const { choice, countedOperands, guardModeOf, parseArguments } = await import('./arguments.ts');
  const { values, positionals } = parseArguments('guard', args);
  countedOperands('guard', positionals);
  return { mode: guardModeOf(values), format: values.format && choice('--format', values.format, ['json']) };
}

/** In a fresh clone the hook has found this installation by searching, which it need not do again. */
function leaveLauncher(project: string): void {
  try {
    const checkout = findCheckout(project);
    if (checkout && !statOf(`${checkout.commonDir}/${LAUNCHER}`)) writeLauncher(checkout, executable());
  } catch {
    // Then it searches again.
  }
}

async function main(args: string[]): Promise<number> {
  const { mode, format } = await optionsIn(args);
  const project = projectDirIn(process.env) ?? process.cwd();
  leaveLauncher(project);
  const session = new Session({
    project,
    command: commandLine,
    runsOnly: mode === 'runs-only',
    oneWriter: mode === 'one-writer',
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
