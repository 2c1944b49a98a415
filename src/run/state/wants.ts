// The grants that were refused and are not settled: who is blocked on whom.

import { once } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { coverAll } from '../../ownership/holdings.ts';
import { shareTree } from '../../ownership/owner.ts';
import { claimsOf, type Member, ownershipOf } from '../../plan/frozen.ts';
import type { Want } from '../../plan/turns.ts';
import { isAlive } from '../../repo/processes.ts';
import type { Run } from './run.ts';

export interface OpenWant {
  agent: string;
  want: Want;
  /** Those who block it now, each with the contested paths that it holds. */
  holders: Map<string, string[]>;
  /** A command is waiting for it. */
  queued: boolean;
}

/** Returns a look-up of those who stand between an agent and what it wants. */
export function holdersIn(run: Run): (agent: Member, want: Pick<Want, 'contested' | 'rivals'>) => OpenWant['holders'] {
  const ownership = once(() => ownershipOf(run));
  return ({ id }, { contested, rivals }) => {
    const self = ownership().owner(id);
    const holders: OpenWant['holders'] = new Map(rivals.includes(DISPATCHER) ? [[DISPATCHER, []]] : []);
    for (const other of ownership().agents.filter((one) => ownership().concurrent(self, one))) {
      // To write what another writer reads is only a warning.
      const held = [...other.writes, ...(run.agents[other.index]?.op === 'read-only' ? other.reads : [])];
      const paths = shareTree(self, other) ? contested.filter((path) => anyHolds(held, path)) : [];
      if (paths.length || rivals.includes(other.id)) holders.set(other.id, paths);
    }
    return holders;
  };
}

const isQueued = ({ waiter }: Want): boolean =>
  !!waiter && Date.now() < waiter.until && isAlive(waiter.process) !== false;

/** The oldest first. An edited manifest may have given an agent what it wanted. */
export function openWants(run: Run): OpenWant[] {
  const holdersOf = holdersIn(run);
  return run.agents
    .flatMap((agent) =>
      agent.turn.wants
        .filter((want) => !coverAll(claimsOf(agent), want.claims))
        .map((want) => ({ agent: agent.id, want, holders: holdersOf(agent, want), queued: isQueued(want) })),
    )
    .sort((a, b) => a.want.at - b.want.at);
}
