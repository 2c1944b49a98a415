import { ToolError } from '../../base/errors.ts';
import { code } from '../../base/quote.ts';
import { describeOutput } from '../../base/shell-failure.ts';
import { loadConfig } from '../../pipeline.ts';
import { requireCheckout } from '../../repo/checkout.ts';
import { changedFiles } from '../../repo/git.ts';
import { liveView } from '../../repo/live-view.ts';
import { standaloneWorktree } from '../../run/worktrees/standalone.ts';
import { parseArguments } from '../arguments.ts';
import { note, say } from '../output.ts';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments('worktree', args);
  const [name] = positionals;
  if (!name) throw new ToolError('usage: lint-briefs worktree <name>');
  const { root } = requireCheckout(values.repo ?? '.');
  const view = liveView(root);
  const { setup } = await loadConfig(view);
  const { dir, failure } = standaloneWorktree(root, name, setup, note);
  if (failure)
    note(
      `The setup command ${code(failure.command)} ${failure.how}; run this again to retry. ${describeOutput(failure)}`,
    );
  if (!setup.length && view.kind('node_modules'))
    note(
      'It has no dependencies yet. Install them there, or list the command under `setup` in lint-briefs.config.yaml.',
    );
  if (changedFiles(root).length) note(`It starts from HEAD, without the uncommitted changes in ${root}.`);
  say(dir);
  return Number(!!failure);
}
