import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a misspelling of. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  most = word.length < 4 ? 1 : 2,
): string | undefined {
  let best: string | undefined;
  let least = most + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= least) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}
