import { unique } from '../../base/collections.ts';
import { anyHolds, isFileGlob, type PathSet } from '../../base/globs/glob.ts';
import { child, isWithin } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { exists, type FileHistory } from '../../ledger/states.ts';
import { claimsOf, type FrozenClaim, type Member } from '../../plan/frozen.ts';
import { type Changes, changesByAgent } from '../audit/changes.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';
import { files } from '../support/wording.ts';

/** The claims that the plan's author typed. A grant is only leave to write, and a test may just come with a source. */
const PROMISED: FrozenClaim['via'][] = ['owns', 'shares', 'tests'];

/** Neither a branch nor the ledger need show a change to what git ignores. */
const isIgnored = ({ glob }: PathSet, { repo }: Evidence): boolean =>
  repo.ignored(isFileGlob(glob) ? glob.base : child(glob.base, glob.rest.replace(/[*?]+/g, 'x')));

/** The files that have been there at some time in the run, of those that changed. */
const filesSeen = ({ histories, branches }: Evidence): string[] => [
  ...[...histories, ...branches.flatMap(({ changes }) => changes)].flatMap(({ path, states }) =>
    states.some(exists) ? path : [],
  ),
  ...branches.flatMap(({ dropped, abandoned }) => [...dropped, ...abandoned.flatMap(({ paths }) => paths)]),
];

function neverMade(agent: Member, seen: string[], evidence: Evidence): string[] {
  const { run, repo } = evidence;
  // A name may turn out to be a directory, and on a branch a submodule stands for all that is in it.
  const hasAppeared = (path: string): boolean =>
    !!repo.kind(path) || seen.some((one) => isWithin(path, one) || isWithin(one, path));
  const isStillToCome = ({ shared, glob }: FrozenClaim): boolean =>
    !!shared && run.agents.some((other) => other.turn.state !== 'done' && anyHolds(claimsOf(other), glob.base));
  const named = claimsOf(agent).filter((claim) => PROMISED.includes(claim.via) && isFileGlob(claim.glob));
  return unique(
    named
      .filter((claim) => !hasAppeared(claim.glob.base) && !isStillToCome(claim) && !isIgnored(claim, evidence))
      .map(({ glob }) => glob.base),
  );
}

function changedNothing(agent: Member, { possible }: Changes, evidence: Evidence): boolean {
  const claims = claimsOf(agent);
  if (!claims.length || possible.has(agent.id)) return false;
  const changesMode = ({ states }: FileHistory): boolean =>
    states.some(
      ({ mode, owners }, n) =>
        mode && states[n - 1]?.mode && mode !== states[n - 1]?.mode && owners?.includes(agent.id),
    );
  // Work that was dropped from a branch is a lost update.
  const branch = evidence.branches.find((one) => one.agent.id === agent.id);
  const isUntouched = agent.worktree
    ? !!branch && !branch.changes.length && !branch.dropped.length && !branch.abandoned.length
    : !evidence.histories.some(changesMode);
  return isUntouched && !claims.some((claim) => isIgnored(claim, evidence));
}

function emptyTurns(evidence: Evidence): Report[] {
  const { agents, plan } = evidence.run;
  const writers = agents.filter(({ op, turn }) => op !== 'read-only' && turn.state === 'done' && turn.began);
  if (!writers.length) return [];
  const [changes, seen] = [changesByAgent(evidence), filesSeen(evidence)];
  return writers.flatMap((agent): Report | [] => {
    const [isEmpty, paths] = [changedNothing(agent, changes, evidence), neverMade(agent, seen, evidence)];
    if (!isEmpty && !paths.length) return [];
    const missing = `${files(paths)}, which it claimed by name, never appeared`;
    return {
      message: isEmpty
        ? `${code(agent.id)} finished and changed nothing${paths.length ? `; ${missing}` : ''}.`
        : `${code(agent.id)} finished, but ${missing}.`,
      help: `Read its report. If the work is still to be done, hand it back with ${code(`${plan.command} run reopen ${agent.id}`)}.`,
      agents: [agent.id],
      paths,
      at: agent.location,
    };
  });
}

export const rule: Rule = {
  id: 'empty-turn',
  severity: 'warning',
  summary: 'A writer finished and changed nothing, or a new file that it claimed by name never appeared.',
  audit: { rank: 6, ownPlanOnly: true, check: emptyTurns },
};
