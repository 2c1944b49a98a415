import { partitionPoint } from '../../base/collections.ts';
import type { Outline } from './outline.ts';

/** The part of a file that the parser needs in order to explain some places in it. */
export interface Excerpt {
  text: string;
  /** Where an offset of the excerpt lies in the file. */
  offsetInFile(offset: number): number;
}

/**
 * Leaves out the imports, and empties each block that holds none of the sorted `offsets`.
 * Whatever is in scope at a place is declared in a block around it, and so is kept.
 */
export function excerptAround(code: string, { header }: Outline, offsets: number[]): Excerpt {
  const gaps: { start: number; end: number }[] = [header];
  const opened: number[] = [];
  let passed = 0;
  for (const { 0: brace, index } of code.matchAll(/[{}]/g)) {
    while ((offsets[passed] ?? Infinity) < index) passed++;
    if (index < header.end) continue;
    if (brace === '{') opened.push(index);
    const start = brace === '}' ? opened.pop() : undefined;
    if (start === undefined || (offsets[passed - 1] ?? -1) >= start) continue;
    while ((gaps.at(-1)?.start ?? 0) > start) gaps.pop();
    gaps.push({ start: start + 1, end: index });
  }
  let text = '';
  const pieces = [{ end: 0 }, ...gaps].map(({ end: inFile }, n) => {
    const inExcerpt = text.length;
    text += code.slice(inFile, gaps[n]?.start);
    return { inExcerpt, inFile };
  });
  return {
    text,
    offsetInFile(offset) {
      const piece = pieces[partitionPoint(pieces, ({ inExcerpt }) => inExcerpt <= offset) - 1];
      return piece ? piece.inFile + offset - piece.inExcerpt : offset;
    },
  };
}
