import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import type { Rule } from '../rule.ts';

export const rule: Rule = {
  id: 'claim-outside-repo',
  severity: 'error',
  summary: 'A claim leaves the repository or enters `.git`.',
  check({ faults, manifest }) {
    const reports = faults
      .filter(({ kind }) => kind === 'outside')
      .map(({ holder, claim, detail }) => ({
        message: `${code(holder)} claims ${code(clip(claim.value, 160))}, which ${detail}.`,
        help: 'Write claims relative to the root of the repository, with no leading slash. Scratch files outside it need no claim.',
        at: claim.at,
        agents: [holder],
        paths: [claim.value],
      }));
    // Another tool's plan may rightly span repositories.
    return manifest.traits.instructs
      ? reports
      : reports.slice(0, 1).map((report) => ({ ...report, severity: 'warning' }));
  },
};
