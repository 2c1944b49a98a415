// Severity and `allow`, for the findings of `check`, of a grant and of the audit alike.

import { compare, uniqueBy } from '../base/collections.ts';
import type { Config } from '../base/config.ts';
import type { Finding } from '../base/finding.ts';
import { locate, type Source } from '../base/source.ts';
import type { Claimant } from '../ownership/owner.ts';
import type { Ownership } from '../ownership/ownership.ts';
import type { Rule, RuleReport } from './rule.ts';

export interface RuleSettings {
  config: Pick<Config, 'rules'>;
  /** Whether an agent's manifest allows it a rule. */
  allows(agent: string, rule: string): boolean;
}

export interface LintResult {
  findings: Finding[];
  /** The text of every file that a finding points into. */
  sources: Source[];
}

export const isOff = (rule: Rule, { rules }: RuleSettings['config']): boolean =>
  !rule.fundamental && rules[rule.id] === 'off';

export const allowancesIn =
  (ownership: Ownership<Claimant>): RuleSettings['allows'] =>
  (agent, rule) =>
    ownership.owner(agent).allow.includes(rule);

/** The reports that stand, each with the severity that the config gives it. */
export function applySettings(reports: RuleReport[], { config, allows }: RuleSettings): RuleReport[] {
  return reports.flatMap((report) => {
    const { rule, agents = [], mutual, severity = rule.severity } = report;
    if (rule.fundamental) return { ...report, severity };
    const allowing = agents.filter((agent) => allows(agent, rule.id)).length;
    const configured = config.rules[rule.id];
    const isAllowed = allowing > 0 && (!mutual || agents.length - allowing < 2);
    return configured === 'off' || isAllowed ? [] : { ...report, severity: configured ?? severity };
  });
}

export const toFinding = ({
  rule,
  severity = rule.severity,
  message,
  help,
  agents = [],
  paths = [],
  at,
  related = [],
  fix,
}: RuleReport): Finding => ({
  rule: rule.id,
  severity,
  message,
  help,
  agents,
  paths,
  location: locate(at),
  related: related.map((other) => ({ message: other.message, ...locate(other.at) })),
  ...(fix && severity === 'error' ? { fixable: true } : {}),
});

/** Findings in the order of their places. */
export function toResult(reports: RuleReport[]): LintResult {
  const findings = reports
    .map(toFinding)
    .sort(({ location: a }, { location: b }) => compare(a.file, b.file) || a.line - b.line || a.column - b.column);
  const spots = reports.flatMap(({ at, related = [] }) => [at, ...related.map((other) => other.at)]);
  return {
    findings,
    sources: uniqueBy(
      spots.flatMap((spot) => ('source' in spot ? spot.source : [])),
      ({ file }) => file,
    ),
  };
}
