// What a run's plan tells its ledger.

import { once } from '../../base/collections.ts';
import { anyHolds, isFileGlob } from '../../base/globs/glob.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { type Claims, type Looking, observe } from '../../ledger/observe.ts';
import type { Roles } from '../../ledger/verdict.ts';
import { atWork, claimsOf, type Run } from './run.ts';

export function ledgerClaims(run: Run): Claims {
  const holders = once(() => [
    ...atWork(run)
      .filter(({ worktree }) => !worktree)
      .map((agent) => ({ id: agent.id, claims: claimsOf(agent) })),
    { id: DISPATCHER, claims: [...run.plan.dispatcher, ...run.plan.afterwards] },
  ]);
  return {
    ownersOf(path) {
      const owners = holders().flatMap(({ id, claims }) => (anyHolds(claims, path) ? id : []));
      // The dispatcher's files are its own only while no agent has them.
      return owners.length > 1 ? owners.filter((id) => id !== DISPATCHER) : owners;
    },
    named: () =>
      [...run.agents.flatMap(claimsOf), ...run.plan.dispatcher, ...run.plan.afterwards]
        .filter(({ glob }) => isFileGlob(glob))
        .map(({ glob }) => glob.base),
  };
}

export function rolesIn(run: Run): Roles {
  const agents = new Map([...run.agents, ...run.retired].map((agent) => [agent.id, agent]));
  return {
    lead: DISPATCHER,
    sweeps: (id) => agents.get(id)?.op === 'sweep',
    deletes: (id, path) => anyHolds(agents.get(id)?.deletes ?? [], path),
  };
}

/** Records every change in the shared tree. */
export function observeTree(run: Run, looking: Looking = {}): void {
  observe(run.ledger, { everywhere: true, claims: ledgerClaims(run), ...looking });
}
