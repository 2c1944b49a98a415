// How a symbol is written, and where a file spells it.

import { type Place, placeIn, type Source } from '../base/source.ts';

/** `Type::member`, `(*Type).member` and `member()` in the one form that readers know. */
export const plainSymbol = (name: string): string =>
  name.replace(/^\(\*?(\w+)\)(?=\.)|\(\)$/g, '$1').replaceAll('::', '.');

export const lastName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

/** The first place from an offset on that has a symbol's last word, outside comment lines. */
export function spelledFrom(source: Source, name: string, from: number): Place | undefined {
  const word = RegExp.escape(lastName(name));
  const pattern = new RegExp(String.raw`(?<![\w$])${word}(?![\w$])(?<!^[ \t]*(?://|/?\* |# ).*)`, 'gm');
  pattern.lastIndex = from;
  const found = pattern.exec(source.text);
  return found ? placeIn(source, found.index, pattern.lastIndex) : undefined;
}
