import { findCheckout } from '../../repo/checkout.ts';
import { formatReport } from '../../report/run-report.ts';
import { runReport } from '../../run/verbs/report.ts';
import { choice, countedOperands, parseArguments } from '../arguments.ts';
import { commandLine } from '../installation.ts';
import { print, printJson } from '../output.ts';
export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments('run report', args);
  countedOperands('run report', positionals);
  const format = choice('--format', values.format, ['markdown', 'json']);
  const report = await runReport({ command: commandLine(findCheckout('.')?.root) });
  if (format === 'json') printJson(report);
  else print(formatReport(report));
  return 0;
}
