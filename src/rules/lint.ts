import type { Config } from '../base/config.ts';
import type { Finding } from '../base/finding.ts';
import { EVERY_RULE } from '../generated/rules.ts';
import type { Plan } from '../plan/plan.ts';
import type { Repo } from '../repo/repo.ts';
import type { Evidence } from './audit/evidence.ts';
import { unusedAllowances } from './checks/unused-allow.ts';
import type { Report, Rule, RuleReport, Scene } from './rule.ts';
import { allowancesIn, applySettings, isOff, type LintResult, toFinding, toResult } from './settings.ts';
/** The rules that `check` applies. */
export const RULES: readonly Rule[] = EVERY_RULE.filter(({ check, conflicts }) => check ?? conflicts);

const reportsBy = (rules: readonly Rule[], run: (rule: Rule) => Report[]): RuleReport[] =>
  rules.flatMap((rule) => run(rule).map((report) => ({ ...report, rule })));

/** Runs the rules, less what `allow` and the config silence. */
export function runRules(plan: Plan, repo: Repo): RuleReport[] {
  const settings = { config: plan.config, allows: allowancesIn(plan.ownership) };
  const run = (rule: Rule): Report[] =>
    isOff(rule, plan.config) ? [] : [...(rule.conflicts?.(plan) ?? []), ...(rule.check?.(plan, repo) ?? [])];
  const decisive = reportsBy(
    RULES.filter((rule) => rule.decisive),
    run,
  );
  if (decisive.length) return applySettings(decisive, settings);
  const reports = reportsBy(RULES, run);
  return applySettings([...reports, ...unusedAllowances(plan, reports, EVERY_RULE)], settings);
}

/** The findings for a plan, in the order of their places. */
export const lint = (plan: Plan, repo: Repo): LintResult => toResult(runRules(plan, repo));

/** The findings for conflicts alone, where claims come from no manifest. */
export const lintConflicts = (scene: Scene, config: Config): Finding[] =>
  applySettings(
    reportsBy(RULES, (rule) => rule.conflicts?.(scene) ?? []),
    { config, allows: allowancesIn(scene.ownership) },
  ).map(toFinding);

/** The findings for what a run did, the causes first. */
export async function lintRun(evidence: Evidence): Promise<Finding[]> {
  const { plan, agents } = evidence.run;
  const rules = EVERY_RULE.filter(
    (rule) => rule.audit && (plan.manifests.length || rule.audit.withoutPlan) && !isOff(rule, plan.config),
  ).sort((a, b) => (a.audit?.rank ?? 0) - (b.audit?.rank ?? 0));
  const reports: RuleReport[] = [];
  for (const rule of rules)
    for (const report of (await rule.audit?.check(evidence)) ?? []) reports.push({ ...report, rule });
  const allowed = new Set(agents.flatMap(({ id, allow }) => allow.map(({ rule }) => `${id} ${rule}`)));
  return applySettings(reports, { config: plan.config, allows: (agent, rule) => allowed.has(`${agent} ${rule}`) }).map(
    toFinding,
  );
}
