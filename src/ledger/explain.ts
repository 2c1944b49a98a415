// Which open call explains a change. Only the content can prove that: a call may be waiting for the user, or may fail.

import { unique } from '../base/collections.ts';
import { anyHolds, isFileGlob } from '../base/globs/glob.ts';
import type { Replacement } from '../base/replacement.ts';
import { type Activity, type Call, digestOf, type Intent } from './calls.ts';
import type { CallRef, Credit, Method } from './entries.ts';
import type { Sighting, Step } from './versions.ts';

export interface Change extends Sighting {
  /** The file is now as git has it. */
  isClean(): boolean;
}

/** Shorter text may well stand in a file by chance. */
const SHORTEST_PROOF = 3;

// As bytes, so that any encoding survives. File tools give text with the line ends that they please.
const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');
const plain = (text: string): string => text.replaceAll('\r\n', '\n');
const textOf = (content: Buffer): string => plain(content.toString('latin1'));
const times = (text: string, part: string): number => text.split(part).length - 1;
const refer = ({ agent, id }: Call): CallRef => ({ agent, call: id });

/** Undefined if some text to replace is not there. */
function applied(text: string, replacements: Replacement[]): string | undefined {
  let result = text;
  for (const replacement of replacements) {
    const [old, fresh] = [plain(bytesOf(replacement.old)), plain(bytesOf(replacement.new))];
    if (!result.includes(old)) return undefined;
    result = replacement.all ? result.replaceAll(old, () => fresh) : result.replace(old, () => fresh);
  }
  return result;
}

/** The file without an edit that plainly is in it, and was not before. */
function withoutEdit(before: Buffer, after: Buffer, replacements: Replacement[]): Buffer | undefined {
  const earlier = textOf(before);
  let text = after.toString('latin1');
  const spelt = (part: string): string => plain(bytesOf(part)).replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
  for (const replacement of replacements.toReversed()) {
    const [old, fresh] = [spelt(replacement.old), spelt(replacement.new)];
    if (fresh.length < SHORTEST_PROOF || times(text, fresh) !== 1) return undefined;
    if (earlier.includes(plain(fresh)) || !earlier.includes(plain(old))) return undefined;
    text = text.replace(fresh, () => old);
  }
  return Buffer.from(text, 'latin1');
}

/** The earlier file with an edit made that only removes text, if that text is gone. Such an edit leaves nothing to find. */
function withRemoval(before: Buffer, after: Buffer, replacements: Replacement[]): Buffer | undefined {
  const [earlier, later] = [textOf(before), textOf(after)];
  const isRemoval = (one: Replacement): boolean => {
    const [old, fresh] = [plain(bytesOf(one.old)), plain(bytesOf(one.new))];
    return !later.includes(old) && later.includes(fresh) && fresh.split('\n').every((line) => old.includes(line));
  };
  const text = replacements.every(isRemoval) ? applied(earlier, replacements) : undefined;
  if (text === undefined) return undefined;
  return Buffer.from(before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text, 'latin1');
}

/** How a call bears on a change. `shown` is by the very content; `fits` is all that can be said for a command. */
type Bearing = { shown: Method } | { fits: Method } | 'may' | 'contradicts' | undefined;

function bearingOf({ does, replacements, digest, sparesNew }: Intent, change: Change, hasRun: boolean): Bearing {
  const { before, after } = change;
  // To git, a new file that anyone has deleted is clean.
  if (does === 'restore' && sparesNew && !after) return 'may';
  if (does === 'restore' || does === 'check-out')
    return change.isClean() ? { fits: does === 'restore' ? 'restore' : 'replace' } : 'may';
  if (does === 'delete') return after ? undefined : { fits: 'replace' };
  // A patch or a rename can remove a file too.
  if (!after) return !replacements && (does === 'edit' || does === 'rewrite') ? 'may' : undefined;
  if (does === 'append') {
    const grown = !before || after.subarray(0, before.length).equals(before);
    return grown ? { fits: 'rewrite' } : hasRun ? 'contradicts' : undefined;
  }
  if (!replacements && digest === undefined) return { fits: does === 'edit' ? 'rewrite' : does };

  if (!replacements) return digest === digestOf(after) ? { shown: does } : hasRun ? 'may' : undefined;
  const expected = applied(before ? textOf(before) : '', replacements);
  if (expected?.trimEnd() === textOf(after).trimEnd()) return { shown: does };
  // A tool may match loosely, and another hook may format what it wrote.
  if (!hasRun) return expected === undefined ? 'may' : undefined;
  return expected === undefined ? 'may' : 'contradicts';
}

function creditFor(change: Change, { calls, lingering }: Activity, ending?: Call): Credit {
  const bearings = calls.flatMap((call) =>
    call.intents
      .filter(({ files }) => anyHolds(files, change.path))
      // A file tool writes once.
      .filter(({ replacements, digest }) => call.id !== change.lastCall || (replacements ?? digest) === undefined)
      .flatMap((intent) => {
        const bearing = bearingOf(intent, change, call.id === ending?.id);
        return bearing ? { call, bearing, wide: !intent.files.every(({ glob }) => isFileGlob(glob)) } : [];
      }),
  );
  const explaining = (kind: 'shown' | 'fits'): { call: Call; how: Method; wide: boolean }[] =>
    bearings.flatMap(({ call, bearing, wide }) =>
      typeof bearing === 'object' && kind in bearing ? { call, wide, how: Object.values(bearing)[0] as Method } : [],
    );
  const [shown] = explaining('shown');
  if (shown) return { by: { ...refer(shown.call), how: shown.how } };

  const fitting = explaining('fits');
  // Of what one command line does to a file, the step that throws its content away counts.
  const author =
    unique(fitting.map(({ call }) => call)).length === 1
      ? (fitting.find(({ how }) => how !== 'rewrite') ?? fitting[0])
      : undefined;
  const others = unique([...bearings.map(({ call }) => call), ...calls.filter(({ opaque }) => opaque)]).filter(
    (call) => call !== author?.call || call.opaque,
  );
  return {
    by: author && { ...refer(author.call), how: author.how, wide: author.wide || undefined },
    during: others.length ? others.map(refer) : undefined,
    stray: lingering || bearings.some(({ bearing }) => bearing === 'contradicts') || undefined,
  };
}

/**
 * The steps from one content of a file to the next, the last of which is `after`. There are several when an edit
 * explains only a part. `ending` is the call that has just run, if this is its hook.
 */
export function explain(change: Change, activity: Activity, ending?: Call): Step[] {
  const { path, before, after } = change;
  const credit = creditFor(change, activity, ending);
  if (before && after && credit.by?.how !== 'edit' && credit.by?.how !== 'write') {
    for (const call of activity.calls) {
      const { replacements } = call.intents.find(({ files }) => anyHolds(files, path)) ?? {};
      if (!replacements) continue;
      const others = { ...activity, calls: activity.calls.filter((other) => other !== call) };
      const by = { ...refer(call), how: 'edit' } as const;
      const rest = withoutEdit(before, after, replacements);
      const trimmed = rest ? undefined : withRemoval(before, after, replacements);
      if (trimmed) return [{ content: trimmed, by }, ...explain({ ...change, before: trimmed }, others, ending)];
      if (!rest) continue;
      const earlier = rest.equals(before)
        ? []
        : explain({ ...change, after: rest, isClean: () => false }, others, ending);
      return [...earlier, { content: after, by }];
    }
  }
  return [{ content: after, ...credit }];
}

/** Whose doing a new commit is. */
export function explainCommit({ calls, lingering }: Activity): Credit {
  const [author, rival] = calls.filter(({ commits }) => commits);
  if (author && !rival) return { by: { ...refer(author), how: 'replace' } };
  const during = calls.filter(
    ({ opaque, commits, intents }) => opaque || commits || intents.some(({ does }) => does === 'check-out'),
  );
  return { during: during.map(refer), stray: lingering || undefined };
}
