import { compare, uniqueBy } from '../base/collections.ts';
import type { Finding } from '../base/finding.ts';
import { nearest } from '../base/nearest.ts';
import { code } from '../base/quote.ts';
import { locate, type Source } from '../base/source.ts';
import type { Agent } from '../formats/manifest.ts';
import { RULES } from '../generated/rules.ts';
import type { Plan } from '../plan/plan.ts';
import type { Repo } from '../repo/repo.ts';
import { AUDIT_RULES } from './audit-rules.ts';
import { isSilenced, type Report, type Rule } from './rule.ts';

export const EVERY_RULE: readonly Pick<Rule, 'id' | 'severity' | 'summary'>[] = [...RULES, ...AUDIT_RULES];

export interface LintResult {
  findings: Finding[];
  /** The text of every file that a finding points into. */
  sources: Source[];
}

export interface RuleReport extends Report {
  rule: Rule;
}

type Allowance = Agent['allow'][number];

/** Runs the rules, less what `allow` and the config silence. */
export function runRules(plan: Plan, repo: Repo): RuleReport[] {
  // In a manifest that was not understood, other findings would be knock-on errors.
  const rules = plan.problems.length ? RULES.filter(({ id }) => id === 'invalid-manifest') : RULES;
  const isOff = (rule: Rule): boolean => !rule.fundamental && plan.config.rules[rule.id] === 'off';
  const used = new Set<Allowance>();

  function isAllowed({ rule, agents = [], mutual }: RuleReport): boolean {
    const allowances = agents.flatMap(
      (id) => plan.byId.get(id)?.spec.allow.find((entry) => entry.rule.value === rule.id) ?? [],
    );
    if (rule.fundamental || !allowances.length) return false;
    for (const allowance of allowances) used.add(allowance);
    return isSilenced({ agents, mutual }, allowances.length);
  }
  const reports = rules
    .filter((rule) => !isOff(rule))
    .flatMap((rule) => rule.check(plan, repo).map((report) => ({ ...report, rule })))
    .filter((report) => !isAllowed(report));

  const unusedAllow = rules.find((rule) => rule.id === 'unused-allow' && !isOff(rule));
  for (const agent of unusedAllow ? plan.agents : []) {
    for (const allowance of agent.spec.allow.filter(
      (entry) =>
        !used.has(entry) &&
        !AUDIT_RULES.some(({ id }) => id === entry.rule.value) &&
        plan.config.rules[entry.rule.value] !== 'off',
    )) {
      reports.push({
        rule: unusedAllow as Rule,
        agents: [agent.id],
        at: allowance.rule.at,
        ...describeUnused(allowance, agent.id),
      });
    }
  }
  return reports;
}

function describeUnused({ rule: { value: id } }: Allowance, agent: string): Pick<Report, 'message' | 'help'> {
  const rule = RULES.find((known) => known.id === id);
  if (rule?.fundamental)
    return { message: `${code(id)} cannot be allowed.`, help: 'Remove the entry, and mend the plan.' };
  if (rule)
    return { message: `${code(agent)} allows ${code(id)}, which reports nothing for it.`, help: 'Remove the entry.' };
  const meant = nearest(
    id,
    EVERY_RULE.map((known) => known.id),
    4,
  );
  return {
    message: `There is no rule ${code(id)}.`,
    help: meant ? `Did you mean ${code(meant)}?` : '`lint-briefs explain` lists the rules.',
  };
}

export function severityOf({ rule, severity }: RuleReport, plan: Plan): Finding['severity'] {
  const configured = rule.fundamental ? undefined : plan.config.rules[rule.id];
  return configured === 'error' || configured === 'warning' ? configured : (severity ?? rule.severity);
}

export function toResult(reports: RuleReport[], plan: Plan): LintResult {
  const findings = reports.map(
    (report): Finding => ({
      rule: report.rule.id,
      severity: severityOf(report, plan),
      message: report.message,
      help: report.help,
      agents: report.agents ?? [],
      paths: report.paths ?? [],
      location: locate(report.at),
      related: (report.related ?? []).map(({ message, at }) => ({ message, ...locate(at) })),
    }),
  );
  findings.sort(
    ({ location: a }, { location: b }) => compare(a.file, b.file) || a.line - b.line || a.column - b.column,
  );
  const places = reports.flatMap(({ at, related = [] }) => [at, ...related.map((other) => other.at)]);
  return {
    findings,
    sources: uniqueBy(
      places.map(({ source }) => source),
      ({ file }) => file,
    ),
  };
}

/** The findings for a plan, in the order of their places. */
export const lint = (plan: Plan, repo: Repo): LintResult => toResult(runRules(plan, repo), plan);
