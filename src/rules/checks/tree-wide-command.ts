import type { Rule } from '../rule.ts';
import { refusalReports } from '../support/commands.ts';

export const rule: Rule = {
  id: 'tree-wide-command',
  severity: 'error',
  summary: 'A command reaches the whole of a shared tree, its index or its HEAD.',
  check: (plan) => refusalReports(plan, 'tree-wide-command'),
};
