import { ToolError } from '../../base/errors.ts';
import { type Entry, readEntries } from '../../ledger/entries.ts';
import { loadConfig } from '../../pipeline.ts';
import { requireCheckout } from '../../repo/checkout.ts';
import { readJsonFile } from '../../repo/json-file.ts';
import { liveView } from '../../repo/live-view.ts';
import { presenceOf, recordInUse } from '../agents/record.ts';
import { wordOutcome } from '../outcomes/result.ts';
import { type RunReport, reportFile, reportOn, reportOnRun } from '../report.ts';
import { findRunDir, lastEndedRun, openRun } from '../state/run.ts';
import { describeClone } from '../status.ts';
import type { WorkOptions } from './diff.ts';
/** The open run; else the last one that ended, unless agents have changed something since. */
export async function runReport({ cwd = '.', command }: WorkOptions = {}): Promise<RunReport> {
  if (findRunDir(cwd)) return reportOnRun(openRun(cwd));
  const checkout = requireCheckout(cwd);
  const [record, ended] = [
    recordInUse(cwd, command, await loadConfig(liveView(checkout.root))),
    lastEndedRun(checkout),
  ];
  const last = ended && (readJsonFile<RunReport>(reportFile(ended)) ?? (await reportOnRun(ended)));
  const isLater = (entry: Entry): boolean =>
    entry.type === 'version' && !!entry.by?.call && entry.at > Date.parse(last?.until ?? '');
  if (last && !(record && readEntries(record.ledger).some(isLater))) return last;
  if (!record) throw new ToolError(wordOutcome({ kind: 'nothing-recorded', root: checkout.root }, ''));
  return reportOn(record, describeClone(checkout.root, [record.ledger], presenceOf(checkout)));
}
