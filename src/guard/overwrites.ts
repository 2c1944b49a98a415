import { anyHolds } from '../claims/glob.ts';
import { type Effect, type EffectOf, effectsOf } from '../commands/effects.ts';
import { reachedBy } from '../commands/written.ts';
import { code, shellWord } from '../core/quote.ts';
import type { RepoView } from '../repo/repo.ts';
import { type Activity, authorOf, isVersion, latestVersions, readActivity } from '../state/activity.ts';
import { baselineOf, committedContent } from '../state/baseline.ts';
import type { Member, Run } from '../state/run.ts';
import { contentAt, sameContent } from '../state/snapshots.ts';

import { verb } from './reasons.ts';

/** The whole content comes from the caller's memory, not from the file. */
export const writesFromMemory = ({ action, source }: EffectOf<'write'>): boolean =>
  action === 'overwrite' && source === 'caller';

/** Why writing a file whole would erase what the caller has not seen, if it would. */
export function staleWrite(hand: string, path: string, history: Activity[]): string | undefined {
  const lastRead = history.findLastIndex((entry) => entry.type === 'read' && entry.by === hand);
  const since = history.slice(lastRead + 1).filter(isVersion);
  // A change that was first seen by someone else, and then claimed by the caller, is the caller's.
  const isOwn = (n: number): boolean =>
    since[n]?.by === hand || (since[n + 1]?.by === hand && `${since[n + 1]?.snapshot}` === `${since[n]?.snapshot}`);
  const foreign = since.findLast(
    (version, n) => !version.start && !isOwn(n) && (lastRead >= 0 || (authorOf(version) ?? hand) !== hand),
  );
  if (!foreign || !since.at(-1)?.snapshot) return undefined;
  const other = authorOf(foreign);
  const what =
    lastRead < 0
      ? `was changed by ${code(other ?? '')} in this run, and you have not read it`
      : 'has changed since you last read it';
  return `${code(path)} ${what}, so writing it whole would erase that change. Read it again (${code(`cat ${shellWord(path)}`)}), then edit it.`;
}

const restores = ({ action, source }: EffectOf<'write'>): boolean =>
  action === 'restore' || (action === 'overwrite' && source === 'git');

/** Why restoring from git would erase what was uncommitted when the agent's turn began, if it would. */
export function erasingRestore(run: Run, agent: Member, effects: Effect[], view: RepoView): string | undefined {
  const sets = effectsOf(effects, 'write')
    .filter(restores)
    .flatMap(({ target }) => (target ? reachedBy(target, view).sets : []));
  if (!sets.length) return undefined;
  const activity = readActivity(run);
  const baseline = baselineOf(run, agent, activity);
  const atRisk = [...latestVersions(activity).values()]
    .filter(({ path, start }) => (!start || run.plan.uncommitted.includes(path)) && anyHolds(sets, path))
    .find(({ path }) => {
      const committed = committedContent(run.plan, path, 'HEAD');
      const lines = (content: Buffer | null): string | undefined =>
        content?.toString('latin1').replaceAll('\r\n', '\n');
      return lines(baseline(path)) !== lines(committed) && !sameContent(contentAt(`${view.root}/${path}`), committed);
    });
  if (!atRisk) return undefined;
  const file = shellWord(atRisk.path);
  return `${code(atRisk.path)} holds uncommitted work from before your turn, which restoring it from git would erase. To undo only your own edits: ${verb(run, `show ${agent.id} ${file} > ${file}`)}.`;
}
