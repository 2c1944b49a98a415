import { unique } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import type { Call } from '../../ledger/calls.ts';
import { readDiskFile, stampOf } from '../../ledger/disk.ts';
import { type Entry, isVersion, type Ledger, lookUp, readEntries, type Version } from '../../ledger/entries.ts';
import { comparableLines } from '../../ledger/lines.ts';
import { committedContent, readOrigin } from '../../ledger/origin.ts';
import { sameContent, sameText } from '../../ledger/states.ts';
import { callersOf } from '../../ledger/unsaved.ts';
import type { Member } from '../../plan/frozen.ts';
import type { RepoView } from '../../repo/repo.ts';
import { type Effect, type EffectOf, effectsOf } from '../../shell/effects.ts';
import { reachedBy } from '../../shell/targets.ts';
import { baselineOf } from '../state/baseline.ts';
import type { Run } from '../state/run.ts';
import { filesNamed } from './recording.ts';
import type { Refusal } from './refusal.ts';

/** The agents who may have made a version: by their calls, or else as its owners. */
const makersOf = (version: Version): string[] =>
  version.by || version.during ? callersOf(version) : (version.owners ?? []);

/** `matters` says whether others' changes to a file that the caller has never read are to be kept. */
function staleFile(
  ledger: Ledger,
  agent: string,
  path: string,
  entries: Entry[],
  matters?: (path: string) => boolean,
): Refusal | undefined {
  const lastRead = entries.findLastIndex((entry) => entry.type === 'read' && entry.by === agent);
  const read = entries[lastRead];
  if (read?.type === 'read' && read.stamp && read.stamp === stampOf(`${ledger.root}/${path}`)) return undefined;
  const since = entries.slice(lastRead + 1).filter(isVersion);
  const foreign = since.findLast((version) => {
    const makers = makersOf(version);
    if (version.type === 'found' || version.unchanged) return false;
    return read ? !makers.includes(agent) || !(version.by ?? version.during) : makers.length && !makers.includes(agent);
  });
  if (!since.at(-1)?.mode || !(matters && !read ? matters(path) : foreign)) return undefined;
  return { kind: 'stale-write', paths: [path], read: !!read, by: foreign?.by?.agent };
}

/** Why a call that writes files whole would erase what its caller has not seen, if it would. */
export function staleWrite(
  ledger: Ledger,
  { agent, intents }: Call,
  matters?: (path: string) => boolean,
): Refusal | undefined {
  // Where no claim keeps others out, a copy or a program's output can land on their work too.
  const paths = agent
    ? filesNamed(intents.filter(({ does }) => does === 'write' || (matters && does === 'replace')))
    : [];
  const log = paths.length ? lookUp(ledger) : undefined;
  return paths.map((path) => staleFile(ledger, agent, path, log?.about(path) ?? [], matters)).find(Boolean);
}

const restores = ({ action, source }: EffectOf<'write'>): boolean =>
  action === 'restore' || (action === 'overwrite' && source === 'git');

/** Why restoring from git would erase what was uncommitted when the agent's turn began, if it would. */
export function erasingRestore(run: Run, agent: Member, effects: Effect[], view: RepoView): Refusal | undefined {
  const sets = effectsOf(effects, 'write')
    .filter(restores)
    .flatMap(({ target }) => (target ? reachedBy(target, view).sets : []));
  if (!sets.length) return undefined;
  const [origin, entries] = [readOrigin(run.ledger), readEntries(run.ledger)];
  const baseline = baselineOf(run, agent, entries);
  const path = unique([
    ...origin.uncommitted,
    ...entries.flatMap((entry) => (entry.type === 'version' ? entry.path : [])),
  ])
    .filter((one) => anyHolds(sets, one))
    .find((one) => {
      const committed = committedContent(run.ledger, origin, one, 'HEAD');
      const [then, now] = [baseline(one), readDiskFile(`${view.root}/${one}`)];
      if (!(then.unkept || !sameText(then.content, committed)) || !(now.unkept || !sameContent(now.content, committed)))
        return false;
      if (then.unkept || now.unkept || sameText(committedContent(run.ledger, origin, one), committed)) return true;
      // The file has been committed since, perhaps by this agent, with the earlier work in it.
      const [inHead, inTree] = [committed, now.content].map((content) => new Set(comparableLines(content)));
      return comparableLines(then.content).some((line) => inTree?.has(line) && !inHead?.has(line));
    });
  return path
    ? { kind: 'erasing-restore', paths: [path], agent: agent.id, hasCopy: !baseline(path).unkept }
    : undefined;
}
