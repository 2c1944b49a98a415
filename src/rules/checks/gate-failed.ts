import { code } from '../../base/quote.ts';
import { describeOutput } from '../../base/shell-failure.ts';
import { clip } from '../../base/words.ts';
import type { Rule } from '../rule.ts';
export const rule: Rule = {
  id: 'gate-failed',
  severity: 'error',
  summary: 'A gate fails on the finished tree.',
  audit: {
    rank: 11,
    check: ({ failedGates }) =>
      failedGates.map(({ location, failure }) => ({
        message: `The gate ${code(clip(failure.command))} ${failure.how}.`,
        help: `Give the failure an owner. ${describeOutput(failure)}`,
        at: location,
      })),
  },
};
