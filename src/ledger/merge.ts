// Three-way merges by lines.

import { joined } from '../base/collections.ts';
import { type Hunk, hunksBetween, isBinary, linesOf, oneByOne, overlap } from './lines.ts';
import { type Content, sameContent } from './states.ts';

type Change = Hunk & { lost: boolean; conflicts?: boolean };

/** The lines from `from` to `to`, with some changes made. */
function changed(base: string[], from: number, to: number, changes: Change[]): string[] {
  const parts = changes.flatMap((change, n) => [base.slice(changes[n - 1]?.to ?? from, change.from), change.added]);
  return joined([...parts, base.slice(changes.at(-1)?.to ?? from, to)]);
}

/** A three-way merge by lines. Unlike git's, it takes changes that only touch, and two insertions at one place. */
export function merge(base: string[], repairs: Hunk[], now: string[]): { lines: string[]; conflicts: boolean } {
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
export function toContent(lines: string[], now: string[]): Buffer {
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

/** `now` with the step from `from` to `to` made in it too. Undefined if the two conflict. */
export function replay(from: Content, to: Content, now: Content): Content | undefined {
  if (sameContent(from, now)) return to;
  if (sameContent(from, to) || sameContent(to, now)) return now;
  if (!from || !to || !now || [from, to, now].some(isBinary)) return undefined;
  const { lines, conflicts } = merge(linesOf(from), oneByOne(hunksBetween(linesOf(from), linesOf(to))), linesOf(now));
  return conflicts ? undefined : toContent(lines, linesOf(now));
}
