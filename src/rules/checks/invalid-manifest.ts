import type { Rule } from '../rule.ts';

export const rule: Rule = {
  id: 'invalid-manifest',
  severity: 'error',
  summary: 'The plan cannot be read: bad syntax, an unknown key, a repeated id, or no agents.',
  fundamental: true,
  decisive: true,
  check: (plan) => plan.problems,
};
