// Puts lost work back into a file that has moved on since.

import { groupBy, joined, uniqueBy } from '../base/collections.ts';
import { isExecutable, isLink } from './disk.ts';
import { type Hunk, hunksBetween, isBinary, linesOf, oneByOne, overlap } from './lines.ts';
import type { Loss } from './losses.ts';
import { type Content, type State, sameContent } from './states.ts';

export interface Repaired {
  content: Content;
  mode?: number;
  /** The content holds conflict markers, or else is the lost file alone. */
  conflicts: boolean;
  /** What had been written over the whole file, and is no longer in it. */
  displaced?: Buffer;
}

type Change = Hunk & { lost: boolean; conflicts?: boolean };

/** The lines from `from` to `to`, with some changes made. */
function changed(base: string[], from: number, to: number, changes: Change[]): string[] {
  const parts = changes.flatMap((change, n) => [base.slice(changes[n - 1]?.to ?? from, change.from), change.added]);
  return joined([...parts, base.slice(changes.at(-1)?.to ?? from, to)]);
}

/** A three-way merge by lines. Unlike git's, it takes changes that only touch, and two insertions at one place. */
function merge(base: string[], repairs: Hunk[], now: string[]): { lines: string[]; conflicts: boolean } {
  const drift = oneByOne(hunksBetween(base, now));
  const isDone = (repair: Hunk): boolean =>
    drift.some(({ from, to, added }) => from === repair.from && to === repair.to && `${added}` === `${repair.added}`);
  const changes: Change[] = [
    ...repairs.filter((repair) => !isDone(repair)).map((repair) => ({ ...repair, lost: true })),
    ...drift.map((hunk) => ({ ...hunk, lost: false })),
  ].sort((a, b) => a.from - b.from || a.to - b.to);

  const groups: (Hunk & { members: Change[] })[] = [];
  for (const change of changes) {
    const last = groups.at(-1);
    if (!last || !overlap(last, change)) groups.push({ ...change, members: [change] });
    else Object.assign(last, { to: Math.max(last.to, change.to), members: [...last.members, change] });
  }
  let conflicts = false;
  const resolved = groups.map(({ from, to, members }): Change => {
    const side = (lost: boolean): string[] =>
      changed(
        base,
        from,
        to,
        members.filter((member) => member.lost === lost),
      );
    const [only] = members;
    if (only && members.length === 1 && !only.conflicts) return only;
    if (members.every(({ lost, conflicts: own }) => lost && !own)) return { from, to, lost: true, added: side(true) };
    conflicts = true;
    return {
      from,
      to,
      lost: true,
      added: ['<<<<<<< now\n', ...side(false), '=======\n', ...side(true), '>>>>>>> lost\n'],
    };
  });
  return { lines: changed(base, 0, base.length, resolved), conflicts };
}

/** Lines as a file with the line ends that it has now. Only its last line may lack one. */
function toContent(lines: string[], now: string[]): Buffer {
  const ends = new Set(
    now.filter((line) => line.endsWith('\n')).map((line) => (line.endsWith('\r\n') ? '\r\n' : '\n')),
  );
  const [end = '\n'] = ends;
  const ended = lines.map((line, n) => {
    if (!line.endsWith('\n')) return n < lines.length - 1 ? line + end : line;
    return ends.size === 1 ? line.replace(/\r?\n$/, end) : line;
  });
  return Buffer.from(ended.join(''), 'latin1');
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
  for (const step of groupBy(losses, ({ before, after }) => `${before.position} ${after.position}`).values()) {
    const { before, after } = step[0] as Loss;
    file = undo(file, step, before, after);
  }
  return file;
}
