import { DISPATCHER } from '../../formats/manifest.ts';
import type { Claimant } from '../../ownership/owner.ts';
import type { Remedy, Report, Scene } from '../rule.ts';
/** A report's `fix`, if its agents are those of one manifest that can be edited. It needs `least` of them. */
export function fixFor(
  { manifest, request }: Scene,
  agents: readonly Claimant[],
  remedies: () => Remedy[],
  least = 2,
): Report['fix'] {
  const parties = agents.filter(({ id }) => id !== DISPATCHER);
  return manifest.traits.ourKeys && parties.length >= least && parties.every(request.agents) ? remedies : undefined;
}

/** The fix that keeps all of some agents from running together. */
export const keepApart = (scene: Scene, agents: readonly Claimant[]): Report['fix'] =>
  fixFor(scene, agents, () => [
    { kind: 'separate', pairs: agents.flatMap((a, n) => agents.slice(n + 1).map((b): [Claimant, Claimant] => [a, b])) },
  ]);
