import { unique } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { code, shellWord } from '../../base/quote.ts';
import type { Call } from '../../ledger/calls.ts';
import { readDiskFile, sameContent } from '../../ledger/disk.ts';
import { type Entry, isVersion, lookUp, readEntries, type Version } from '../../ledger/entries.ts';
import { sameText } from '../../ledger/history.ts';
import { committedContent, readOrigin } from '../../ledger/origin.ts';
import type { RepoView } from '../../repo/repo.ts';
import { type Effect, type EffectOf, effectsOf } from '../../shell/effects.ts';
import { reachedBy } from '../../shell/targets.ts';
import { baselineOf } from '../state/baseline.ts';
import type { Member, Run } from '../state/run.ts';
import { verb } from './reasons.ts';
import { filesNamed } from './recording.ts';

/** The agents who may have made a version: by their calls, or else as its owners. */
function makersOf({ by, during, owners = [] }: Version): string[] {
  const callers = by ? [by] : during;
  return callers ? unique(callers.map(({ agent }) => agent)) : owners;
}

function staleFile(agent: string, path: string, entries: Entry[]): string | undefined {
  const lastRead = entries.findLastIndex((entry) => entry.type === 'read' && entry.by === agent);
  const since = entries.slice(lastRead + 1).filter(isVersion);
  const foreign = since.findLast((version) => {
    const makers = makersOf(version);
    if (version.type === 'found' || version.unchanged) return false;
    return lastRead < 0
      ? makers.length && !makers.includes(agent)
      : !makers.includes(agent) || !(version.by ?? version.during);
  });
  if (!foreign || !since.at(-1)?.mode) return undefined;
  const other = foreign.by?.agent;
  const what =
    lastRead < 0
      ? `was changed ${other ? `by ${code(other)} ` : ''}in this run, and you have not read it`
      : 'has changed since you last read it';
  return `${code(path)} ${what}, so writing it whole would erase that change. Read it again (${code(`cat ${shellWord(path)}`)}), then edit it.`;
}

/** Why a call that writes files whole from memory would erase what its caller has not seen, if it would. */
export function staleWrite({ ledger }: Run, { agent, intents }: Call): string | undefined {
  const paths = agent ? filesNamed(intents.filter(({ does }) => does === 'write')) : [];
  const log = paths.length ? lookUp(ledger) : undefined;
  return paths.map((path) => staleFile(agent, path, log?.about(path) ?? [])).find(Boolean);
}

const restores = ({ action, source }: EffectOf<'write'>): boolean =>
  action === 'restore' || (action === 'overwrite' && source === 'git');

/** Why restoring from git would erase what was uncommitted when the agent's turn began, if it would. */
export function erasingRestore(run: Run, agent: Member, effects: Effect[], view: RepoView): string | undefined {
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
      return (
        (then.unkept || !sameText(then.content, committed)) && (now.unkept || !sameContent(now.content, committed))
      );
    });
  if (!path) return undefined;
  const advice = baseline(path).unkept
    ? 'No copy of that could be kept, so undo your own edits one by one.'
    : `To undo only your own edits: ${verb(run, `show ${agent.id} ${shellWord(path)} --restore`)}.`;
  return `${code(path)} holds uncommitted work from before your turn, which restoring it from git would erase. ${advice}`;
}
