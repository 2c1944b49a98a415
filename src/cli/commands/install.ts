import { readFileSync } from 'node:fs';
import type { CommandName } from '../../base/command-line.ts';
import { ToolError } from '../../base/errors.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { type GuardMode, hookCommand, hookLine } from '../../harnesses/install/hook-command.ts';
import { hooksFile, installHooks, uninstallHooks } from '../../harnesses/install/hooks.ts';
import { writeLauncher } from '../../harnesses/install/launcher.ts';
import { type Asker, askExtension, askHook, selfTest } from '../../harnesses/install/self-test.ts';
import { type HarnessWith, harnessesWith, INSTALLABLE } from '../../harnesses/registry.ts';
import { type Checkout, requireCheckout } from '../../repo/checkout.ts';
import { requireRecentGit } from '../../repo/git.ts';
import { choice, guardModeOf, parseArguments } from '../arguments.ts';
import { installGitHook, uninstallGitHook } from '../install/git-hook.ts';
import { installSealed, uninstallSealed } from '../install/sealed-file.ts';
import { executable, packageFile } from '../installation.ts';
import { say } from '../output.ts';

function skill({ root }: Checkout, target: string | undefined, undo: boolean): string {
  const able = harnessesWith('skill');
  const chosen = choice(
    '--target',
    target,
    able.map(({ name }) => name),
  );
  const file = able.find(({ name }) => name === chosen)?.skill;
  if (undo) return uninstallSealed(`${root}/${file}`) ? `Removed ${file}.` : `There is no ${file}.`;
  return installSealed(`${root}/${file}`, readFileSync(packageFile('skill/SKILL.md'), 'utf8'))
    ? `Wrote ${file}.`
    : `${file} is up to date.`;
}

/** Adds the guard, as settings or as code. Returns whether that changed anything, and how to try it. */
function add(root: string, harness: Harness, mode: GuardMode): { changed: boolean; ask: Asker } {
  if (harness.extension) {
    const source = harness.extension.write(hookLine(mode));
    const changed = installSealed(`${root}/${hooksFile(harness)}`, source);
    return { changed, ask: askExtension(harness.extension, source) };
  }
  const hooked = harness as HarnessWith<'hooks'>;
  return { changed: installHooks(root, hooked, mode), ask: askHook(hooked.hooks, hookCommand(mode, true)) };
}

function remove({ root }: Checkout, harness: Harness): string {
  const file = hooksFile(harness);
  const removed = harness.extension ? uninstallSealed(`${root}/${file}`) : uninstallHooks(root, harness);
  return removed ? `Removed the guard from ${file}.` : `${file} does not run the guard.`;
}

function guard({ root }: Checkout, harness: Harness, mode: GuardMode): void {
  const [{ name, hooks, extension }, file] = [harness, hooksFile(harness)];
  const { next, proviso } = hooks ?? extension ?? {};
  const hearsAgents = !!(extension ?? hooks?.ends);
  const { changed, ask } = add(root, harness, mode === 'default' && !hearsAgents ? 'runs-only' : mode);
  say(
    changed
      ? `Added the guard to ${file}. \`lint-briefs uninstall ${name}\` takes it out.`
      : `${file} runs the guard already.`,
  );
  selfTest(ask, executable());
  say(
    'Self-test passed: the hook let an agent write its own file, and refused it another’s.',
    ...(changed && hearsAgents && mode !== 'runs-only'
      ? ['From their next start, sessions and subagents here are guarded, with or without a plan.']
      : []),
    ...[proviso, changed && next].flatMap((line) => line || []),
  );
}

export async function run(args: string[], name: CommandName): Promise<number> {
  const { values, positionals } = parseArguments('install', args);
  const able = INSTALLABLE;
  const what = choice('What to install', positionals[0] ?? '', ['git', 'skill', ...able.map((one) => one.name)]);
  const harness = able.find((one) => one.name === what);
  const { undo = name === 'uninstall' } = values;
  const mode = guardModeOf(values);
  if (mode !== 'default' && !harness)
    throw new ToolError(`--${mode} goes with a harness, such as \`install ${able[0]?.name}\`.`);
  const checkout = requireCheckout('.');
  if (!undo && what !== 'skill') {
    requireRecentGit();
    writeLauncher(checkout, executable());
  }
  if (what === 'git') say(undo ? uninstallGitHook(checkout) : installGitHook(checkout));
  else if (harness && undo) say(remove(checkout, harness));
  else if (harness) guard(checkout, harness, mode);
  else say(skill(checkout, values.target, undo));
  return 0;
}
