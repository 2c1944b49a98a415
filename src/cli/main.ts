import { ToolError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import { VERSION } from '../generated/version.ts';
import { statOf } from '../repo/checkout.ts';
import { HELP } from './help.ts';
import { startOpening } from './opening.ts';
import { fail, print } from './output.ts';

type Command = { run(args: string[]): Promise<number> };

// Each command loads only what it needs.
const COMMANDS: Record<string, () => Promise<Command>> = {
  check: () => import('./commands/check.ts'),
  plan: () => import('./commands/plan.ts'),
  compile: () => import('./commands/compile.ts'),
  explain: () => import('./commands/explain.ts'),
  init: () => import('./commands/init.ts'),
  install: () => import('./commands/install.ts'),
  run: () => import('./commands/run.ts'),
  worktree: () => import('./commands/worktree.ts'),
};

/** Starts git before the command's code loads. A wrong guess, or a failure, is the command's to deal with. */
function warmUp(args: string[]): void {
  try {
    startOpening(
      args.slice(0, 1).filter((arg) => !arg.startsWith('-')),
      args.includes('--staged'),
    );
  } catch {
    // The command opens the repository again, and reports why it cannot.
  }
}

async function main(argv: string[]): Promise<number> {
  const [first = '', ...rest] = argv[0] === 'uninstall' ? ['install', '--undo', ...argv.slice(1)] : argv;
  const named = Object.hasOwn(HELP, first) && first !== '';
  const [name, args] = named ? [first, rest] : ['check', argv];
  if (first === 'help' || args.includes('--help') || args.includes('-h')) {
    print(HELP[named ? name : first === 'help' ? (rest[0] ?? '') : ''] ?? (HELP[''] as string));
    return 0;
  }
  if (first === '--version' || first === '-v') {
    print(`${VERSION}\n`);
    return 0;
  }
  if (!named && /^[a-z]+$/.test(first) && !statOf(first)) {
    const meant = nearest(first, Object.keys(HELP));
    throw new ToolError(
      `"${first}" is neither a command nor a file. ${meant ? `Did you mean ${meant}?` : 'See --help.'}`,
    );
  }
  if (['check', 'plan', 'compile'].includes(name)) warmUp(args);
  if (name === 'run' && args[0] === 'start') warmUp(args.slice(1));
  return (await (COMMANDS[name] as () => Promise<Command>)()).run(args);
}

main(process.argv.slice(2))
  .catch(fail)
  // All output is written by now, and a search that is no longer needed may still be running.
  .then((code) => process.exit(code));
