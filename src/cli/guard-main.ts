import { memoize } from '../base/collections.ts';
import { describeError } from '../base/errors.ts';
import type { GuardMode } from '../harnesses/install/hook-command.ts';
import { LAUNCHER, writeLauncher } from '../harnesses/install/launcher.ts';
import { projectDirIn } from '../harnesses/registry.ts';
import { modeOfProject } from '../harnesses/resident.ts';
import { type Checkout, findCheckout, statOf } from '../repo/checkout.ts';
import { readUpTo, write } from '../repo/descriptors.ts';
import { isForCommand, Post } from '../run/resident/post.ts';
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
function leaveLauncher(checkout: Checkout): void {
  try {
    if (!statOf(`${checkout.commonDir}/${LAUNCHER}`)) writeLauncher(checkout, executable());
  } catch {
    // Then it searches again.
  }
}

const project = projectDirIn(process.env) ?? process.cwd();

/** A plugin has put the command on its agents' PATH. */
const sessionIn = (mode: GuardMode, isPlugin: boolean): Session =>
  new Session({
    project,
    command: isPlugin ? undefined : commandLine,
    runsOnly: mode === 'runs-only',
    oneWriter: mode === 'one-writer',
  });

async function reside(): Promise<void> {
  const [{ serve }, { Resident }] = await Promise.all([import('./serve.ts'), import('../run/resident/resident.ts')]);
  const sessionFor = memoize((mode: GuardMode) => sessionIn(mode, true));
  let post: Post | undefined;
  function announce(): void {
    try {
      const checkout = post ? undefined : findCheckout(project);
      post ??= checkout && new Post(checkout);
      post?.take();
    } catch {
      // Then the command hook judges too.
    }
  }
  process.once('exit', () => post?.giveUp());
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => setImmediate(() => process.exit(0)));
  await serve(
    new Resident(
      () => sessionFor(modeOfProject(project)),
      (payload) => post?.isForResident(payload) ?? true,
    ),
    announce,
  );
}

async function answerOnce(args: string[]): Promise<void> {
  const isPlugin = args.join() === '--plugin';
  const { mode, format } = isPlugin ? { mode: modeOfProject(project), format: undefined } : await optionsIn(args);
  const payload = readUpTo(0, Infinity).toString();
  const checkout = findCheckout(project);
  if (checkout && !isPlugin) leaveLauncher(checkout);
  if (checkout && !format && !isForCommand(checkout, payload, isPlugin)) return;
  const judgement = await sessionIn(mode, isPlugin).judge(payload);
  const output = format ? judgement : judgement.reply;
  if (output) write(1, `${JSON.stringify(output)}\n`);
}

async function main(args: string[]): Promise<number> {
  await (args.join() === '--serve' ? reside() : answerOnce(args));
  return 0;
}

main(process.argv.slice(3))
  .catch((error) => {
    write(2, `lint-briefs: ${describeError(error)}\n`);
    // To a harness, exit 2 would mean a refusal of every call.
    return 1;
  })
  .then((code) => process.exit(code));
