import { memoize, once, unique } from '../../base/collections.ts';
import { orderAgents } from '../../ownership/order.ts';
import { type Member, manifestOf } from '../../plan/frozen.ts';
import type { Run } from './run.ts';

/** Returns a look-up of those whom an agent still waits for. */
export function waitsIn(run: Run): (agent: Member) => Member[] {
  const unfinished = run.agents.filter(({ turn }) => turn.state !== 'done');
  const byId = new Map(unfinished.map((agent) => [agent.id, agent]));
  const inWavesBefore = memoize((plan: string) =>
    memoize((wave: number) => unfinished.filter((other) => other.plan === plan && (other.wave ?? wave) < wave)),
  );
  const order = once(() => orderAgents(run.agents));
  return (agent) => {
    const { plan, after, wave, step } = agent;
    const named = after.flatMap((name) => byId.get(name) ?? []);
    const direct = wave === undefined ? named : unique([...named, ...inWavesBefore(plan)(wave)]);
    if (direct.length || !step) return direct;
    // Past a finished agent, one that has failed holds nobody up; one that has been reopened does.
    return unfinished.filter(
      (other) => other.step < step && other.turn.state !== 'failed' && order().before(other, agent),
    );
  };
}

/** How many more agents of an agent's plan may be ready. One that has stopped keeps its place until its turn is ended. */
export function freePlaces({ plan, agents }: Run, agent: Member): number {
  const { concurrency } = manifestOf(plan, agent);
  return concurrency
    ? concurrency - agents.filter((other) => other.plan === agent.plan && other.turn.state === 'ready').length
    : Infinity;
}

/** The waiting agents whose predecessors have all finished. */
export function dueAgents(run: Run): Member[] {
  const awaited = waitsIn(run);
  return run.agents.filter((agent) => agent.turn.state === 'waiting' && !awaited(agent).length);
}
