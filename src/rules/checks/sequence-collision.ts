import { groupBy, uniqueBy } from '../../base/collections.ts';
import { spellGlob } from '../../base/globs/glob.ts';
import { child } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { isSequenceDir, sequenceNumber } from '../../ownership/conflicts/numbers.ts';
import { type Claim, isSweep, type PlannedAgent } from '../../plan/plan.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Rule } from '../rule.ts';
import { both, idsOf, MOST_RELATED, names } from '../support/wording.ts';

interface Taking {
  agent: PlannedAgent;
  claim: Claim;
  dir: string;
  number: string;
  /** The entry that it names; undefined if it just takes the next. */
  path?: string;
}

function takings(agent: PlannedAgent, claim: Claim, repo: Repo): Taking[] {
  const segments = spellGlob(claim.glob).split('/');
  for (const [n, name] of segments.entries()) {
    const dir = segments.slice(0, n).join('/');
    const number = sequenceNumber(name);
    if (number && !repo.kind(child(dir, name)) && !claim.files.length && isSequenceDir(dir, repo.children(dir))) {
      return [{ agent, claim, dir, number, path: child(dir, name) }];
    }
  }
  // A claim on the whole directory, by a task that adds to it, takes whatever comes next.
  const dir = claim.glob.base;
  if (!claim.glob.rest || isSweep(claim) || !isSequenceDir(dir, [])) return [];
  const adds = agent.tasks.some(
    ({ op, text, claims }) =>
      claims.includes(claim) && (op === 'authoring' || /\b(?:add|create|write|new)\b/i.test(text.value)),
  );
  if (!adds) return [];
  const last = repo.children(dir).reduce((most, name) => Math.max(most, Number(sequenceNumber(name)) || 0), 0);
  // Timestamps do not collide.
  return last > 1e7 ? [] : [{ agent, claim, dir, number: String(last + 1) }];
}

export const rule: Rule = {
  id: 'sequence-collision',
  severity: 'error',
  summary: 'Concurrent agents take the same next number, as of a migration.',
  check({ agents, order }, repo) {
    const all = agents.flatMap((agent) =>
      agent.writes.filter(({ via }) => via === 'owns').flatMap((claim) => takings(agent, claim, repo)),
    );
    return [...groupBy(all, ({ dir, number }) => `${dir}/${number}`).values()].flatMap((group) => {
      // One file named twice is an overlap.
      const clash = (a: Taking, b: Taking): boolean =>
        order.concurrent(a.agent, b.agent) && (!a.path || a.path !== b.path);
      const rivals = uniqueBy(
        group.filter((a) => group.some((b) => clash(a, b))),
        ({ agent }) => agent,
      );
      const takers = rivals.map(({ agent }) => agent);
      return rivals.slice(-1).map(({ dir, number, claim }) => ({
        message: `${names(takers)} ${both(takers)} take number ${number} in ${code(`${dir}/`)}. Git will merge them without a conflict.`,
        help: 'Give each its own number, by naming the new file in its claim, or order them with `after`.',
        at: claim.at,
        agents: idsOf(takers),
        paths: rivals.map((taking) => (taking.path ? spellGlob(taking.claim.glob) : dir)),
        related: rivals
          .slice(0, -1)
          .slice(0, MOST_RELATED)
          .map((other) => ({ message: `${code(other.agent.id)} takes it`, at: other.claim.at })),
        mutual: true,
      }));
    });
  },
};
