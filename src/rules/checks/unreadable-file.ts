import { compare } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import { atLine } from '../../base/source.ts';
import { clip } from '../../base/words.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';
import { files, MOST_RELATED } from '../support/wording.ts';

/** The audit cannot call a file clean that it could not read. */
const unkeptFiles = ({ unkept }: Evidence): Report[] =>
  [...Map.groupBy(unkept, ({ why }) => why)].map(([why, group]) => {
    const paths = group.map(({ path }) => path);
    return {
      message: `No copy of ${files(paths)} could be kept (${why}), so an edit that was lost there would not show.`,
      help: 'Check it yourself. If it is nobody’s work, have git ignore it.',
      paths,
      at: atLine(paths[0] as string),
    };
  });

export const rule: Rule = {
  id: 'unreadable-file',
  severity: 'warning',
  summary: 'A file could not be read, so something in it may be missed.',
  check({ unread }) {
    const sorted = unread.toSorted((a, b) => compare(a.file, b.file));
    const paths = sorted.map(({ file }) => file);
    return sorted.slice(0, 1).map(({ file, reason, at }) => ({
      message: `${files(paths)} could not be read, so a shared test or import may be missed. ${paths.length > 1 ? `In ${code(file)}` : 'The reason'}: ${clip(reason, 120).replace(/\.$/, '')}.`,
      help: 'Mend the file. If it is a test that an agent may need, list it under that agent’s `tests`.',
      at,
      paths,
      related: sorted.slice(1, MOST_RELATED).map((other) => ({ message: clip(other.reason, 120), at: other.at })),
    }));
  },
  audit: { rank: 3, withoutPlan: true, check: unkeptFiles },
};
