import { code } from '../../base/quote.ts';
import type { Rule } from '../rule.ts';
import { ownAgents } from '../support/wording.ts';

const MOST_TASKS = 6;

export const rule: Rule = {
  id: 'too-many-tasks',
  severity: 'warning',
  summary: 'One agent has more than six tasks.',
  check: (plan) =>
    ownAgents(plan)
      .filter(({ spec }) => spec.tasks.length > MOST_TASKS)
      .map(({ id, at, spec }) => ({
        message: `${code(id)} has ${spec.tasks.length} tasks; the later ones tend to be skimped or forgotten.`,
        help: `Split it into agents of at most ${MOST_TASKS} tasks, ordered with \`after\` if they share files.`,
        at,
        agents: [id],
      })),
};
