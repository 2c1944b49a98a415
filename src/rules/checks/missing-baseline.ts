import { code } from '../../base/quote.ts';
import type { Rule } from '../rule.ts';

export const rule: Rule = {
  id: 'missing-baseline',
  severity: 'error',
  summary: 'A finished brief does not say how to read a baseline.',
  check: ({ manifest, agents }) =>
    (manifest.traits.finishedBriefs ? agents : []).flatMap(({ id, at }) => {
      const method = /git show +\S*:|run show /.test(at.source.text);
      if (method && /\bstash/i.test(at.source.text)) return [];
      return {
        message: `The brief of ${code(id)} ${method ? 'does not forbid the stash' : 'gives no safe way to read a baseline'}. An agent that wants one will stash everyone’s work.`,
        help: 'Add: “Read earlier content with `git show HEAD:<path>`. Never use `git stash`, `git checkout -- .`, `git reset` or `git clean`.”',
        at,
        agents: [id],
      };
    }),
};
