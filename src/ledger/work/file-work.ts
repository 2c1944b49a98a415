// One file's history, woven and laid against what git has of it.

import { joined } from '../../base/collections.ts';
import { type Blob, type Intake, LINK_MODE } from '../../repo/blobs.ts';
import { isExecutable, isLink } from '../disk.ts';
import type { Committed } from '../entries.ts';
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

/** `marks` say which strands our own commits took, which equal lines would leave in doubt. */
export function sharesOf(
  { states, committed }: FileHistory,
  base: Blob | null,
  intake: Intake,
  marks: readonly (Committed & { position: number })[],
): Shares {
  const [first, ...later] = committed ? [committed, ...states] : states;
  const start = blobIn(first as State, intake, base?.mode);
  const weave = new Weave(tokensOf(start));
  const printOf = (blob: Blob | null): string => (blob ? blob.mode + fingerprintOf(blob.content) : '');
  const seen = new Set([printOf(start)]);
  let match = sameBlob(start, base) ? { held: new Set(weave.strands), position: -1 } : undefined;
  for (const state of later) {
    const [blob, { agent, candidates, how }] = [blobIn(state, intake, base?.mode), state.writer];
    const print = printOf(blob);
    weave.advance({
      tokens: tokensOf(blob),
      author: agent ?? OUTSIDER,
      suspects: agent ? [] : candidates,
      isEdit: how === 'edit',
      restores: isMending(how) || (how !== 'edit' && seen.has(print)),
    });
    seen.add(print);
    if (sameBlob(blob, base))
      match = { held: new Set(weave.strands.filter(({ alive }) => alive)), position: state.position };
  }
  for (const { strands } of marks.filter(({ position }) => position > (match?.position ?? -1)).reverse()) {
    const ids = new Set(joined(strands.map(([id, length]) => range(id, id + length))));
    const held = weave.strands.filter(({ id }) => ids.has(id));
    const blob = blobOf(held.map(({ token }) => token));
    if (blob !== undefined && sameBlob(blob, base)) return new Shares(weave, new Set(held));
  }
  return new Shares(weave, match?.held ?? weave.align(tokensOf(base)));
}

/** A mode for the disk that is `blob`'s to git, and otherwise like the one that the file has. */
export function diskModeOf(blob: Blob, present: number | undefined): number {
  if (present && gitModeOf(present) === blob.mode) return present;
  if (blob.mode === LINK_MODE || !present || isLink(present)) return Number.parseInt(blob.mode, 8);
  return blob.mode === '100755' ? present | ((present & 0o444) >> 2) : present & ~0o111;
}
