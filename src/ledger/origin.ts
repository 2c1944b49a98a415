import { readFileSync } from 'node:fs';
import { ToolError } from '../base/errors.ts';
import { ancestors, below, child, isWithin } from '../base/paths.ts';
import { checkedOut, ignoredAmong, statusOf } from '../repo/git.ts';
import { PRIVATE_FILE, writeAtomically } from '../repo/write.ts';
import type { Ledger } from './entries.ts';
import type { Content } from './states.ts';

/** The checkout as it was when its ledger began. */
export interface Origin {
  at: number;
  /** The commit of the repository ('') and of each submodule; null before a first commit. */
  heads: Record<string, string | null>;
  /** Files that differed from HEAD. */
  uncommitted: string[];
  /** Ignored files, and directories with a final slash. They stay unrecorded whatever becomes of `.gitignore`. */
  ignored: string[];
  /** Whose work the uncommitted files are, where that is known. */
  authors?: Record<string, string[]>;
  /** The sizes that the log and the snapshots began with. */
  bytes?: [log: number, snapshots: number];
}

export function takeOrigin(root: string, submodules: readonly string[]): Origin {
  const statuses = ['', ...submodules].map((dir) => ({
    dir,
    ...statusOf(child(root, dir), '--ignore-submodules', '--ignored=matching'),
  }));
  const all = (kind: 'changed' | 'ignored'): string[] =>
    statuses.flatMap((status) => status[kind].map((path) => child(status.dir, path)));
  return {
    at: Date.now(),
    heads: Object.fromEntries(statuses.map(({ dir, head }) => [dir, head])),
    uncommitted: all('changed').filter((path) => !path.endsWith('/')),
    ignored: all('ignored'),
  };
}

export const writeOrigin = ({ dir }: Ledger, origin: Origin): void =>
  writeAtomically(`${dir}/origin.json`, JSON.stringify(origin), PRIVATE_FILE);

export function readOrigin({ dir }: Ledger): Origin {
  const text = readFileSync(`${dir}/origin.json`, 'utf8');
  try {
    return JSON.parse(text);
  } catch {
    throw new ToolError(`${dir}/origin.json is damaged`);
  }
}

/** The repository or submodule that a path lies in. */
export const checkoutHolding = ({ heads }: Origin, path: string): string =>
  Object.keys(heads).reduce((deepest, dir) => (isWithin(dir, path) && dir.length > deepest.length ? dir : deepest), '');

/** A file as git would check it out: at a commit, or else at the one that the ledger began with. */
export function committedContent({ root }: Ledger, origin: Origin, path: string, commit?: string): Content {
  const dir = checkoutHolding(origin, path);
  return checkedOut(child(root, dir), { commit: commit ?? origin.heads[dir], path: below(dir, path) });
}

export function ignoredAtStart(origin: Origin): (path: string) => boolean {
  const ignored = new Set(origin.ignored);
  return (path) => ignored.has(path) || ancestors(path).some((dir) => ignored.has(`${dir}/`));
}

/** Those of some files that git ignores, or ignored at the start. They may hold secrets. */
export function ignoredFiles({ root }: Ledger, origin: Origin, paths: readonly string[]): Set<string> {
  const wasIgnored = ignoredAtStart(origin);
  const others = Map.groupBy(
    paths.filter((path) => !wasIgnored(path)),
    (path) => checkoutHolding(origin, path),
  );
  const now = [...others].flatMap(([dir, group]) =>
    ignoredAmong(
      child(root, dir),
      group.map((path) => below(dir, path)),
    ).map((path) => child(dir, path)),
  );
  return new Set([...paths.filter(wasIgnored), ...now]);
}

export const authorsAtStart = ({ authors = {} }: Origin, path: string): string[] =>
  (Object.hasOwn(authors, path) && authors[path]) || [];
