import { hasErrors } from '../../base/finding.ts';
import { code } from '../../base/quote.ts';
import { createSource } from '../../base/source.ts';
import { count, duration, list } from '../../base/words.ts';
import { EVERY_RULE } from '../../generated/rules.ts';
import { findCheckout } from '../../repo/checkout.ts';
import { liveView } from '../../repo/live-view.ts';
import { tally } from '../../report/text.ts';
import { wordOutcome } from '../../run/outcomes/result.ts';
import { auditRun } from '../../run/verbs/audit.ts';
import { choice, countedOperands, parseArguments } from '../arguments.ts';
import { FINDING_FORMATS, fromHere, printFindings } from '../findings.ts';
import { commandLine } from '../installation.ts';
import { note, print, say, terminalStyle } from '../output.ts';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments('run audit', args);
  const format = choice('--format', values.format, FINDING_FORMATS);
  const { root, scope, findings, notes, unmerged, dropped, lostEarlier, quotable } = await auditRun({
    plan: countedOperands('run audit', positionals)[0],
    gates: !values['no-gates'],
    progress: note,
    command: commandLine(findCheckout('.')?.root),
  });
  const view = liveView(root);
  const sources = quotable.map((file) => createSource(file, view.read(file) ?? ''));
  await printFindings(findings, {
    format,
    sources,
    showFile: fromHere(root),
    rules: EVERY_RULE,
    extra: { scope, notes, unmerged, dropped, lostEarlier },
  });
  if (format === 'text') {
    say(...notes.map(({ agent, note: text }) => `Note from ${code(agent)}: ${text}`));
    if (dropped.length)
      say(
        `Work in ${list(dropped.map(code), 12)} was dropped, it seems on purpose. If not, \`run recover\` brings it back.`,
      );
    if (lostEarlier.length)
      say(
        `Work in ${list(lostEarlier.map(code), 12)} was lost earlier, and is still missing. \`run recover\` brings it back.`,
      );
    if (unmerged.length) say(`Not yet integrated, and so not seen by the gates: ${list(unmerged.map(code), 12)}.`);
    if (scope.elsewhere.length) say(`Agents have also worked in ${list(scope.elsewhere, 8)}. Run the audit there too.`);
    if (!scope.since) say(wordOutcome({ kind: 'nothing-recorded', root }, ''));
    else if (!scope.run)
      say(
        `No run is open. Looked at ${count(scope.files, 'file')} that changed in ${root} in the last ${duration(Date.now() - Date.parse(scope.since))}.`,
      );
    if (scope.since) print(`${tally(findings, terminalStyle())}\n`);
  }
  return Number(hasErrors(findings) || (!!values.strict && findings.length > 0));
}
