import { installGitHook, uninstallGitHook } from '../../install/git-hook.ts';
import { writeLauncher } from '../../install/launcher.ts';
import { requireCheckout } from '../../repo/checkout.ts';
import { choice, parseArguments } from '../arguments.ts';
import { executable } from '../installation.ts';
import { say } from '../output.ts';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments(args, { undo: { type: 'boolean' } });
  choice('What to install', positionals[0] ?? '', ['git']);
  const checkout = requireCheckout('.');
  if (!values.undo) writeLauncher(checkout, executable());
  say(values.undo ? uninstallGitHook(checkout) : installGitHook(checkout));
  return 0;
}
