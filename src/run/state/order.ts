import { memoize, once, unique } from '../../base/collections.ts';
import { orderAgents } from '../../ownership/order.ts';
import type { Member, Run } from './run.ts';

export interface RunOrder {
  before(a: string, b: string): boolean;
  /** The dispatcher runs beside everyone. */
  concurrent(a: string, b: string): boolean;
}

/** The order of a frozen plan, by id. */
export function orderOf({ agents }: Run): RunOrder {
  const order = orderAgents(
    agents.map(({ id, after, wave }) => ({
      id: { value: id },
      after: after.map((value) => ({ value })),
      wave: wave === undefined ? undefined : { value: wave },
    })),
  );
  const indexes = new Map(agents.map(({ id }, index) => [id, index]));
  const at = (id: string): { index: number } => ({ index: indexes.get(id) ?? agents.length });
  return { before: (a, b) => order.before(at(a), at(b)), concurrent: (a, b) => order.concurrent(at(a), at(b)) };
}

/** Returns a look-up of those whom an agent still waits for. */
export function waitsIn(run: Run): (agent: Member) => Member[] {
  const unfinished = run.agents.filter(({ turn }) => turn.state !== 'done');
  const byId = new Map(unfinished.map((agent) => [agent.id, agent]));
  const inWavesBefore = memoize((wave: number) => unfinished.filter((other) => (other.wave ?? wave) < wave));
  const order = once(() => orderOf(run));
  return ({ id, after, wave, step }) => {
    const named = after.flatMap((name) => byId.get(name) ?? []);
    const direct = wave === undefined ? named : unique([...named, ...inWavesBefore(wave)]);
    if (direct.length || !step) return direct;
    // Past a finished agent, one that has failed holds nobody up; one that has been reopened does.
    return unfinished.filter(
      (other) => other.step < step && other.turn.state !== 'failed' && order().before(other.id, id),
    );
  };
}

/** The waiting agents whose predecessors have all finished. */
export function dueAgents(run: Run): Member[] {
  const awaited = waitsIn(run);
  return run.agents.filter((agent) => agent.turn.state === 'waiting' && !awaited(agent).length);
}
