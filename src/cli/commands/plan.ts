import { hasErrors } from '../../base/finding.ts';
import { formatMermaid } from '../../report/mermaid.ts';
import { formatPlanText } from '../../report/plan-text.ts';
import { viewPlan } from '../../report/plan-view.ts';
import { formatText, tally } from '../../report/text.ts';
import { lint } from '../../rules/lint.ts';
import { choice, parseArguments } from '../arguments.ts';
import { fromHere } from '../findings.ts';
import { loadOnePlan } from '../load.ts';
import { note, print, printJson, say, terminalStyle } from '../output.ts';
import { describeSummary, summarise } from '../summary.ts';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments('plan', args);
  const format = choice('--format', values.format, ['text', 'json', 'mermaid']);
  const { plan, repo } = await loadOnePlan(positionals, values);
  const { findings, sources } = lint(plan, repo);
  const showFile = fromHere(repo.root);
  const view = viewPlan(plan);
  if (plan.problems.length) note(formatText(findings, sources, { showFile }).trimEnd());

  if (format === 'json') printJson({ ...view, ...(plan.problems.length ? { findings } : {}) });
  else if (format === 'mermaid') print(formatMermaid(view));
  else {
    say(describeSummary(summarise(plan), showFile));
    print(formatPlanText(view, terminalStyle()));
    if (findings.length && !plan.problems.length)
      print(
        `${tally(findings, terminalStyle())} See \`lint-briefs check\`${hasErrors(findings) ? ' before you dispatch' : ''}.\n`,
      );
  }
  // Showing a plan that collides is this command's job done; only a plan that cannot be read fails.
  return Number(plan.problems.length > 0);
}
