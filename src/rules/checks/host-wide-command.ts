import type { Rule } from '../rule.ts';
import { commandReports } from '../support/commands.ts';

export const rule: Rule = {
  id: 'host-wide-command',
  severity: 'error',
  summary: 'A command reaches other agents’ processes, containers or databases.',
  check: (plan) => commandReports(plan, 'host-wide-command'),
};
