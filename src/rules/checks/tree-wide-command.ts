import { code } from '../../base/quote.ts';
import { type CommandConflict, conflictsOf } from '../../ownership/conflicts/conflict.ts';
import { type Claimant, shareTree } from '../../ownership/owner.ts';
import type { Plan } from '../../plan/plan.ts';
import { effectsOf } from '../../shell/effects.ts';
import type { Remedy, Rule } from '../rule.ts';
import { commandReports } from '../support/commands.ts';

const installs = ({ violation, command }: CommandConflict): boolean =>
  violation.rule === 'tree-wide-command' &&
  effectsOf(command.effects, 'reach').some(({ reach }) => reach === 'install');

/** An agent that installs packages goes before the others in its tree. */
function installFirst({ ownership, conflicts }: Plan, agent: Claimant): Remedy[] {
  const installers = new Set(
    conflictsOf(conflicts, 'command').flatMap((conflict) => (installs(conflict) ? conflict.agents : [])),
  );
  const pairs = ownership
    .besides(agent)
    .flatMap((other): [Claimant, Claimant][] => (shareTree(agent, other) ? [[agent, other]] : []));
  return [
    {
      kind: 'order',
      pairs: pairs.filter(([, other]) => !installers.has(other)),
      reason: `${code(agent.id)} installs packages`,
      basic: true,
    },
    { kind: 'separate', pairs: pairs.filter(([, other]) => installers.has(other)), reason: 'both install packages' },
  ];
}

export const rule: Rule = {
  id: 'tree-wide-command',
  severity: 'error',
  summary: 'A command reaches the whole of a shared tree, its index or its HEAD.',
  check: (plan) =>
    commandReports(plan, 'tree-wide-command', (conflict) =>
      installs(conflict) ? () => installFirst(plan, conflict.agents[0]) : undefined,
    ),
};
