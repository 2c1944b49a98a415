import { orderAgents } from '../plan/order.ts';
import type { Run } from './run.ts';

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
