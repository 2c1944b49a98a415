import { code, shellWord } from '../../base/quote.ts';
import { codeList, count, list } from '../../base/words.ts';
import { CLAIM_OUTCOMES } from './claims.ts';
import type { Of, Verb } from './verb.ts';

export interface Admitted {
  plan: string;
  agents: number;
  waves: number;
  /** The folder of the briefs, and the name of the dispatcher's in it. */
  briefs: string;
  dispatcherBrief: string;
}

const admitted = ({ agents, waves, briefs, dispatcherBrief }: Admitted): string =>
  `${count(agents, 'agent')} in ${count(waves, 'wave')}. The briefs are in ${briefs}; read ${dispatcherBrief} first.`;
const UNCHANGED = 'The run goes on with the plan that it had';

/** Of `start`, `grant`, `release` and `end`. */
export const PLAN_OUTCOMES = {
  started: (o: Admitted) => `Started a run: ${admitted(o)}`,
  replanned: (o: Admitted) => `Took the edited plan into the run: ${admitted(o)}`,
  'plan-joined': (o: Admitted & { beside: string[] }) => `Joined the run of ${list(o.beside)}: ${admitted(o)}`,
  'plan-has-errors': (o: { runOpen: boolean }) => `${o.runOpen ? UNCHANGED : 'The run was not started'}.`,
  'plan-collides': (o: { plan: string; beside: string[] }) =>
    `${o.plan} was not taken in: it collides with ${o.beside.length ? `the open run of ${list(o.beside)}` : 'what the run has granted'}. The run goes on as it was.`,
  'id-in-use': (o: { plan: string; agents: string[] }) =>
    `${o.plan} was not taken in: the open run already has ${codeList(o.agents, 8)}, from another plan. Give each agent an id of its own.`,
  'other-branch': (o: { plan: string; branch: string | null }) =>
    `${o.plan} was not taken in: its worktrees would be merged into ${o.branch ?? 'a detached HEAD'}, where the open run started. Switch back first.`,
  retired: (o: { agents: string[] }) =>
    `${codeList(o.agents, 8)} ${o.agents.length > 1 ? 'were' : 'was'} at work, and the plan no longer has ${o.agents.length > 1 ? 'them' : 'it'}. Further writes will be refused; what is written stays.`,
  'isolation-changed': (o: Of) =>
    `${UNCHANGED}: ${code(o.agent)} has started, so its isolation cannot change. Give the new work another id.`,

  ...CLAIM_OUTCOMES,

  'no-run': (_: object) => 'No run is open.',
  'run-busy': (_: object) =>
    'Another command is merging or preparing a worktree. Wait for it or stop it, then end the run.',
  'other-plans-at-work': (o: { plans: string[]; agents: string[] }, verb: Verb) =>
    `The run holds ${count(o.plans.length, 'plan')}, and the work of ${codeList(o.agents, 8)} is not finished or not merged. End your own: ${list(
      o.plans.map((plan) => verb(`end ${shellWord(plan)}`)),
      8,
      'or',
    )}.`,
  unfinished: (o: { agents: string[] }) => `${codeList(o.agents, 8)} had not finished.`,
  'nothing-removed': (o: { error: string; unreadable: boolean }) =>
    `Nothing was removed, because ${o.unreadable ? 'the run cannot be read: ' : ''}${o.error}.`,
  'plan-ended': (o: { plan: string; remaining: string[] }) =>
    `${o.plan} has ended. The run stays open for ${list(o.remaining)}.`,
  ended: (o: { keptDays: number }) =>
    `The run has ended. \`run recover\` and \`run show\` can use its snapshots for ${o.keptDays} days, or until the next run.`,
};
