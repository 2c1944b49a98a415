import type { Rule } from '../rule.ts';
import { commandReports } from '../support/commands.ts';

export const rule: Rule = {
  id: 'stashing-commit-hook',
  severity: 'error',
  summary: 'An agent commits in a shared tree whose commit hook hides others’ work.',
  check: (plan) => commandReports(plan, 'stashing-commit-hook'),
};
