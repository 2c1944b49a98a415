import { groupBy, unique } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import type { Text } from '../../base/source.ts';
import { clip } from '../../base/words.ts';
import type { CommandRule, Refusal } from '../../ownership/judge.ts';
import { besides, type Plan, type PlannedAgent, type PlannedCommand } from '../../plan/plan.ts';
import { effectsOf, PLACEHOLDER } from '../../shell/effects.ts';
import type { Report } from '../rule.ts';
import { idsOf, MOST_RELATED, names } from './wording.ts';

interface Refused extends Refusal {
  agent: PlannedAgent;
  typed: Text;
}

/** `operation-mismatch` reports the writes of an agent that is declared read-only. */
const isMismatch = (agent: PlannedAgent, command: PlannedCommand): boolean =>
  command.refusal?.rule === 'command-outside-claim' &&
  agent.tasks.some(
    (task) => task.commands.includes(command) && task.evidence.declared === 'read-only' && task.evidence.writingCommand,
  );

function report(group: Refused[]): Report {
  const [{ agent, typed, command, why, instead, paths }, ...rest] = group as [Refused, ...Refused[]];
  const agents = unique(group.map((refused) => refused.agent));
  const hidden = !typed.value.includes(command.split(' ', 1)[0] as string);
  const through = hidden ? ` (through ${code(clip(typed.value, 40))})` : '';
  const also = agents.length > 1 ? ` The same goes for ${names(agents.slice(1))}.` : '';
  return {
    message: `${code(agent.id)} runs ${code(clip(command.replaceAll(PLACEHOLDER, '<…>')))}${through}, which ${why}.${also}`,
    help: instead,
    at: typed.at,
    agents: idsOf(agents),
    paths,
    related: rest
      .slice(0, MOST_RELATED)
      .map((other) => ({ message: `${code(other.agent.id)} too`, at: other.typed.at })),
  };
}

/** The context often only describes the project, so it is an error only to discard work there. */
const contextReports = ({ refusedInContext }: Plan, rule: CommandRule): Report[] =>
  refusedInContext.flatMap(({ agent, command: { refusal, effects, text } }) =>
    refusal?.rule === rule
      ? {
          severity: effectsOf(effects, 'reach').some(({ reach }) => reach === 'discard') ? undefined : 'warning',
          message: `The context gives every agent ${code(clip(text.value))}, which ${refusal.why}.`,
          help: refusal.instead,
          at: text.at,
          agents: [agent.id],
          paths: refusal.paths,
        }
      : [],
  );

/** The reports of one of the rules that the command judge decides. */
export function refusalReports(plan: Plan, rule: CommandRule): Report[] {
  const refused = plan.agents.flatMap((agent) =>
    agent.commands.flatMap((command) =>
      command.refusal?.rule === rule && !isMismatch(agent, command)
        ? [{ ...command.refusal, agent, typed: command.text }]
        : [],
    ),
  );
  if (plan.manifest.origin !== 'foreign')
    return [...refused.map((one) => report([one])), ...contextReports(plan, rule)];
  // Another tool's plan quotes commands for many reasons, and lists its files loosely.
  const relevant = refused.filter(({ agent }) => besides(plan, agent).length);
  const repeats = groupBy(relevant, ({ why }) => (rule === 'command-outside-claim' ? '' : why));
  return [...repeats.values()].map((group) => ({ ...report(group), severity: 'warning' }));
}
