import { code } from '../../base/quote.ts';
import type { Claimant } from '../../ownership/owner.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Remedy, Rule } from '../rule.ts';
import { commandReports } from '../support/commands.ts';

function deployLast({ ownership }: Plan, agent: Claimant): Remedy[] {
  const writers = ownership.besides(agent).filter(({ writes }) => writes.length);
  return [{ kind: 'order', pairs: writers.map((writer) => [writer, agent]), reason: `${code(agent.id)} deploys` }];
}

export const rule: Rule = {
  id: 'deploy-during-run',
  severity: 'error',
  summary: 'A command ships the working tree while others are writing to it.',
  check: (plan) =>
    commandReports(
      plan,
      'deploy-during-run',
      ({ agents: [agent] }) =>
        () =>
          deployLast(plan, agent),
    ),
};
