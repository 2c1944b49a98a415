import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';
import { describeHidden, files } from '../support/wording.ts';

const unverifiedSweeps = ({ run, sweeps }: Evidence): Report[] =>
  sweeps.flatMap(({ agent, results }) =>
    results.flatMap(({ find, left, hidden, unread = [] }) => {
      const common = { agents: [agent.id], at: agent.location };
      const wasClean = agent.turn.handover?.grepBack.some((kept) => kept.find === find && !kept.left.length);
      const reports: Report[] = [
        {
          ...common,
          message: `${code(clip(find))} is ${wasClean ? 'back' : 'still'} in ${files(left)}, ${wasClean ? 'since' : 'after'} the sweep of ${code(agent.id)}.${describeHidden(hidden)}`,
          help: `Replace it there, or hand the sweep back with ${code(`${run.plan.command} run reopen ${agent.id}`)}.`,
          paths: left,
        },
        {
          ...common,
          message: `${files(unread)} cannot be read, so the sweep of ${code(agent.id)} may have left ${code(clip(find))} there.`,
          help: 'Make it readable, and audit again.',
          paths: unread,
        },
      ];
      return reports.filter(({ paths }) => paths?.length);
    }),
  );

export const rule: Rule = {
  id: 'unverified-sweep',
  severity: 'error',
  summary: 'A finished sweep’s old text is in its claim.',
  audit: { rank: 7, check: unverifiedSweeps },
};
