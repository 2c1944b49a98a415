import { code } from '../../base/quote.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';

const unfinishedAgents = ({ run }: Evidence): Report[] =>
  run.agents
    .filter(({ turn }) => turn.state !== 'done')
    .map(({ id, turn, location }) => ({
      message: `${code(id)} ${{ waiting: 'has not had its turn', ready: 'has not reported that it is done', failed: 'has failed', done: '' }[turn.state]}.`,
      help:
        turn.state === 'failed'
          ? `Have its work redone, after ${code(`${run.plan.command} run reopen ${id}`)}.`
          : `Wait with ${code(`${run.plan.command} run status --wait`)}. ${turn.state === 'ready' ? 'If it has finished without saying so' : 'To skip it'}, run ${code(`${run.plan.command} run done ${id}${turn.state === 'ready' ? '' : ' --force'}`)}.`,
      agents: [id],
      at: location,
    }));

export const rule: Rule = {
  id: 'unfinished-agent',
  severity: 'error',
  summary: 'An agent has not reported that it is done.',
  audit: { rank: 6, ownPlanOnly: true, check: unfinishedAgents },
};
