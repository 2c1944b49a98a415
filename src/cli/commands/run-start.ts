import { hasErrors } from '../../base/finding.ts';
import { codeList } from '../../base/words.ts';
import { briefTargets } from '../../briefs/definitions.ts';
import { isGuardInstalled } from '../../harnesses/install/hooks.ts';
import { writeLauncher } from '../../harnesses/install/launcher.ts';
import { requireCheckout } from '../../repo/checkout.ts';
import { formatText, tally } from '../../report/text.ts';
import { presenceOf } from '../../run/agents/record.ts';
import { startRun } from '../../run/verbs/start.ts';
import { choice, parseArguments } from '../arguments.ts';
import { fromHere } from '../findings.ts';
import { commandLine, executable } from '../installation.ts';
import { loadOnePlan } from '../load.ts';
import { note, print, printJson, say, terminalStyle } from '../output.ts';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments('run start', args);
  const target = values.target === undefined ? undefined : choice('--target', values.target, briefTargets());
  const format = choice('--format', values.format, ['text', 'json']);
  const { plan, repo } = await loadOnePlan(positionals, values);
  // Committed hooks find this installation through the launcher, and a fresh clone has none.
  writeLauncher(requireCheckout(repo.root), executable());
  const command = commandLine(plan.agents.some(({ isolation }) => isolation === 'worktree') ? undefined : repo.root);
  const { sources, ...result } = await startRun(plan, repo, { target, command, progress: note });
  const { ok, lines, findings } = result;
  if (format === 'json') printJson(result);
  else {
    print(formatText(findings, sources, { style: terminalStyle(), showFile: fromHere(repo.root) }));
    if (hasErrors(findings)) print(`${tally(findings, terminalStyle())} `);
    say(...lines);
  }
  if (ok && !isGuardInstalled(repo.root) && !presenceOf(requireCheckout(repo.root)).live().length) {
    note('No guard is installed here, so nothing will be refused. See `lint-briefs install --help`.');
    const sharers = plan.agents.filter(({ isolation, spec }) => isolation === 'shared' && spec.shares.length);
    if (sharers.length)
      note(
        `Warning: only the guard makes \`shares\` safe. Without it, a whole write by ${codeList(
          sharers.map(({ id }) => id),
          6,
          'or',
        )} can erase another’s edit. Install it before they start.`,
      );
  }
  return Number(!ok);
}
