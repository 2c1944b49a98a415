import { COMMANDS, type CommandName, splitCommandLine } from '../base/command-line.ts';
import { ToolError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import { VERSION } from '../generated/version.ts';
import { statOf } from '../repo/checkout.ts';
import { startOpening } from './opening.ts';
import { fail, print } from './output.ts';

type Handler = { run(args: string[], name: CommandName): Promise<number> };

// Each command loads only what it needs. The executable starts `guard` from a bundle of its own.
const HANDLERS: Partial<Record<CommandName, () => Promise<Handler>>> = {
  check: () => import('./commands/check.ts'),
  plan: () => import('./commands/plan.ts'),
  compile: () => import('./commands/compile.ts'),
  explain: () => import('./commands/explain.ts'),
  init: () => import('./commands/init.ts'),
  install: () => import('./commands/install.ts'),
  uninstall: () => import('./commands/install.ts'),
  'run start': () => import('./commands/run-start.ts'),
  'run audit': () => import('./commands/run-audit.ts'),
  'run status': () => import('./commands/run-status.ts'),
  'run diff': () => import('./commands/run-work.ts'),
  'run commit': () => import('./commands/run-work.ts'),
  'run undo': () => import('./commands/run-work.ts'),
  'run report': () => import('./commands/run-report.ts'),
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
  const [first = ''] = argv;
  const { name, args, named, wantsHelp } = splitCommandLine(first === 'help' ? argv.slice(1) : argv);
  if (wantsHelp || first === 'help') {
    print((await import('./help.ts')).helpFor(named ? name : undefined));
    return 0;
  }
  if (first === '--version' || first === '-v') {
    print(`${VERSION}\n`);
    return 0;
  }
  if (!named && /^[a-z]+$/.test(first) && !statOf(first)) {
    const meant = nearest(first, Object.keys(COMMANDS));
    throw new ToolError(
      `"${first}" is neither a command nor a file. ${meant ? `Did you mean ${meant}?` : 'See --help.'}`,
    );
  }
  if (['check', 'plan', 'compile', 'run start'].includes(name)) warmUp(args);
  const handler: Handler = await (HANDLERS[name]?.() ?? import('./commands/run.ts'));
  return handler.run(args, name);
}

main(process.argv.slice(2))
  .catch(fail)
  // All output is written by now, and a search that is no longer needed may still be running.
  .then((code) => process.exit(code));
