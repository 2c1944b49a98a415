// What a run's plan tells its ledger.

import { once } from '../../base/collections.ts';
import { anyHolds, isFileGlob } from '../../base/globs/glob.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { type Claims, type Looking, observe } from '../../ledger/observe.ts';
import { NO_ROLES, type Roles } from '../../ledger/roles.ts';
import { ownershipOf } from '../../plan/frozen.ts';
import type { Recorded } from './run.ts';

export function ledgerClaims(run: Recorded): Claims {
  const ownership = once(() => ownershipOf(run));
  return {
    ownersOf: (path) => ownership().writersOf(path),
    named: () =>
      [...[...ownership().agents, ownership().dispatcher].flatMap(({ writes }) => writes), ...ownership().afterwards]
        .filter(({ glob }) => isFileGlob(glob))
        .map(({ glob }) => glob.base),
  };
}

export function rolesIn(run: Recorded): Roles {
  if (!run.plan.manifests.length) return NO_ROLES;
  const agents = new Map([...run.agents, ...run.retired].map((agent) => [agent.id, agent]));
  return {
    lead: DISPATCHER,
    sweeps: (id) => agents.get(id)?.op === 'sweep',
    deletes: (id, path) => anyHolds(agents.get(id)?.writes.filter(({ via }) => via === 'deletes') ?? [], path),
  };
}

/** Records every change in the shared tree. */
export function observeTree(run: Recorded, looking: Looking = {}): void {
  observe(run.ledger, {
    everywhere: true,
    claims: run.plan.manifests.length ? ledgerClaims(run) : undefined,
    ...looking,
  });
}
