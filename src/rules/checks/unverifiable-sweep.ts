import { code } from '../../base/quote.ts';
import type { Rule } from '../rule.ts';
import { ownAgents } from '../support/wording.ts';

export const rule: Rule = {
  id: 'unverifiable-sweep',
  severity: 'warning',
  summary: 'A sweep gives nothing to grep back or re-check.',
  check: (plan) =>
    ownAgents(plan)
      .filter(({ tasks }) =>
        tasks.some(
          ({ op, find, evidence, commands }) => op === 'sweep' && !find && !evidence.symbols && !commands.length,
        ),
      )
      .map(({ id, at }) => ({
        message: `${code(id)} is a sweep with no way to show that it reached every file.`,
        help: 'Give the old and new text as `find` and `replace`, or a command under `run` that passes only when it is complete. If it is no sweep, say `op: targeted`.',
        at,
        agents: [id],
      })),
};
