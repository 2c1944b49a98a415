import { unique } from '../../base/collections.ts';
import { isFileGlob } from '../../base/globs/glob.ts';
import { code } from '../../base/quote.ts';
import { count, list } from '../../base/words.ts';
import type { Rule } from '../rule.ts';
import { ownAgents } from '../support/wording.ts';

export const rule: Rule = {
  id: 'broad-claim',
  severity: 'warning',
  summary: 'A targeted task claims a directory or a pattern, not files.',
  check: (plan) =>
    ownAgents(plan).flatMap((agent) => {
      const broad = agent.writes.filter(
        ({ via, verdict, glob, files }) =>
          via === 'owns' && verdict.op === 'targeted' && !isFileGlob(glob) && files.length,
      );
      const texts = unique(broad.map(({ text }) => text));
      return broad.slice(0, 1).map(({ at }) => ({
        message: `${code(agent.id)} makes a targeted change, but claims ${list(texts.map(code))} (${count(unique(broad.flatMap(({ files }) => files)).length, 'file')}).`,
        help: 'Name the files that it will change, so that others can work beside it. If it changes them all, say `op: sweep`; if it writes new ones, `op: authoring`.',
        at,
        agents: [agent.id],
        paths: texts,
      }));
    }),
};
