import type { Rule } from '../rule.ts';
import { commandReports } from '../support/commands.ts';

export const rule: Rule = {
  id: 'repo-wide-command',
  severity: 'error',
  summary: 'A command reaches what worktrees share: the stash, config, refs or other worktrees.',
  check: (plan) => commandReports(plan, 'repo-wide-command'),
};
