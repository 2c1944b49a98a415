import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import type { Plan, PlannedAgent, PlannedTask } from '../../plan/plan.ts';
import type { Report, Rule } from '../rule.ts';
import { idsOf, names } from '../support/wording.ts';

/** The first task that writes, or may write, with nothing claimed. */
function unclaimedTask(agent: PlannedAgent, { faults }: Plan): PlannedTask | undefined {
  if (faults.some(({ holder }) => holder === agent.id)) return undefined;
  const bare = agent.tasks.filter((task) => !task.claims.length);
  const guessed = agent.writes.length ? undefined : bare.find((task) => task.basis === 'wording');
  return bare.find((task) => task.op !== 'read-only') ?? guessed;
}

function ownReport(agent: PlannedAgent, task: PlannedTask): Report {
  const common = { at: agent.tasks.length > 1 ? task.text.at : agent.at, agents: [agent.id] };
  const who = agent.tasks.length > 1 ? `The task “${clip(task.text.value, 40)}” of ${code(agent.id)}` : code(agent.id);
  if (task.op === 'read-only') {
    const help =
      'If it changes nothing, say `op: read-only` and list what it `reads`. Otherwise list its files under `owns`.';
    return {
      ...common,
      severity: 'warning',
      message: `${who} claims nothing, and only its wording suggests that it is read-only.`,
      help,
    };
  }
  const message =
    task.op === 'sweep'
      ? `${who} is a sweep with no claim, so it counts as claiming every file.`
      : `${who} writes, but claims no files.`;
  return {
    ...common,
    message,
    help: 'List the files, directories or patterns that it may change under `owns`. If it changes nothing, say `op: read-only`.',
  };
}

export const rule: Rule = {
  id: 'missing-claim',
  severity: 'error',
  summary: 'A task that writes claims no files.',
  check(plan) {
    const unclaimed = plan.agents.flatMap((agent) => {
      const task = unclaimedTask(agent, plan);
      return task ? [{ agent, task }] : [];
    });
    if (plan.manifest.traits.exactClaims) return unclaimed.map(({ agent, task }) => ownReport(agent, task));

    const agents = unclaimed
      .filter(({ agent, task }) => task.op !== 'read-only' && plan.ownership.besides(agent).length)
      .map(({ agent }) => agent);
    return agents.slice(0, 1).map((first) => ({
      severity: 'warning',
      message: `The files of ${names(agents)} cannot be told, so ${agents.length > 1 ? 'they were' : 'it was'} not checked for overlaps.`,
      help: 'Name the files that each task changes.',
      at: first.at,
      agents: idsOf(agents),
    }));
  },
};
