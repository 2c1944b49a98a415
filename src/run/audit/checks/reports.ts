import { addTo, unique } from '../../../base/collections.ts';
import { hasWildcard, matches, toGlob } from '../../../base/globs/glob.ts';
import { isWithin } from '../../../base/paths.ts';
import { code } from '../../../base/quote.ts';
import { clip } from '../../../base/words.ts';
import { differ, type State } from '../../../ledger/history.ts';
import { files } from '../../../rules/support/wording.ts';
import type { Evidence } from '../evidence.ts';
import { type AuditReport, atLine, type Check } from '../report.ts';

/** Whose turn a change falls in. Nobody answers for another's file on the strength of an open call. */
export function authorOf({ writer, owners, position }: State): string | undefined {
  if (writer.how === 'recovery') return undefined;
  return writer.proven ?? (position >= 0 && owners?.length === 1 ? owners[0] : undefined);
}

/** The files that each agent left different from how it found them. */
function changesByAgent({ run, histories, branches }: Evidence): Map<string, string[]> {
  const changes = new Map<string, string[]>();
  const isolated = new Set(run.agents.filter(({ worktree }) => worktree).map(({ id }) => id));
  for (const history of [...histories, ...branches.flatMap((branch) => branch.changes)]) {
    const authors = history.states.map(authorOf);
    for (const id of unique(authors)) {
      if (!id || (isolated.has(id) && histories.includes(history))) continue;
      const [before, after] = [history.states[authors.indexOf(id) - 1], history.states[authors.lastIndexOf(id)]];
      if (differ(before, after)) addTo(changes, id, history.path);
    }
  }
  return changes;
}

/** A report may give a directory or a pattern; on a branch, a change inside a submodule shows as the submodule. */
const covers = (listed: string, path: string): boolean =>
  isWithin(listed, path) || isWithin(path, listed) || (hasWildcard(listed) && matches(toGlob(listed), path));

/** Compares the list that each agent gave to `run done` with what it changed. */
export const unreportedChanges: Check = (evidence) => {
  const changes = changesByAgent(evidence);
  return evidence.run.agents.flatMap(({ id, turn, location }) => {
    const [reported, actual] = [turn.handover?.changed?.map((path) => path.replace(/\/$/, '')), changes.get(id) ?? []];
    if (!reported) return [];
    const common = { rule: 'unreported-change', agents: [id] };
    const unreported = actual.filter((path) => !reported.some((listed) => covers(listed, path)));
    const missing = reported.filter((listed) => !actual.some((path) => covers(listed, path)));
    const reports: (AuditReport | undefined)[] = [
      unreported[0] === undefined
        ? undefined
        : {
            ...common,
            message: `${files(unreported)} changed during the turn of ${code(id)}, and its report does not say so.`,
            help: 'Read the change: the summary that you were given does not cover it.',
            paths: unreported,
            location: atLine(unreported[0]),
          },
      missing.length
        ? {
            ...common,
            message: `${code(id)} reported a change to ${files(missing)}, but its turn left no change there.`,
            help: 'The edit was never made, or has been erased. Ask the agent, or have it redone.',
            paths: missing,
            location,
          }
        : undefined,
    ];
    return reports.flatMap((report) => report ?? []);
  });
};

export const unfinishedAgents: Check = ({ run }) =>
  run.agents
    .filter(({ turn }) => turn.state !== 'done')
    .map(({ id, turn, location }) => ({
      rule: 'unfinished-agent',
      message: `${code(id)} ${{ waiting: 'has not had its turn', ready: 'has not reported that it is done', failed: 'has failed', done: '' }[turn.state]}.`,
      help:
        turn.state === 'failed'
          ? `Have its work redone, after ${code(`${run.plan.command} run reopen ${id}`)}.`
          : `Wait with ${code(`${run.plan.command} run status --wait`)}. ${turn.state === 'ready' ? 'If it has finished without saying so' : 'To skip it'}, run ${code(`${run.plan.command} run done ${id}${turn.state === 'ready' ? '' : ' --force'}`)}.`,
      agents: [id],
      location,
    }));

export const describeHidden = (hidden: string[] = []): string =>
  hidden.length
    ? ` A sparse checkout hides ${files(hidden)}; \`git sparse-checkout add\` brings a directory back.`
    : '';

export const unverifiedSweeps: Check = ({ run, sweeps }) =>
  sweeps.flatMap(({ agent, results }) =>
    results.flatMap(({ find, left, hidden, unread = [] }) => {
      const common = { rule: 'unverified-sweep', agents: [agent.id], location: agent.location };
      const wasClean = agent.turn.handover?.grepBack.some((kept) => kept.find === find && !kept.left.length);
      const reports: AuditReport[] = [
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
