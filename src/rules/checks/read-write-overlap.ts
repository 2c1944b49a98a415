import { code } from '../../base/quote.ts';
import { besides, isWriter, type Plan, type PlannedAgent, shareTree } from '../../plan/plan.ts';
import type { Report, Rule } from '../rule.ts';
import { overlapReports, shared } from '../support/overlap.ts';
import { idsOf, names, orderAdvice, ownAgents } from '../support/wording.ts';

function remedy(plan: Plan, reader: PlannedAgent, writers: PlannedAgent[]): string {
  const agent = writers.find((writer) => writer !== plan.dispatcher);
  const order = agent
    ? `Let it read finished work (${orderAdvice(plan, agent, reader)})`
    : 'Move the dispatcher’s claim to `dispatcher.afterwards`';
  return `${order}, or give ${code(reader.id)} a still copy with \`isolation: worktree\`.`;
}

/** A reader that does not say what it reads may read anything. */
function openEnded(plan: Plan, reader: PlannedAgent): Report[] {
  if (reader.op !== 'read-only' || reader.spec.reads.length) return [];
  const writers = besides(plan, reader).filter((other) => isWriter(other) && shareTree(reader, other));
  return writers.slice(0, 1).map(() => ({
    severity: 'warning',
    message: `${code(reader.id)} names no \`reads\`, so it may report on files that ${names(writers)} ${writers.length > 1 ? 'are' : 'is'} changing.`,
    help: `List what it looks at under \`reads\`. Otherwise: ${remedy(plan, reader, writers).replace(/^./, (first) => first.toLowerCase())}`,
    at: reader.at,
    agents: idsOf([reader, ...writers]),
  }));
}

export const rule: Rule = {
  id: 'read-write-overlap',
  severity: 'error',
  summary: 'A concurrent writer changes what another agent reads in the same tree.',
  check: (plan) => [
    ...overlapReports(plan, 'read', (overlap) => {
      const [reader, ...writers] = overlap.agents as [PlannedAgent, ...PlannedAgent[]];
      return {
        severity: isWriter(reader) ? 'warning' : 'error',
        message: `${code(reader.id)} reads ${shared(overlap)} while ${names(writers)} ${writers.length > 1 ? 'write' : 'writes'} there, so it may work from a state that is already gone.`,
        help: remedy(plan, reader, writers),
      };
    }),
    ...ownAgents(plan).flatMap((reader) => openEnded(plan, reader)),
  ],
};
