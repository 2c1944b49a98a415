import { groupBy, once } from '../core/collections.ts';
import { below, child } from '../core/paths.ts';
import { DISPATCHER } from '../manifest/model.ts';
import { readBlobs } from '../repo/git.ts';
import { type Activity, type Credit, isVersion, type Version } from '../state/activity.ts';
import { checkoutHolding } from '../state/baseline.ts';
import type { Run } from '../state/run.ts';
import { type Content, sameContent, verifiedSnapshot } from '../state/snapshots.ts';

/** A file's content at some time, and whose doing that was. */
export interface State extends Credit {
  content(): Content;
  executable?: true;
}

/** The different states of a file, from the one that the run found to the present. */
export interface History {
  path: string;
  states: State[];
  /** The file at HEAD, if the run found it with uncommitted changes. Those are the dispatcher's. */
  committed?: State;
}

/** Git stores a file with other line ends than it checks out. */
const asCheckedOut = (committed: Content, seen: Content): boolean =>
  committed?.toString('latin1').replaceAll('\r\n', '\n') === seen?.toString('latin1').replaceAll('\r\n', '\n');

function committedStarts({ plan }: Run, paths: string[]): Map<string, Content> {
  const starts = new Map<string, Content>();
  for (const [dir, group] of groupBy(paths, (path) => checkoutHolding(plan, path))) {
    const blobs = readBlobs(
      child(plan.root, dir),
      plan.heads[dir],
      group.map((path) => below(dir, path)),
    );
    for (const [n, path] of group.entries()) starts.set(path, blobs[n] ?? null);
  }
  return starts;
}

/** The history of every file that has changed in the shared tree. */
export function sharedTreeHistories(run: Run, activity: Activity[]): History[] {
  const recorded = [...groupBy(activity.filter(isVersion), ({ path }) => path)].filter(([, versions]) =>
    versions.some(({ start }) => !start),
  );
  const uncommitted = new Set(run.plan.uncommitted.filter((path) => !run.plan.paperwork.includes(path)));
  const starts = committedStarts(
    run,
    recorded.filter(([path, [first]]) => !first?.start || uncommitted.has(path)).map(([path]) => path),
  );
  const stateOf = ({ snapshot, ...credit }: Version): State => ({
    ...credit,
    content: once(() => verifiedSnapshot(run.dir, snapshot)),
  });

  return recorded.flatMap(([path, versions]) => {
    const seen = versions.map(stateOf);
    const first = seen[0] as State;
    const stored = starts.get(path);
    const atHead =
      stored === undefined || asCheckedOut(stored, first.content()) ? undefined : { content: () => stored };
    const committed = first.start ? atHead : undefined;
    const found = committed
      ? { ...first, by: DISPATCHER }
      : (atHead ?? { content: first.content, executable: first.executable });
    const states: State[] = [found];
    for (const state of seen) {
      const last = states.at(-1) as State;
      if (!sameContent(last.content(), state.content())) states.push(state);
      else if (states.length > 1) last.by ??= state.by;
    }
    return states.length > 1 ? { path, states, committed } : [];
  });
}

export const firstContent = ({ states }: History): Content => states[0]?.content() ?? null;
export const lastContent = ({ states }: History): Content => states.at(-1)?.content() ?? null;
export const hasChanged = (history: History): boolean => !sameContent(firstContent(history), lastContent(history));
