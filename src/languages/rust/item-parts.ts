// The parts of an item that have a syntax of their own.

import type { Attributes } from './scope.ts';
import { after, isName, stringAt, type Tokens } from './tokens.ts';

/** No real path is longer, and the leaves of a deeper tree would take quadratic time to spell out. */
const MAX_SEGMENTS = 64;

export interface UseLeaf {
  segments: string[];
  name: string;
  offset: number;
}

/** The leaves of the tree after the `use` at an index, and the index where it ends. */
export function readUseTree({ words, offsets }: Tokens, start: number): { leaves: UseLeaf[]; end: number } {
  const leaves: UseLeaf[] = [];
  const prefixes: string[][] = [];
  let segments: string[] = [];
  let end = start + 1;
  for (; end < words.length; end++) {
    const word = words[end] as string;
    const offset = offsets[end] as number;
    if (word === '{') prefixes.push(segments);
    else if (word === ',' && prefixes.length) segments = prefixes.at(-1) as string[];
    else if (word === '}' && prefixes.length) prefixes.pop();
    else if (word === '::') segments = segments.length ? segments : [''];
    else if (word === '*') leaves.push({ segments, name: word, offset });
    else if (isName(word) || word[0] === '$') {
      if (segments.length < MAX_SEGMENTS && (word !== 'self' || !segments.length))
        segments = [...segments, word === '$crate' ? 'crate' : word];
      const isRenamed = words[end + 1] === 'as';
      const goesOn = words[end + 1] === '::' && !/^(?:;|use|pub|fn|mod|#|)$/.test(words[end + 2] ?? '');
      if (isRenamed) end += 2;
      if (!goesOn) leaves.push({ segments, name: (isRenamed ? words[end] : segments.at(-1)) ?? '_', offset });
    } else break;
  }
  return { leaves, end };
}

/** Adds the attribute whose `[` is at an index. */
export function addAttribute(attributes: Attributes, tokens: Tokens, open: number): void {
  const { words } = tokens;
  for (let index = open + 1, end = after(tokens, open); index < end; index++) {
    if (isName(words[index])) attributes.words.push(words[index] as string);
    if (words[index] === 'path' && words[index + 1] === '=') attributes.paths.push(stringAt(tokens, index + 2) ?? '');
  }
}

/** The type in the header of the `impl` at an index: its last name outside angle brackets. */
export function implementedType(tokens: Tokens, start: number): string | undefined {
  let name: string | undefined;
  for (let index = start + 1, depth = 0; index < tokens.words.length; index = after(tokens, index)) {
    const word = tokens.words[index];
    if (word === '{' || word === ';' || word === 'where' || word === 'impl') break;
    depth += Number(word === '<') - Number(word === '>');
    if (!depth && isName(word)) name = word;
  }
  return name;
}
