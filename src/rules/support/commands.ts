import { unique } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import { type CommandConflict, conflictsOf } from '../../ownership/conflicts/conflict.ts';
import { type CommandRule, describeAdvice, describeHarm, type Violation } from '../../ownership/violation.ts';
import type { Plan } from '../../plan/plan.ts';
import { effectsOf, PLACEHOLDER } from '../../shell/effects.ts';
import type { Remedy, Report } from '../rule.ts';
import { fixFor } from './remedies.ts';
import { idsOf, MOST_RELATED, names } from './wording.ts';

/** `operation-mismatch` reports the writes of an agent that is declared read-only. */
const isMismatch = ({ byId }: Plan, { agents: [{ id }], command, violation }: CommandConflict): boolean =>
  violation.rule === 'command-outside-claim' &&
  !!byId
    .get(id)
    ?.tasks.some(
      ({ commands, evidence }) =>
        commands.some((own) => own === command) && evidence.declared === 'read-only' && evidence.writingCommand,
    );

const harmOf = (violation: Violation): string => describeHarm(violation, 'the agent’s claim');

function report([first, ...rest]: CommandConflict[]): Report {
  const {
    agents: [agent],
    command: { text: typed },
    violation,
  } = first as CommandConflict;
  const { command, paths } = violation;
  const agents = unique([agent, ...rest.flatMap((other) => other.agents)]);
  const hidden = !typed.value.includes(command.split(' ', 1)[0] as string);
  const through = hidden ? ` (through ${code(clip(typed.value, 40))})` : '';
  const also = agents.length > 1 ? ` The same goes for ${names(agents.slice(1))}.` : '';
  return {
    message: `${code(agent.id)} runs ${code(clip(command.replaceAll(PLACEHOLDER, '<…>')))}${through}, which ${harmOf(violation)}.${also}`,
    help: describeAdvice(violation),
    at: typed.at,
    agents: idsOf(agents),
    paths,
    related: rest
      .slice(0, MOST_RELATED)
      .map((other) => ({ message: `${code(other.agents[0].id)} too`, at: other.command.text.at })),
  };
}

/** The context often only describes the project, so it is an error only to discard work there. */
const contextReport = ({ agents, command: { effects, text }, violation }: CommandConflict): Report => ({
  severity: effectsOf(effects, 'reach').some(({ reach }) => reach === 'discard') ? undefined : 'warning',
  message: `The context gives every agent ${code(clip(text.value))}, which ${harmOf(violation)}.`,
  help: describeAdvice(violation),
  at: text.at,
  agents: idsOf(agents),
  paths: violation.paths,
});

/** The reports of one of the rules that the command judge decides. `fixOf` gives the fix for an agent's own command. */
export function commandReports(
  plan: Plan,
  rule: CommandRule,
  fixOf?: (conflict: CommandConflict) => (() => Remedy[]) | undefined,
): Report[] {
  const isOurs = ({ violation }: CommandConflict): boolean => violation.rule === rule;
  const refused = conflictsOf(plan.conflicts, 'command').filter(
    (conflict) => isOurs(conflict) && !isMismatch(plan, conflict),
  );
  if (plan.manifest.traits.instructs) {
    const withFix = (conflict: CommandConflict): Report => {
      const remedies = fixOf?.(conflict);
      return { ...report([conflict]), fix: remedies && fixFor(plan, conflict.agents, remedies, 1) };
    };
    return [...refused.map(withFix), ...plan.refusedInContext.filter(isOurs).map(contextReport)];
  }
  // Another tool's plan quotes commands for many reasons, and lists its files loosely.
  const relevant = refused.filter(({ agents: [agent] }) => plan.ownership.besides(agent).length);
  const cause = ({ violation }: CommandConflict): string => (rule === 'command-outside-claim' ? '' : harmOf(violation));
  return [...Map.groupBy(relevant, cause).values()].map((group) => ({ ...report(group), severity: 'warning' }));
}
