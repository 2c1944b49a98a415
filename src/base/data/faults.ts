import type { Problem } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { code } from '../quote.ts';
import { type Place, placeIn, type Text, textAt } from '../source.ts';
import { clip } from '../words.ts';

export const tooDeep = (at: Place): Problem => ({
  message: `Nesting is deeper than ${LIMITS.nesting} levels.`,
  help: 'Flatten it.',
  at,
});

/** The parsers recurse, so the depth of brackets is bounded before they start. */
export function nestingProblem(range: Place): Problem | undefined {
  let depth = 0;
  for (const { 0: token, index } of textAt(range).matchAll(/"(?:[^"\\\n]|\\.){0,4096}"|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth += 1;
    else if (token.length === 1) depth = Math.max(0, depth - 1);
    if (depth > LIMITS.nesting) return tooDeep(placeIn(range.source, range.start + index));
  }
  return undefined;
}

export const repeatedKey = ({ value, at }: Text): Problem => ({
  message: `The key ${code(clip(value))} is given twice.`,
  help: 'Keep one, with all the values. If a new agent starts here, mark its start.',
  at,
});
