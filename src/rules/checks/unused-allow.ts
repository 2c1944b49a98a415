import type { Rule } from '../rule.ts';

export const rule: Rule = {
  id: 'unused-allow',
  severity: 'warning',
  summary: 'An `allow` entry silences nothing.',
  // Only the runner knows what the other rules reported, so it reports for this one.
  check: () => [],
};
