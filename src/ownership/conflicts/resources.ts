import type { Claimant } from '../owner.ts';
import type { Ownership } from '../ownership.ts';
import type { ResourceConflict } from './conflict.ts';
export function findResourceConflicts(ownership: Ownership<Claimant>): ResourceConflict[] {
  const all = ownership.agents.flatMap((agent) => agent.resources.map((use) => ({ agent, use })));
  const rivalsAmong = (group: typeof all): typeof all =>
    group.filter((a) => group.some((b) => ownership.concurrent(a.agent, b.agent)));
  return [...Map.groupBy(all, ({ use }) => use.name).values()].flatMap((group) => {
    const sure = rivalsAmong(group.filter(({ use }) => use.declared));
    const rivals = sure.length ? sure : rivalsAmong(group);
    return rivals.length
      ? { kind: 'resource', agents: rivals.map(({ agent }) => agent), uses: rivals.map(({ use }) => use) }
      : [];
  });
}
