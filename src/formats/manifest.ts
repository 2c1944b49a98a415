import type { MapNode } from '../base/data/node.ts';
import type { Problem } from '../base/errors.ts';
import type { Line } from '../base/markdown/line.ts';
import { dirOf } from '../base/paths.ts';
import type { Place, Source, Text } from '../base/source.ts';
import type { Format, Traits } from './format.ts';
import type { Op } from './ops.ts';

export type Isolation = 'shared' | 'worktree';

export const DISPATCHER = 'dispatcher';

/** What can be said of one task, or of an agent for all its tasks. */
export interface Work {
  op?: Text<Op>;
  owns: Text[];
  find?: Text;
  replace?: Text;
  run: Text[];
}

export interface Task extends Work {
  text: Text;
  /** The text as Markdown, if its reader has parsed that already. */
  lines?: Line[];
}

export interface Agent extends Work {
  id: Text;
  tasks: Task[];
  shares: Text[];
  tests: Text[];
  reads: Text[];
  deletes: Text[];
  symbols: Text[];
  uses: Text[];
  after: Text[];
  wave?: Text<number>;
  isolation?: Text<Isolation>;
  allow: { rule: Text; reason: string }[];
  /** In another tool's plan: files that its tasks list apart from its claim. */
  mentions?: Text[];
  /** In our own formats: the agent as written, for `--fix`. */
  syntax?: MapNode;
}

/** The one model that every reader yields. */
export interface Manifest {
  format: string;
  traits: Traits;
  at: Place;
  sources: Source[];
  name?: string;
  context?: string;
  isolation?: Text<Isolation>;
  /** The most agents that are ready or working at once. */
  concurrency?: number;
  gates: Text[];
  dispatcher: { owns: Text[]; afterwards: Text[] };
  base?: Text;
  setup: Text[];
  agents: Agent[];
  /** Tasks that were skipped because they are ticked. */
  finished: number;
  problems: Problem[];
}

export const emptyManifest = ({ name, traits }: Pick<Format, 'name' | 'traits'>, sources: Source[]): Manifest => ({
  format: name,
  traits,
  at: { source: sources[0] as Source, start: 0, end: 0 },
  sources,
  gates: [],
  dispatcher: { owns: [], afterwards: [] },
  setup: [],
  agents: [],
  finished: 0,
  problems: [],
});

/** An entry of `uses`, in one spelling. */
export const resourceName = ({ value }: Text): string =>
  value
    .toLowerCase()
    .replace(/\s*:\s*/, ':')
    .replace(/^database\b/, 'db');

export const hasOwnDatabase = ({ uses }: Agent): boolean => uses.some((use) => /^db\b/.test(resourceName(use)));

export const plainTask = (text: Text): Task => ({ text, owns: [], run: [] });

export const emptyAgent = (id: Text): Agent => ({
  id,
  tasks: [],
  owns: [],
  run: [],
  shares: [],
  tests: [],
  reads: [],
  deletes: [],
  symbols: [],
  uses: [],
  after: [],
  allow: [],
});

/** What a plan goes by: its file, or the folder of its files. */
export const planName = ({ at, sources }: Manifest): string =>
  sources.length > 1 ? dirOf(at.source.file) : at.source.file;
