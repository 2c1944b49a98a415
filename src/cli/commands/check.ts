import { ToolError } from '../../base/errors.ts';
import { hasErrors } from '../../base/finding.ts';
import { codeList, list } from '../../base/words.ts';
import { planName } from '../../formats/manifest.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Repo } from '../../repo/repo.ts';
import { writeAtomically } from '../../repo/write.ts';
import { tally } from '../../report/text.ts';
import { lint, RULES } from '../../rules/lint.ts';
import type { LintResult } from '../../rules/settings.ts';
import { choice, parseArguments } from '../arguments.ts';
import { FINDING_FORMATS, fromHere, printFindings } from '../findings.ts';
import { type Loaded, loadPlans, NO_MANIFEST } from '../load.ts';
import { note, print, say, terminalStyle } from '../output.ts';
import { describeSummary, summarise } from '../summary.ts';

type Checked = LintResult & { plan: Plan; changes?: string[] };

async function fixInPlace({ input, plan }: Loaded, repo: Repo): Promise<Checked> {
  if (!plan.manifest.traits.ourKeys) {
    const advice =
      '--fix leaves another tool’s plan as it is. `lint-briefs init --from-plan <path>` makes a manifest of it that can be mended.';
    return { plan, ...lint(plan, repo), changes: [advice] };
  }
  if (!input.path) throw new ToolError('--fix edits a file, so it cannot be used with standard input or --staged.');
  const text = Buffer.from(input.documents[0]?.content ?? '').toString();
  const result = await (await import('../../rules/fix/fix.ts')).fix(plan, text, repo);
  if (result.text !== text) writeAtomically(input.path, result.text);
  return result;
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments('check', args);
  const format = choice('--format', values.format, FINDING_FORMATS);
  if (values.fix && values.together)
    throw new ToolError('--fix mends one plan at a time. Run it first, then check --together.');
  const { repo, loaded } = await loadPlans(positionals, values);
  if (!loaded.length && !values.staged) throw new ToolError(NO_MANIFEST);
  const results: Checked[] = [];
  for (const one of loaded)
    results.push(values.fix ? await fixInPlace(one, repo) : { plan: one.plan, ...lint(one.plan, repo) });

  const findings = results.flatMap((result) => result.findings);
  const fixes = results.flatMap(({ changes = [] }) => changes);
  const plans = results.map(({ plan }) => summarise(plan));
  const showFile = fromHere(repo.root);
  const extra = { plans, ...(values.fix ? { fixes } : {}) };
  await printFindings(findings, {
    format,
    sources: results.flatMap(({ sources }) => sources),
    showFile,
    rules: RULES,
    extra,
  });
  if (format === 'text') {
    say(...fixes, ...plans.map((summary) => describeSummary(summary, showFile)));
    for (const { plan } of values.parallel ? results : []) {
      say(
        ...plan.order.waves.map(
          (wave, n) =>
            `  Wave ${n + 1}: ${list(
              wave.map((index) => plan.agents[index]?.id ?? ''),
              100,
            )}`,
        ),
      );
    }
    for (const { plan, repeated = [] } of loaded)
      if (repeated.length)
        say(
          `${showFile(planName(plan.manifest))} shares ${codeList(repeated, 8)} with an earlier plan. Ids must differ before both can be in one run.`,
        );
    const mendable = findings.some(({ fixable }) => fixable);
    const hint = mendable && !values.fix ? ' `lint-briefs check --fix` orders the agents and assigns the tests.' : '';
    print(loaded.length ? `${tally(findings, terminalStyle())}${hint}\n` : 'No manifest is staged.\n');
  } else if (format !== 'json') fixes.forEach(note);
  return Number(hasErrors(findings) || (!!values.strict && findings.length > 0));
}
