import { nearest } from '../../base/nearest.ts';
import { code } from '../../base/quote.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Report, Rule, RuleReport } from '../rule.ts';

function describeUnused(id: string, agent: string, rules: readonly Rule[]): Pick<Report, 'message' | 'help'> {
  const known = rules.find((one) => one.id === id);
  if (known?.fundamental)
    return { message: `${code(id)} cannot be allowed.`, help: 'Remove the entry, and mend the plan.' };
  if (known)
    return { message: `${code(agent)} allows ${code(id)}, which reports nothing for it.`, help: 'Remove the entry.' };
  const meant = nearest(
    id,
    rules.map((one) => one.id),
    4,
  );
  return {
    message: `There is no rule ${code(id)}.`,
    help: meant ? `Did you mean ${code(meant)}?` : '`lint-briefs explain` lists the rules.',
  };
}

/** The entries that none of the other rules' reports calls for. One for a rule of the audit may yet be needed. */
export function unusedAllowances(
  { agents, config }: Plan,
  reports: RuleReport[],
  rules: readonly Rule[],
): RuleReport[] {
  const used = new Set(
    reports.flatMap(({ rule: { id, fundamental }, agents: ids = [] }) =>
      fundamental ? [] : ids.map((agent) => `${agent} ${id}`),
    ),
  );
  const isForAudit = (id: string): boolean => rules.some((one) => one.id === id && !one.check && !one.conflicts);
  return agents.flatMap(({ id, spec }) =>
    spec.allow
      .filter(
        ({ rule: { value } }) => !used.has(`${id} ${value}`) && !isForAudit(value) && config.rules[value] !== 'off',
      )
      .map((entry) => ({ rule, agents: [id], at: entry.rule.at, ...describeUnused(entry.rule.value, id, rules) })),
  );
}

export const rule: Rule = {
  id: 'unused-allow',
  severity: 'warning',
  summary: 'An `allow` entry silences nothing.',
  // It needs the other rules' reports, so the runner calls `unusedAllowances` instead.
  check: () => [],
};
