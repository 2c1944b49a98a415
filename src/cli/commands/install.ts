import { readFileSync } from 'node:fs';
import { ToolError } from '../../base/errors.ts';
import { HARNESS_FILES } from '../../harnesses/files.ts';
import { hookCommand } from '../../harnesses/install/hook-command.ts';
import { HARNESSES, type HarnessName, installHooks, uninstallHooks } from '../../harnesses/install/hooks.ts';
import { writeLauncher } from '../../harnesses/install/launcher.ts';
import { selfTest } from '../../harnesses/install/self-test.ts';
import { type Checkout, requireCheckout } from '../../repo/checkout.ts';
import { choice, parseArguments } from '../arguments.ts';
import { installGitHook, uninstallGitHook } from '../install/git-hook.ts';
import { installSkill, uninstallSkill } from '../install/skill.ts';
import { executable, packageFile } from '../installation.ts';
import { say } from '../output.ts';

function skill({ root }: Checkout, target: string | undefined, undo: boolean): string {
  const file = HARNESS_FILES[choice('--target', target, Object.keys(HARNESSES) as [HarnessName])].skill;
  if (undo) return uninstallSkill(`${root}/${file}`) ? `Removed ${file}.` : `There is no ${file}.`;
  return installSkill(`${root}/${file}`, readFileSync(packageFile('skill/SKILL.md'), 'utf8'))
    ? `Wrote ${file}.`
    : `${file} is up to date.`;
}

function harness(checkout: Checkout, name: HarnessName, oneWriter: boolean, undo: boolean): void {
  const { file, next } = HARNESSES[name];
  if (undo) {
    say(uninstallHooks(checkout.root, name) ? `Removed the guard from ${file}.` : `${file} does not run the guard.`);
    return;
  }
  const changed = installHooks(checkout.root, name, oneWriter);
  say(
    changed
      ? `Added the guard to ${file}. \`lint-briefs uninstall ${name}\` takes it out.`
      : `${file} runs the guard already.`,
  );
  selfTest(hookCommand(oneWriter), executable());
  say(
    'Self-test passed: the hook let an agent write its own file, and refused it another’s.',
    ...(changed ? [next] : []),
  );
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments(args, {
    undo: { type: 'boolean' },
    'one-writer': { type: 'boolean' },
    target: { type: 'string' },
  });
  const what = choice('What to install', positionals[0] ?? '', [
    'git',
    'skill',
    ...(Object.keys(HARNESSES) as HarnessName[]),
  ]);
  const { undo = false, 'one-writer': oneWriter = false } = values;
  if (oneWriter && (what === 'git' || what === 'skill'))
    throw new ToolError('--one-writer goes with a harness, such as `install claude`.');
  const checkout = requireCheckout('.');
  if (!undo && what !== 'skill') writeLauncher(checkout, executable());
  if (what === 'git') say(undo ? uninstallGitHook(checkout) : installGitHook(checkout));
  else if (what === 'skill') say(skill(checkout, values.target, undo));
  else harness(checkout, what, oneWriter, undo);
  return 0;
}
