// Format 2 had one manifest, and kept only the paths of a claim. It is read as format 3, and not rewritten.

import { type Glob, type PathSet, spellGlob } from '../../base/globs/glob.ts';
import { dirOf, nameOf } from '../../base/paths.ts';
import { isSequenceDir, sequenceNumber } from '../../ownership/conflicts/numbers.ts';
import type { SequenceNumber } from '../../ownership/owner.ts';
import {
  type FrozenAgent,
  type FrozenClaim,
  type FrozenManifest,
  type FrozenPlan,
  STATE_VERSION,
} from '../../plan/frozen.ts';

type OldAgent = Omit<FrozenAgent, 'writes'> & { writes: PathSet[]; deletes: PathSet[] };

interface OldPlan extends Omit<FrozenPlan, 'agents' | 'retired'>, Omit<FrozenManifest, 'name' | 'format' | 'number'> {
  manifest: string;
  paperwork: string[];
  agents: OldAgent[];
  retired: OldAgent[];
}

export type StoredPlan = FrozenPlan | OldPlan;

function takes({ base, rest }: Glob): SequenceNumber | undefined {
  const number = rest ? undefined : sequenceNumber(nameOf(base));
  return number && isSequenceDir(dirOf(base), []) ? { dir: dirOf(base), number, path: base } : undefined;
}

export function fromFormat2(stored: StoredPlan): FrozenPlan {
  if (!('paperwork' in stored)) return stored;
  const { manifest: name, target, base, dispatcher, afterwards, gates, setup, paperwork, ...rest } = stored;
  const upgraded = ({ deletes, writes, ...agent }: OldAgent): FrozenAgent => {
    const kind = { op: agent.op, basis: 'structure' } as const;
    const deleted = new Set(deletes.map(({ glob }) => spellGlob(glob)));
    const claims = writes.map(
      (set): FrozenClaim => ({
        ...set,
        ...kind,
        via: deleted.has(spellGlob(set.glob)) ? 'deletes' : 'owns',
        takes: takes(set.glob),
      }),
    );
    return { ...agent, plan: name, writes: claims, grants: kind, resources: [], commands: [] };
  };
  return {
    ...rest,
    version: STATE_VERSION,
    manifests: [{ name, format: 'yaml', target, number: 1, base, dispatcher, afterwards, gates, setup }],
    agents: stored.agents.map(upgraded),
    retired: stored.retired.map(upgraded),
    planFiles: paperwork,
  };
}
