// Brings a run of format 1 to format 2, in place. `plan.json` changes last, so a kill or a second process only repeats it.

import { chmodSync, linkSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { errorCode } from '../../base/errors.ts';
import { anyHolds, type PathSet } from '../../base/globs/glob.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { beginLog, makeFolders } from '../../ledger/create.ts';
import { TOO_LARGE } from '../../ledger/disk.ts';
import { type Credit, type Entry, type Incident, logOf, type Version } from '../../ledger/entries.ts';
import { takeOrigin, writeOrigin } from '../../ledger/origin.ts';
import { type Extent, snapshotReader } from '../../ledger/snapshots.ts';
import type { Member } from '../../plan/frozen.ts';
import { statOf } from '../../repo/checkout.ts';
import { withoutSecrets } from '../../repo/git-config.ts';
import { readLog } from '../../repo/log.ts';
import { PRIVATE_DIR, PRIVATE_FILE, writeAtomically } from '../../repo/write.ts';
import type { StoredPlan } from './format-2.ts';
import type { Run } from './run.ts';

interface OldVersion {
  type: 'version';
  path: string;
  snapshot: Extent | null;
  stamp?: string;
  executable?: true;
  by?: string;
  likely?: string;
  unowned?: true;
  start?: true;
  recovery?: true;
}

type OldEntry =
  | OldVersion
  | Incident
  | { type: 'read'; path: string; by: string }
  | { type: 'call'; agent: string }
  | { type: 'turn'; agent: string; gained?: PathSet[] }
  | { type: 'opened' };

type OldPlan = StoredPlan & { heads: Record<string, string | null>; uncommitted: string[] };

const PLACEHOLDER = 'lint-briefs kept no copy of this large file: ';

function isPlaceholder(dir: string, bytes: Extent): boolean {
  const mayBe = bytes[2] > PLACEHOLDER.length && bytes[2] < PLACEHOLDER.length + 40;
  return (
    mayBe &&
    !!snapshotReader(
      dir,
      [{ snapshot: { bytes } }],
      false,
    )(0)
      ?.toString()
      .startsWith(PLACEHOLDER)
  );
}

/** Format 1 did not say how a change was made, or who had the file when a call made it. */
function creditOf(
  { path, by, likely, unowned, recovery }: OldVersion,
  members: Map<string, Member>,
): Credit & Pick<Version, 'owners'> {
  const holders = (): string[] =>
    [...members.values()]
      .filter(({ id, writes, turn }) => (!by || id === by) && anyHolds([...writes, ...turn.grants], path))
      .map(({ id }) => id);
  const how = recovery ? 'recovery' : members.get(by ?? '')?.worktree ? 'merge' : 'replace';
  return { by: by ? { agent: by, how } : undefined, owners: likely ? [likely] : unowned ? [] : holders() };
}

function convert({ dir, plan, agents, retired }: Run, old: readonly OldEntry[]): Entry[] {
  const members = new Map([...agents, ...retired].map((agent) => [agent.id, agent]));
  const authorOf = (entry: OldEntry): string | undefined =>
    entry.type === 'version' ? (entry.by ?? entry.likely) : entry.type === 'turn' ? entry.agent : undefined;
  // When a turn ended was not recorded. It was after the last sign of it.
  const lastSigns = new Map(old.map((entry, position) => [authorOf(entry), position]));
  const hooked = new Set(
    old.flatMap((entry) =>
      entry.type === 'call'
        ? entry.agent
        : (entry.type === 'read' || entry.type === 'version') && entry.by
          ? entry.by
          : [],
    ),
  );
  const latest = new Map<string, Version>();

  function version(entry: OldVersion, position: number): Entry[] {
    const { path, snapshot: bytes, stamp, executable, start } = entry;
    const last = latest.get(path);
    const credit = start ? {} : creditOf(entry, members);
    // A change that one hook saw first, and its own hook then claimed, was entered twice.
    if (last && `${last.snapshot?.bytes ?? null}` === `${bytes}`) {
      if (last.type === 'version') Object.assign(last, credit);
      return [];
    }
    const unkept = bytes && isPlaceholder(dir, bytes) ? TOO_LARGE : undefined;
    // Only the executable bit was kept, so the other permissions are taken to be those of the file now.
    const permissions = Number(statOf(`${plan.root}/${path}`)?.mode ?? 0o644) & 0o666;
    const mode = bytes ? 0o100000 | permissions | (executable ? (permissions & 0o444) >> 2 : 0) : undefined;
    const place = { n: last ? last.n + 1 : 0, at: position };
    const snapshot = bytes && !unkept ? { bytes } : null;
    latest.set(path, {
      type: start && !last ? 'found' : 'version',
      path,
      ...place,
      snapshot,
      mode,
      unkept,
      stamp,
      ...credit,
    });
    return [latest.get(path) as Version];
  }

  const entries = old.flatMap((entry, position): Entry[] => {
    if (entry.type === 'opened' || entry.type === 'call') return [];
    if (entry.type === 'read') return [entry];
    if ('what' in entry) return [{ ...entry, what: entry.what.replace(/^(`+) ?([\w./-]*).*?\1(?=[ :]|$)/s, '`$2 …`') }];
    const { id, turn } = members.get(authorOf(entry) ?? '') ?? {};
    const over = id && turn?.state !== 'ready' && lastSigns.get(id) === position;
    const left: Entry[] = over ? [{ type: 'left', agent: id, failed: turn?.state === 'failed' || undefined }] : [];
    return [...(entry.type === 'version' ? version(entry, position) : [entry]), ...left];
  });
  hooked.delete(DISPATCHER);
  return [...[...hooked].map((agent): Entry => ({ type: 'hooked', agent })), ...entries];
}

function writeLedger(run: Run): void {
  const draft = `${logOf(run)}.${process.pid}`;
  try {
    beginLog(draft, convert(run, readLog(`${run.dir}/activity.log`)));
    // Unlike a rename, this cannot replace a log that a faster process has begun to use.
    linkSync(draft, logOf(run));
  } catch (error) {
    if (!statOf(logOf(run)) || !['EEXIST', 'ENOENT'].includes(errorCode(error) ?? '')) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The settings that `setup` wrote were logged as they stood. */
function hideConfigured(file: string): void {
  const text = readFileSync(file, 'utf8');
  const hidden = text.replace(/(?<="entries":)\[.*\]/g, (list) => JSON.stringify(JSON.parse(list).map(withoutSecrets)));
  if (hidden !== text) writeAtomically(file, hidden, PRIVATE_FILE);
}

export function fromFormat1(run: Run, stored: StoredPlan): StoredPlan {
  const { dir, ledger } = run;
  const { heads, uncommitted, ...plan } = stored as OldPlan;
  chmodSync(dir, PRIVATE_DIR);
  makeFolders(ledger);
  const submodules = Object.keys(heads).filter((path) => path && statOf(`${plan.root}/${path}/.git`));
  writeOrigin(ledger, { at: plan.startedAt, heads, uncommitted, ignored: takeOrigin(plan.root, submodules).ignored });
  writeLedger(run);
  hideConfigured(`${dir}/turns.log`);
  rmSync(`${dir}/activity.log`, { force: true });
  for (const name of readdirSync(dir).filter((file) => file.endsWith('.log')))
    chmodSync(`${dir}/${name}`, PRIVATE_FILE);
  const migrated = { ...plan, version: 2, gitConfig: plan.gitConfig.map(withoutSecrets) };
  writeAtomically(`${dir}/plan.json`, JSON.stringify(migrated), PRIVATE_FILE);
  return migrated;
}
