import { isGuardInstalled } from '../../harnesses/install/hooks.ts';
import { formatStatus } from '../../report/status-text.ts';
import { runStatus } from '../../run/verbs/status.ts';
import { choice, parseArguments } from '../arguments.ts';
import { note, print, printJson, terminalStyle } from '../output.ts';
import { secondsToWait } from '../waiting.ts';

export async function run(args: string[]): Promise<number> {
  const { values } = parseArguments('run status', args);
  const format = choice('--format', values.format, ['text', 'json']);
  const status = await runStatus({ progress: note, wait: secondsToWait(values) });
  if (format === 'json') printJson(status);
  else print(formatStatus(status, Date.now(), terminalStyle()));
  if (!status.plans.length && !status.agents.length && !isGuardInstalled(status.root, true))
    note('No hook here watches agents that have no manifest. See `lint-briefs install --help`.');
  return 0;
}
