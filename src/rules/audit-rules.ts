import type { Rule } from './rule.ts';

/** What `run audit` reports. Each has its page, and can be allowed and configured like any other rule. */
export const AUDIT_RULES: readonly Pick<Rule, 'id' | 'severity' | 'summary'>[] = [
  {
    id: 'config-drift',
    severity: 'error',
    summary: 'The git config that every worktree shares changed during the run.',
  },
  { id: 'gate-failed', severity: 'error', summary: 'A gate fails on the finished tree.' },
  {
    id: 'lost-update',
    severity: 'error',
    summary: 'Recorded work was reverted, deleted or overwritten, and nothing shows that it was meant.',
  },
  {
    id: 'mixed-commit',
    severity: 'error',
    summary: 'A commit undid committed work, or took in a working agent’s lines.',
  },
  { id: 'removed-test', severity: 'warning', summary: 'A test case that the run started with is gone.' },
  { id: 'stray-file', severity: 'warning', summary: 'A file appeared that no claim calls for.' },
  {
    id: 'unclaimed-change',
    severity: 'error',
    summary: 'A file changed outside every claim, or outside its writer’s.',
  },
  { id: 'unfinished-agent', severity: 'error', summary: 'An agent has not reported that it is done.' },
  {
    id: 'unreported-change',
    severity: 'warning',
    summary: 'An agent’s list of changed files differs from what it changed.',
  },
  { id: 'unverified-sweep', severity: 'error', summary: 'A finished sweep’s old text is in its claim.' },
];
