import { anyHolds, matches } from '../../base/globs/glob.ts';
import { hasOldText } from '../../base/old-text.ts';
import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import type { Rule } from '../rule.ts';
import { files } from '../support/wording.ts';

export const rule: Rule = {
  id: 'sweep-misses-files',
  severity: 'warning',
  summary: 'A sweep’s `find` also occurs outside its claim.',
  check(plan, repo) {
    const sweeps = plan.agents.flatMap((agent) =>
      agent.tasks.flatMap((task) =>
        task.op === 'sweep' && task.find && task.claims.length ? [{ agent, task, find: task.find }] : [],
      ),
    );
    // Several agents may split one sweep between them.
    return [...Map.groupBy(sweeps, ({ find }) => find.value)].flatMap(([text, group]) => {
      const claims = [...group.flatMap(({ task }) => task.claims), ...plan.afterwards];
      const excluded = claims.flatMap(({ except }) => except);
      const replace = group[0]?.task.replace?.value ?? '';
      const needsReading = text.includes('\n') || replace.includes(text);
      const missed = (plan.occurrences.get(text) ?? []).filter(
        (path) =>
          !anyHolds(claims, path) &&
          !excluded.some((glob) => matches(glob, path)) &&
          (!needsReading || hasOldText(repo.read(path) ?? text, text, replace)),
      );
      const inside = plan.occurrences.get(text)?.some((path) => anyHolds(claims, path));
      return group.slice(0, missed.length ? 1 : 0).map(({ agent, find }) => ({
        message: `${code(clip(text))} ${inside ? 'also occurs' : 'occurs only'} in ${files(missed)}, outside the claim of ${code(agent.id)}.`,
        help: `Widen the claim. If a file should keep the old text, say so with an exclusion such as ${code(`!${missed[0]}`)}.`,
        at: find.at,
        agents: [agent.id],
        paths: missed,
      }));
    });
  },
};
