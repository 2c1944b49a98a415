import type { Config } from '../base/config.ts';
import type { PathSet } from '../base/globs/glob.ts';
import type { Location } from '../base/source.ts';
import type { BriefTarget } from '../briefs/setting.ts';
import type { Isolation } from '../formats/manifest.ts';
import type { Op } from '../formats/ops.ts';

/** The version of everything below a run's directory. */
export const STATE_VERSION = 2;

export interface FrozenAgent {
  id: string;
  /** The name of its subagent definition. */
  name: string;
  op: Op;
  isolation: Isolation;
  after: string[];
  wave?: number;
  /** The earliest step at which it can start. */
  step: number;
  writes: PathSet[];
  reads: PathSet[];
  deletes: PathSet[];
  sweeps: { find: string; replace?: string; claims: PathSet[] }[];
  /** Nobody runs beside it in its tree. */
  alone: boolean;
  ownDatabase: boolean;
  /** Rules that the manifest allows it; where the manifest shows which commands that is for, only those. */
  allow: { rule: string; commands: string[] }[];
  location: Location;
  env: Record<string, string>;
  worktree?: { dir: string; branch: string };
}

/** What holds from the start of a run to its end, whatever becomes of the manifest. */
export interface Footing {
  id: string;
  root: string;
  startedAt: number;
  /** The branch that finished work goes to; null if HEAD was detached. */
  branch: string | null;
  /** Where worktrees start. */
  base: string | null;
  /** Without secrets. */
  gitConfig: string[];
}

/** A plan reduced to plain data, so that the guard needs no parser and no import graph. */
export interface FrozenPlan extends Footing {
  version: number;
  manifest: string;
  /** The command that starts lint-briefs. */
  command: string;
  target: BriefTarget;
  agents: FrozenAgent[];
  /** Agents that an edit took out of the manifest. Their work and worktrees remain. */
  retired: FrozenAgent[];
  dispatcher: PathSet[];
  afterwards: PathSet[];
  paperwork: string[];
  gates: { command: string; location: Location }[];
  setup: string[];
  stashingHook?: string;
  config: Config;
}
