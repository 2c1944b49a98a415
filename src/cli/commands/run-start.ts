import { hasErrors } from '../../base/finding.ts';
import { TARGETS } from '../../briefs/setting.ts';
import { guardedHarnesses } from '../../harnesses/install/hooks.ts';
import { writeLauncher } from '../../harnesses/install/launcher.ts';
import { requireCheckout } from '../../repo/checkout.ts';
import { formatText, tally } from '../../report/text.ts';
import { findRunDir } from '../../run/state/run.ts';
import { startRun } from '../../run/verbs/start.ts';
import { choice, parseArguments } from '../arguments.ts';
import { fromHere } from '../findings.ts';
import { commandLine, executable } from '../installation.ts';
import { LOAD_OPTIONS, loadOnePlan } from '../load.ts';
import { note, print, say, terminalStyle } from '../output.ts';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments(args, { ...LOAD_OPTIONS, target: { type: 'string' } });
  const target = values.target === undefined ? undefined : choice('--target', values.target, TARGETS);
  const { plan, repo } = await loadOnePlan(positionals, values);
  // Committed hooks find this installation through the launcher, and a fresh clone has none.
  writeLauncher(requireCheckout(repo.root), executable());
  const command = commandLine(plan.agents.some(({ isolation }) => isolation === 'worktree') ? undefined : repo.root);
  const { ok, lines, findings, sources } = await startRun(plan, repo, { target, command, progress: note });

  print(formatText(findings, sources, { style: terminalStyle(), showFile: fromHere(repo.root) }));
  if (hasErrors(findings))
    print(
      `${tally(findings, terminalStyle())} ${findRunDir(repo.root) ? 'The run goes on with the plan that it had' : 'The run was not started'}.\n`,
    );
  say(...lines);
  if (ok && !guardedHarnesses(repo.root).length)
    note('No guard is installed here, so nothing will be refused. See `lint-briefs install --help`.');
  return Number(!ok);
}
