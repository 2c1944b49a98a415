import { code } from '../../base/quote.ts';
import { conflictsOf, type Overlap } from '../../ownership/conflicts/conflict.ts';
import { type Claim, isBrought } from '../../ownership/owner.ts';
import type { Report, Scene } from '../rule.ts';
import { files, idsOf, MOST_RELATED } from './wording.ts';

/** How a claim comes to hold the path. */
function howClaimed({ holder, via, text }: Claim): string {
  const who = code(holder);
  if (via === 'cover') return `${who} gets the test because it covers ${code(text)}`;
  if (via === 'listing') return `${who} must edit it, for the entry of ${code(text)}`;
  if (via === 'symbols') return `${who} changes every file that refers to ${code(text)}`;
  if (via === 'implied') return `${who} has no claim, so it may sweep any file`;
  if (via === 'shares') return `${who} shares it`;
  if (via === 'grant') return `${who} was granted it`;
  return via === 'reads' ? `${who} reads it` : `${who} claims it`;
}

function useOfSymbol({ text, findUse }: Claim): NonNullable<Report['related']> {
  const at = findUse?.();
  return at ? [{ message: `refers to ${code(text)}`, at }] : [];
}

/** The paths of an overlap, and whether they are more than an example. */
export const shared = ({ paths, evidence }: Overlap): string =>
  evidence === 'file' ? files(paths) : `new files such as ${code(paths[0] ?? '')}`;

export function overlapReports(
  scene: Scene,
  kind: Overlap['kind'],
  word: (overlap: Overlap) => Pick<Report, 'message' | 'help' | 'severity' | 'fix'>,
): Report[] {
  return conflictsOf(scene.conflicts, kind).map((overlap) => {
    // Located at the last claim that someone wrote, since that is usually the one to change.
    const asked = overlap.claims.filter(scene.request.claims);
    const main =
      asked.findLast((claim) => !isBrought(claim) && claim.via !== 'implied') ??
      asked.at(-1) ??
      (overlap.claims.at(-1) as Claim);
    const others = overlap.claims.filter((claim) => claim !== main).slice(0, MOST_RELATED);
    const listing = overlap.claims.every(({ via }) => via === 'listing');
    const worded = word(overlap);
    return {
      ...worded,
      message: listing ? `${worded.message} It lists the files that they add or delete.` : worded.message,
      severity: overlap.evidence === 'possibility' ? 'warning' : worded.severity,
      at: main.at,
      agents: idsOf(overlap.agents),
      paths: overlap.paths,
      related: [
        ...others.map((claim) => ({ message: howClaimed(claim), at: claim.at })),
        ...overlap.claims.slice(0, MOST_RELATED).flatMap(useOfSymbol),
      ],
      mutual: kind !== 'read',
    };
  });
}

/** The remedy for patterns that only could meet. */
export const excludeAdvice = ({ claims }: Overlap): string =>
  `If neither will create such a file, narrow a claim or exclude the other’s from it, as with ${code(`!${claims.at(-1)?.text}`)}.`;
