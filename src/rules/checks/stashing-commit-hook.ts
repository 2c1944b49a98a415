import type { Rule } from '../rule.ts';
import { refusalReports } from '../support/commands.ts';

export const rule: Rule = {
  id: 'stashing-commit-hook',
  severity: 'error',
  summary: 'An agent commits in a shared tree whose commit hook hides others’ work.',
  check: (plan) => refusalReports(plan, 'stashing-commit-hook'),
};
