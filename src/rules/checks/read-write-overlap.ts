import { code } from '../../base/quote.ts';
import { type Claimant, isWriter, shareTree } from '../../ownership/owner.ts';
import type { Plan, PlannedAgent } from '../../plan/plan.ts';
import type { Report, Rule, Scene } from '../rule.ts';
import { overlapReports, shared } from '../support/overlap.ts';
import { fixFor } from '../support/remedies.ts';
import { idsOf, inOrder, names, orderAdvice, ownAgents } from '../support/wording.ts';

function remedy(scene: Scene, reader: Claimant, writers: Claimant[], [letIt, move]: [string, string]): string {
  const agent = writers.find((writer) => writer !== scene.ownership.dispatcher);
  const order = agent
    ? `${letIt} it read finished work (${orderAdvice(scene, ...inOrder(scene, agent, reader))})`
    : `${move} the dispatcher’s claim to \`dispatcher.afterwards\``;
  return `${order}, or give ${code(reader.id)} a still copy with \`isolation: worktree\`.`;
}

/** A reader that does not say what it reads may read anything. */
function openEnded(plan: Plan, reader: PlannedAgent): Report[] {
  if (reader.op !== 'read-only' || reader.spec.reads.length) return [];
  const writers = plan.ownership.besides(reader).filter((other) => isWriter(other) && shareTree(reader, other));
  return writers.slice(0, 1).map(() => ({
    severity: 'warning',
    message: `${code(reader.id)} names no \`reads\`, so it may report on files that ${names(writers)} ${writers.length > 1 ? 'are' : 'is'} changing.`,
    help: `List what it looks at under \`reads\`. Otherwise: ${remedy(plan, reader, writers, ['let', 'move'])}`,
    at: reader.at,
    agents: idsOf([reader, ...writers]),
  }));
}

export const rule: Rule = {
  id: 'read-write-overlap',
  severity: 'error',
  summary: 'A concurrent writer changes what another agent reads in the same tree.',
  conflicts: (scene) =>
    overlapReports(scene, 'read', (overlap) => {
      const [reader, ...writers] = overlap.agents as [Claimant, ...Claimant[]];
      return {
        severity: isWriter(reader) ? 'warning' : 'error',
        message: `${code(reader.id)} reads ${shared(overlap)} while ${names(writers)} ${writers.length > 1 ? 'write' : 'writes'} there, so it may work from a state that is already gone.`,
        help: remedy(scene, reader, writers, ['Let', 'Move']),
        fix: fixFor(scene, overlap.agents, () => [
          { kind: 'separate', pairs: writers.map((writer) => [reader, writer]) },
        ]),
      };
    }),
  check: (plan) => ownAgents(plan).flatMap((reader) => openEnded(plan, reader)),
};
