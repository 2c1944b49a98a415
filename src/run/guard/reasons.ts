import { anyHolds } from '../../base/globs/glob.ts';
import { isAbsolute, isWithin } from '../../base/paths.ts';
import { code, shellWord } from '../../base/quote.ts';
import { clip, list } from '../../base/words.ts';
import { OUTSIDE_CLAIM, type Refusal } from '../../ownership/judge.ts';
import { waitsIn } from '../state/order.ts';
import { atWork, claimsOf, type Member, type Run } from '../state/run.ts';
import type { Caller } from './caller.ts';
import { FILE_TOOL } from './effects.ts';

export const verb = (run: Run, words: string): string => code(`${run.plan.command} run ${words}`);
const ids = (agents: Member[]): string =>
  list(
    agents.map(({ id }) => code(id)),
    6,
  );
const shown = (paths: string[]): string => list(paths.map((path) => code(clip(path, 160))));

export const joinFirst = (run: Run): string =>
  `A run is open, and you have not said which agent you are. Run ${verb(run, 'join <id>')} with the id in your brief, then try again. If you have no brief, change nothing, and report to the dispatcher.`;

function outOfTurn(run: Run, agent: Member): string {
  if (agent.turn.state !== 'waiting') {
    return `The turn of ${code(agent.id)} is over, and its claim with it. Report what is left to the dispatcher, who can run ${verb(run, `reopen ${agent.id}`)}.`;
  }
  const earlier = waitsIn(run)(agent);
  return `It is not yet the turn of ${code(agent.id)}${earlier.length ? `, who waits for ${ids(earlier)}` : ''}. Change nothing until ${verb(run, 'status --wait')} shows it ready.`;
}

const holding = (run: Run, paths: string[]): Member[] =>
  atWork(run).filter((other) =>
    paths.some((path) =>
      isAbsolute(path)
        ? other.worktree && isWithin(other.worktree.dir, path)
        : anyHolds([...claimsOf(other), ...other.reads], path),
    ),
  );

function forDispatcher(run: Run, refusal: Refusal, subject: string): string {
  const holders = holding(run, refusal.paths);
  const wait = `Wait with ${verb(run, 'status --wait')}`;
  if (refusal.rule !== 'command-outside-claim' || !holders.length) {
    return `${subject} ${refusal.why.replace(OUTSIDE_CLAIM, '')}, and ${ids(atWork(run))} may be at work. ${wait} until they have finished. ${refusal.instead.includes('`git ') ? refusal.instead : ''}`.trim();
  }
  return `${subject} would change ${shown(refusal.paths)}, which ${ids(holders)} ${holders.length > 1 ? 'own or read' : 'owns or reads'} right now. ${wait}, or give the change to that agent. If it has stopped, run ${verb(run, `done ${holders[0]?.id} --failed`)}.`;
}

/** A refusal in the words of a run, ending with the next step. */
export function explain(run: Run, { role, agent }: Caller, refusal: Refusal): string {
  const subject = refusal.command === FILE_TOOL ? 'This call' : code(clip(refusal.command, 160));
  const plain = `${subject} ${refusal.why}. ${refusal.instead}`;
  const aboutClaim = refusal.rule === 'command-outside-claim';
  if (role === 'stranger') return aboutClaim ? joinFirst(run) : `${subject} ${refusal.why}. ${joinFirst(run)}`;
  if (role === 'dispatcher') return forDispatcher(run, refusal, subject);
  if (!agent) return plain;
  if (agent.turn.state !== 'ready')
    return `${subject} ${refusal.why.replace(OUTSIDE_CLAIM, '')}. ${outOfTurn(run, agent)}`;

  const [path] = refusal.paths;
  if (agent.worktree && refusal.otherCheckout) {
    return `${subject} ${refusal.why}${path ? ` (${shown(refusal.paths)})` : ''}. Work only in ${code(agent.worktree.dir)}: give tools paths below it, and begin commands with ${code(`cd ${shellWord(agent.worktree.dir)} &&`)}.`;
  }
  if (!aboutClaim || !path || isAbsolute(path)) return plain;
  const holders = holding(run, refusal.paths).filter((other) => other !== agent);
  const own = refusal.command !== FILE_TOOL && refusal.instead.includes('`') ? `${refusal.instead} ` : '';
  const next = holders.length
    ? `${ids(holders)} ${holders.length > 1 ? 'are' : 'is'} at work there: leave it, and report what is needed to the dispatcher.`
    : anyHolds([...run.plan.dispatcher, ...run.plan.afterwards], path)
      ? 'It is the dispatcher’s: leave it, and report what you need there.'
      : agent.op === 'read-only'
        ? 'You are read-only: report it instead, or try it on a copy outside the repository.'
        : `If the task needs it, ask with ${verb(run, `grant ${agent.id} ${shellWord(path)}`)}. Scratch files go outside the repository.`;
  return `${subject} ${refusal.why.replace(OUTSIDE_CLAIM, () => `, outside the claim of ${code(agent.id)}`)}. ${own}${next}`;
}
