// One file's history, woven and laid against what git has of it.

import { joined } from '../../base/collections.ts';
import { type Blob, type Intake, LINK_MODE } from '../../repo/blobs.ts';
import { isExecutable, isLink } from '../disk.ts';
import type { Mark } from '../entries.ts';
import { fingerprintOf, isBinary } from '../lines.ts';
import { range } from '../sheet.ts';
import type { FileHistory, State } from '../states.ts';
import { isMending, OUTSIDER } from '../writers.ts';
import { Shares } from './share.ts';
import { blobOf, sameBlob, tokensOf } from './tokens.ts';
import { type Strand, Weave } from './weave.ts';

export const gitModeOf = (mode: number | undefined): string =>
  isLink(mode) ? LINK_MODE : isExecutable(mode) ? '100755' : '100644';

const withLf = (content: Buffer): Buffer => Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');

function blobIn(state: State, intake: Intake, modeInGit: string | undefined): Blob | null {
  const content = state.content();
  if (!content) return null;
  const isTrusted = modeInGit === LINK_MODE ? intake.trustsLinks : intake.trustsMode || isLink(state.mode);
  const mode = state.mode && isTrusted ? gitModeOf(state.mode) : (modeInGit ?? '100644');
  return {
    mode,
    content: content.includes('\r\n') && !isBinary(content) && intake.normalises ? withLf(content) : content,
  };
}

/** Numbers as runs, each its first and its length. */
export function runsOf(strands: Iterable<Strand>): [number, number][] {
  const runs: [number, number][] = [];
  for (const id of [...strands].map((strand) => strand.id).sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last && last[0] + last[1] === id) last[1] += 1;
    else runs.push([id, 1]);
  }
  return runs;
}

const idsIn = (runs: Mark['strands']): Set<number> =>
  new Set(joined(runs.map(([id, length]) => range(id, id + length))));

/** Those of a mark, if they make up this very file. */
function strandsOf({ strands }: Weave, mark: Mark, wanted: Blob | null): Strand[] | undefined {
  const ids = idsIn(mark.strands);
  const marked = strands.filter(({ id }) => ids.has(id));
  const blob = blobOf(marked.map(({ token }) => token));
  return blob !== undefined && sameBlob(wanted, blob) ? marked : undefined;
}

const UNDO = { author: OUTSIDER, suspects: [], mends: true, isEdit: false, restores: true };

/** `marks` say which strands our own commits and undos left, which equal lines would leave in doubt. */
export function sharesOf(
  { states, committed }: FileHistory,
  base: Blob | null,
  intake: Intake,
  marks: readonly (Mark & { position: number })[],
): Shares {
  const [first, ...later] = committed ? [committed, ...states] : states;
  let last = blobIn(first as State, intake, base?.mode);
  const weave = new Weave(tokensOf(last));
  const printOf = (blob: Blob | null): string => (blob ? blob.mode + fingerprintOf(blob.content) : '');
  const seen = new Map<string, Mark['strands']>();
  let match: { held: Strand[]; position: number } | undefined;
  function remember(blob: Blob | null, position: number): void {
    seen.set(printOf(blob), runsOf(weave.live));
    if (sameBlob(blob, base)) match = { held: weave.live, position };
  }
  const undos = marks.filter(({ type }) => type === 'undone');
  function undoBefore(position: number, next: Blob | null): void {
    while ((undos[0]?.position ?? Infinity) < position) {
      const mark = undos.shift() as (typeof marks)[number];
      const blob = [last, next].find((one) => strandsOf(weave, mark, one));
      if (blob === undefined) continue;
      weave.jump(idsIn(mark.strands), UNDO, { undoes: true });
      remember(blob, mark.position);
    }
  }

  remember(last, -1);
  for (const state of later) {
    const [blob, { agent, candidates, how }] = [blobIn(state, intake, base?.mode), state.writer];
    undoBefore(state.position, blob);
    const known = seen.get(printOf(blob));
    const [isEdit, mends] = [how === 'edit', isMending(how)];
    const step = {
      author: agent ?? OUTSIDER,
      suspects: agent ? [] : candidates,
      mends,
      isEdit,
      restores: mends || (!isEdit && !!known),
    };
    if (known) weave.jump(idsIn(known), step);
    else weave.advance({ ...step, tokens: tokensOf(blob) });
    remember(blob, state.position);
    last = blob;
  }
  undoBefore(Infinity, last);

  const commits = marks.filter(({ type, position }) => type === 'committed' && position > (match?.position ?? -1));
  const mark = commits.findLast((one) => strandsOf(weave, one, base));
  const held = (mark && strandsOf(weave, mark, base)) ?? match?.held;
  return new Shares(weave, held ? new Set(held) : weave.align(tokensOf(base)));
}

/** A mode for the disk that is `blob`'s to git, and otherwise like the one that the file has. */
export function diskModeOf(blob: Blob, present: number | undefined): number {
  if (present && gitModeOf(present) === blob.mode) return present;
  if (blob.mode === LINK_MODE || !present || isLink(present)) return Number.parseInt(blob.mode, 8);
  return blob.mode === '100755' ? present | ((present & 0o444) >> 2) : present & ~0o111;
}
