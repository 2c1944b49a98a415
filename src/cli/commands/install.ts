import { readFileSync } from 'node:fs';
import type { CommandName } from '../../base/command-line.ts';
import { ToolError } from '../../base/errors.ts';
import { type GuardMode, hookCommand } from '../../harnesses/install/hook-command.ts';
import { hooksFile, installHooks, uninstallHooks } from '../../harnesses/install/hooks.ts';
import { writeLauncher } from '../../harnesses/install/launcher.ts';
import { selfTest } from '../../harnesses/install/self-test.ts';
import { type HarnessWith, harnessesWith } from '../../harnesses/registry.ts';
import { type Checkout, requireCheckout } from '../../repo/checkout.ts';
import { choice, guardModeOf, parseArguments } from '../arguments.ts';
import { installGitHook, uninstallGitHook } from '../install/git-hook.ts';
import { installSkill, uninstallSkill } from '../install/skill.ts';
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
  if (undo) return uninstallSkill(`${root}/${file}`) ? `Removed ${file}.` : `There is no ${file}.`;
  return installSkill(`${root}/${file}`, readFileSync(packageFile('skill/SKILL.md'), 'utf8'))
    ? `Wrote ${file}.`
    : `${file} is up to date.`;
}

function hooks(checkout: Checkout, harness: HarnessWith<'hooks'>, mode: GuardMode, undo: boolean): void {
  const [{ name }, { next }, file] = [harness, harness.hooks, hooksFile(harness)];
  if (undo) {
    say(uninstallHooks(checkout.root, harness) ? `Removed the guard from ${file}.` : `${file} does not run the guard.`);
    return;
  }
  const changed = installHooks(checkout.root, harness, mode);
  say(
    changed
      ? `Added the guard to ${file}. \`lint-briefs uninstall ${name}\` takes it out.`
      : `${file} runs the guard already.`,
  );
  selfTest(harness, hookCommand(mode, true), executable());
  say(
    'Self-test passed: the hook let an agent write its own file, and refused it another’s.',
    ...(changed && mode !== 'runs-only'
      ? ['From their next start, sessions and subagents here are guarded, with or without a plan.']
      : []),
    ...(changed ? [next] : []),
  );
}

export async function run(args: string[], name: CommandName): Promise<number> {
  const { values, positionals } = parseArguments('install', args);
  const able = harnessesWith('hooks');
  const what = choice('What to install', positionals[0] ?? '', ['git', 'skill', ...able.map((one) => one.name)]);
  const harness = able.find((one) => one.name === what);
  const { undo = name === 'uninstall' } = values;
  const mode = guardModeOf(values);
  if (mode !== 'default' && !harness)
    throw new ToolError(`--${mode} goes with a harness, such as \`install ${able[0]?.name}\`.`);
  const checkout = requireCheckout('.');
  if (!undo && what !== 'skill') writeLauncher(checkout, executable());
  if (what === 'git') say(undo ? uninstallGitHook(checkout) : installGitHook(checkout));
  else if (harness) hooks(checkout, harness, mode, undo);
  else say(skill(checkout, values.target, undo));
  return 0;
}
