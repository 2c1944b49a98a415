import { code } from '../../base/quote.ts';
import type { Rule } from '../rule.ts';

export const rule: Rule = {
  id: 'missing-grep-back',
  severity: 'error',
  summary: 'A sweep’s finished brief does not have it search for what it missed.',
  check: ({ manifest, agents }) =>
    (manifest.traits.finishedBriefs ? agents : [])
      .filter(({ op, at }) => op === 'sweep' && !/\b(?:grep|rg)\b/i.test(at.source.text))
      .map(({ id, at }) => ({
        message: `${code(id)} is a sweep, and its brief has no grep-back, so a file that it misses goes unnoticed.`,
        help: 'Have it list the files that still hold the old text, with `git grep -lF --untracked`, and paste the output back.',
        at,
        agents: [id],
      })),
};
