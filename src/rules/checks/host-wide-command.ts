import type { Rule } from '../rule.ts';
import { refusalReports } from '../support/commands.ts';

export const rule: Rule = {
  id: 'host-wide-command',
  severity: 'error',
  summary: 'A command reaches other agents’ processes, containers or databases.',
  check: (plan) => refusalReports(plan, 'host-wide-command'),
};
