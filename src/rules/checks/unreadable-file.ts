import { compare } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import type { Rule } from '../rule.ts';
import { files, MOST_RELATED } from '../support/wording.ts';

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
};
