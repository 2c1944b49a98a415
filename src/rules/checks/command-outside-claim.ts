import type { Rule } from '../rule.ts';
import { commandReports } from '../support/commands.ts';

export const rule: Rule = {
  id: 'command-outside-claim',
  severity: 'error',
  summary: 'A command writes files outside the agent’s claim.',
  check: (plan) => commandReports(plan, 'command-outside-claim'),
};
