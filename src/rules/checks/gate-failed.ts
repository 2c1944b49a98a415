import { unique } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { code } from '../../base/quote.ts';
import { describeOutput } from '../../base/shell-failure.ts';
import { clip, list } from '../../base/words.ts';
import { workplacesOf } from '../../plan/frozen.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';
import { files } from '../support/wording.ts';

function report({ location, failure, paths }: Evidence['failedGates'][number], { run, branches }: Evidence): Report {
  // The gates have not seen the work of an agent that is yet to begin, or to be merged.
  const inTree = run.agents.filter(
    (agent) => agent.turn.began && !branches.some((branch) => branch.agent.id === agent.id && !branch.merged),
  );
  const owners = inTree.flatMap((agent) => {
    const claims = workplacesOf(agent);
    const held = paths.filter((path) => anyHolds(claims, path));
    return held.length ? { id: agent.id, held } : [];
  });
  const named = list(
    owners.map(({ id, held }) => `${code(id)} (${files(held)})`),
    5,
  );
  const [owner, another] = owners;
  const reopen = code(`${run.plan.command} run reopen ${another ? '<id>' : owner?.id}`);
  return {
    message: `The gate ${code(clip(failure.command))} ${failure.how}.${owner ? ` Its output names files of ${named}.` : ''}`,
    help: `${owner ? `If the fault lies there, hand it back with ${reopen}.` : 'Give the failure an owner.'} ${describeOutput(failure)}`,
    agents: owners.map(({ id }) => id),
    paths: unique(owners.flatMap(({ held }) => held)),
    at: location,
  };
}

export const rule: Rule = {
  id: 'gate-failed',
  severity: 'error',
  summary: 'A gate fails on the finished tree.',
  audit: { rank: 11, check: (evidence) => evidence.failedGates.map((gate) => report(gate, evidence)) },
};
