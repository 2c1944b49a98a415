// The paths that a file's code spells, in macro arguments as anywhere else.

import { readOutline } from './outline.ts';
import type { Namespace, Outline, Path, Scope } from './scope.ts';
import { after, isName, stringAt, type Tokens } from './tokens.ts';

export interface PathUse extends Path {
  namespace: Namespace;
}

export interface Code extends Outline {
  paths: PathUse[];
  /** The arguments of `include!`. */
  includes: { path: string; offset: number }[];
}

/** After these stands a field, a method, an associated item or a new name. */
const BEFORE_NO_PATH = new Set(['.', '::', '#', 'fn']);

/** Whether the `::` at an index continues something that is not a path, as in `Vec::<u8>::new`. */
const continues = (words: string[], index: number): boolean => /^(?:[>)]|\$\w+|#)$/.test(words[index - 1] ?? '');

export function readCode(file: string, tokens: Tokens): Code {
  const { words, offsets } = tokens;
  const scopes = new Array<Scope | undefined>(words.length);
  const code: Code = { ...readOutline(file, tokens, { scopes }), paths: [], includes: [] };
  let [attributeEnd, deriveEnd] = [0, 0];

  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const scope = scopes[index];
    if (word === '[' && words[index - (words[index - 1] === '!' ? 2 : 1)] === '#') attributeEnd = after(tokens, index);
    const isGlobal = word === '::' && !continues(words, index);
    if (!scope || !(isGlobal || isName(word) || word === '$crate')) continue;

    const [start, previous = ''] = [index, words[index - 1]];
    const offset = offsets[start] as number;
    const segments = [isGlobal ? '' : word === '$crate' ? 'crate' : word];
    if (isGlobal) index--;
    for (; words[index + 1] === '::' && isName(words[index + 2]); index += 2) segments.push(words[index + 2] as string);
    index = Math.max(index, start);
    if (BEFORE_NO_PATH.has(previous)) continue;

    const next = words[index + 1];
    const inAttribute = start < attributeEnd;
    if (inAttribute && word === 'derive') deriveEnd = after(tokens, index + 1);
    const isCall = next === '!' && words[index + 2] !== '=';
    const isAttribute = start < deriveEnd || (inAttribute && previous === '[');
    const namespace = isCall ? 'macro' : isAttribute ? 'attribute' : 'item';
    // A field or a parameter; an associated type, as in `Item = u8`; an option of an attribute.
    const isLabel =
      (next === ':' && previous !== 'where') ||
      (next === '=' && words[index + 2] !== '=' && /^[<,(]$/.test(previous)) ||
      (inAttribute && namespace === 'item' && previous !== '=');
    if (segments.length === 1 && isLabel) continue;
    if (isCall && word === 'include') code.includes.push({ path: stringAt(tokens, index + 3) ?? '', offset });
    code.paths.push({ segments, scope, offset, namespace });
  }
  return code;
}
