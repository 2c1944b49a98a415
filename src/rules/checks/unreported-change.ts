import { hasWildcard, matches, toGlob } from '../../base/globs/glob.ts';
import { isWithin } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { atLine } from '../../base/source.ts';
import { changesByAgent } from '../audit/changes.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';
import { files } from '../support/wording.ts';

/** A report may give a directory or a pattern; on a branch, a change inside a submodule shows as the submodule. */
const covers = (listed: string, path: string): boolean =>
  isWithin(listed, path) || isWithin(path, listed) || (hasWildcard(listed) && matches(toGlob(listed), path));

/** Compares the list that each agent gave to `run done` with what it changed. */
const unreportedChanges = (evidence: Evidence): Report[] => {
  const { sure, possible } = changesByAgent(evidence);
  return evidence.run.agents.flatMap(({ id, turn, location }) => {
    const [reported, actual] = [turn.handover?.changed?.map((path) => path.replace(/\/$/, '')), sure.get(id) ?? []];
    if (!reported) return [];
    const common = { agents: [id] };
    const unreported = actual.filter((path) => !reported.some((listed) => covers(listed, path)));
    const missing = reported.filter((listed) => !possible.get(id)?.some((path) => covers(listed, path)));
    const reports: (Report | undefined)[] = [
      unreported[0] === undefined
        ? undefined
        : {
            ...common,
            message: `${files(unreported)} changed during the turn of ${code(id)}, and its report does not say so.`,
            help: 'Read the change: the summary that you were given does not cover it.',
            paths: unreported,
            at: atLine(unreported[0]),
          },
      missing.length
        ? {
            ...common,
            message: `${code(id)} reported a change to ${files(missing)}, but its turn left no change there.`,
            help: 'The edit was never made, or has been erased. Ask the agent, or have it redone.',
            paths: missing,
            at: location,
          }
        : undefined,
    ];
    return reports.flatMap((report) => report ?? []);
  });
};

export const rule: Rule = {
  id: 'unreported-change',
  severity: 'warning',
  summary: 'An agent’s list of changed files differs from what it changed.',
  audit: { rank: 5, ownPlanOnly: true, check: unreportedChanges },
};
