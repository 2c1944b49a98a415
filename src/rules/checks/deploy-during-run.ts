import type { Rule } from '../rule.ts';
import { refusalReports } from '../support/commands.ts';

export const rule: Rule = {
  id: 'deploy-during-run',
  severity: 'error',
  summary: 'A command ships the working tree while others are writing to it.',
  check: (plan) => refusalReports(plan, 'deploy-during-run'),
};
