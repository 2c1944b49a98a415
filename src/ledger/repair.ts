// Puts lost work back into a file that has moved on since.

import { uniqueBy } from '../base/collections.ts';
import { isExecutable, isLink } from './disk.ts';
import { isBinary, linesOf } from './lines.ts';
import type { Loss } from './losses.ts';
import { merge, replay, toContent } from './merge.ts';
import { type Content, type FileHistory, type State, sameContent } from './states.ts';

export interface Repaired {
  content: Content;
  mode?: number;
  /** The content holds conflict markers, or else is the lost file alone. */
  conflicts: boolean;
  /** What had been written over the whole file, and is no longer in it. */
  displaced?: Buffer;
}

/** Undoes the harm of one step. */
function undo(file: Repaired, losses: Loss[], before: State, after: State): Repaired {
  const [had, left] = [before.content(), after.content()];
  const modeLost =
    !left || isLink(before.mode) || isLink(after.mode) || isExecutable(before.mode) !== isExecutable(after.mode);
  const mode = modeLost && (file.mode === after.mode || !file.content) ? before.mode : file.mode;
  const whole = losses.some(({ repair }) => !repair);
  const overwritten = whole && losses.some(({ damage }) => damage === 'overwritten');
  const displaced = (overwritten && left?.length ? left : undefined) ?? file.displaced;
  if (whole && (sameContent(file.content, left) || !file.content)) return { ...file, content: had, mode, displaced };
  if (whole && (!had || [had, left, file.content].some(isBinary))) return { content: had, mode, conflicts: true };

  const [base, now] = [linesOf(left), linesOf(file.content ?? left)];
  const repairs = whole
    ? [{ from: 0, to: base.length, added: linesOf(had), conflicts: !base.length }]
    : uniqueBy(
        losses.toReversed().flatMap(({ repair }) => repair ?? []),
        ({ from, to, added }) => `${from} ${to} ${added}`,
      );
  const { lines, conflicts } = merge(base, repairs, now);
  return {
    content: toContent(lines, whole ? linesOf(had) : now),
    mode: mode ?? before.mode,
    conflicts: conflicts || file.conflicts,
    displaced,
  };
}

/** The file as it is now, with some losses made good. They come the latest first. */
export function repair(now: State, losses: Loss[]): Repaired {
  let file: Repaired = { content: now.content(), mode: now.mode, conflicts: false };
  for (const step of Map.groupBy(losses, ({ before, after }) => `${before.position} ${after.position}`).values()) {
    const { before, after } = step[0] as Loss;
    file = undo(file, step, before, after);
  }
  return file;
}

/** The steps by which work was taken out of a file on request, and not yet put back, the latest first. */
export function undoneIn({ states }: FileHistory): { before: State; after: State }[] {
  const since = states.findLastIndex(({ writer }) => writer.how === 'redo');
  return states
    .flatMap((after, n) => (n > since && after.writer.how === 'undo' ? { before: states[n - 1] as State, after } : []))
    .reverse();
}

/** The file as it is now, with those steps taken back. If that conflicts, it is the file from before them. */
export function redo(now: State, steps: ReturnType<typeof undoneIn>): Repaired {
  let file: Repaired = { content: now.content(), mode: now.mode, conflicts: false };
  for (const { before, after } of steps) {
    const content = file.conflicts ? undefined : replay(after.content(), before.content(), file.content);
    const mode = file.mode === after.mode ? before.mode : file.mode;
    file = { content: content === undefined ? before.content() : content, mode, conflicts: content === undefined };
  }
  return file;
}
