// What a file may refer to, by its text alone. A guess may see too much, and never too little.

import { memoize } from '../../base/collections.ts';
import { IMPORTERS, type Import, importOf, PATCHERS } from './references.ts';
import { type Statement, statementsOf } from './statements.ts';

export interface Guess {
  offset: number;
  dotted: string;
}

const LETTER = String.raw`[\w\x80-\ufefe\uff00-\uffff]`;
/** What may stand between two tokens. Bounded, so that no text makes a search quadratic. */
const GAP = String.raw`[\s\\]{0,400}(?:#.{0,400}[\r\n][\s\\]{0,400}){0,20}`;
const STRING = `[rRuU]?['"]{1,3}((?:${LETTER}|\\.)+)['"]{1,3}`;

const IMPORT = /^(?:lazy\s+)?(?:from\b([^#]*?)\bimport|import)\b/;
const IMPORT_KEYWORD = /import\W$(?<=(?:(?:^|[\r\n;:\ufeff])[ \t]*|\blazy\s+|\bfrom\b[^#,]*\W|^[^\r\n]{200})import.)/s;
const ITEM = new RegExp(`(\\*|(?:${LETTER}|\\.)+)(?: as (${LETTER}+))?`, 'g');
/** The bracket of a call that may name a module. Finding brackets first is faster than trying each name everywhere. */
const CALL = new RegExp(
  `\\((?<=(?:${[...IMPORTERS, ...PATCHERS].map((name) => name.split('.').at(-1)).join('|')}) ?\\()${GAP}(?:\\w+ ?= ?)?(?=[rRuU]?['"])`,
  'g',
);
const NEXT_STRING = new RegExp(GAP + STRING, 'y');
const NEXT_ATTRIBUTE = new RegExp(`${GAP}(?:\\.${GAP}(${LETTER}+)|,${GAP}${STRING})`, 'y');
const WORD = new RegExp(`${LETTER}+`, 'g');
/** A word that is neither an attribute nor has one taken, and so may be bound here. */
const BARE_WORD = new RegExp(`(?<!${LETTER}|\\.)${LETTER}+(?!${LETTER}|\\.)`, 'g');
const DEFINITION = new RegExp(`^(?:async\\s+)?(?:def|class)\\s+(${LETTER}+)`);
const MOST_PARTS = 32;

/** The names that a statement other than an import may bind. */
export function guessBound(statement: string): string[] {
  const defined = DEFINITION.exec(statement)?.[1];
  if (defined) return [defined];
  if (/^[rRuU]?['"]/.test(statement)) return [];
  // Only a block's header, or an annotation, binds a name that no `=` follows.
  const end = Math.max(statement.lastIndexOf('='), statement.lastIndexOf(':'), 0);
  return statement.slice(0, end).match(BARE_WORD) ?? [];
}

export const guessItems = (statement: string): Import[] => (IMPORT.test(statement) ? itemsIn(detached(statement)) : []);

/** A copy. V8 keeps a whole file in memory for as long as a slice of it lives. */
const detached = (slice: string): string => ` ${slice}`.slice(1);

function itemsIn(statement: string): Import[] {
  const head = IMPORT.exec(statement) as RegExpExecArray;
  const from = head[1]?.replace(/[\s\\]/g, '');
  const items = statement
    .slice(head[0].length)
    .replace(/(?:[\s\\]|#.*)+/g, ' ')
    .replace(/ ?\. ?/g, '.');
  return Array.from(items.matchAll(ITEM), ([, name, alias]) => importOf(from, name as string, alias));
}

/** Where the last import statement may have its keyword. Most files need be scanned no further than their first lines. */
function lastImportIn(text: string): number {
  let at = text.lastIndexOf('import');
  while (at > 0 && !IMPORT_KEYWORD.test(text.slice(Math.max(0, at - 200), at + 7)))
    at = text.lastIndexOf('import', at - 1);
  return at;
}

export const guessImports = (text: string): { statement: Statement; items: Import[] }[] =>
  statementsOf(text, lastImportIn(text))
    .filter((statement) => IMPORT.test(statement.text))
    .map((statement) => ({ statement, items: guessItems(statement.text) }));

/** What a sticky pattern captures, as often as it matches from an offset on. */
function partsFrom(pattern: RegExp, text: string, offset: number): string[] {
  const parts: string[] = [];
  pattern.lastIndex = offset;
  for (let found = pattern.exec(text); found && parts.length < MOST_PARTS; found = pattern.exec(text))
    parts.push((found[1] ?? found[2]) as string);
  return parts;
}

/** The strings that may be patched or imported. */
export const guessStrings = (text: string): Guess[] =>
  Array.from(text.matchAll(CALL), ({ index, 0: call }) => ({
    offset: index,
    dotted: partsFrom(NEXT_STRING, text, index + call.length).join(''),
  })).filter(({ dotted }) => dotted);

const anyOf = memoize((words: string) => new RegExp(`(?<!\\w)(?:${words})(?!\\w)`, 'g'));

/** The chains of attributes that start at one of some names, or at any name. */
export function* guessChains(text: string, roots?: string[]): Generator<Guess> {
  if (roots?.length === 0) return;
  for (const { index, 0: root } of text.matchAll(roots ? anyOf(roots.join('|')) : WORD))
    yield { offset: index, dotted: [root, ...partsFrom(NEXT_ATTRIBUTE, text, index + root.length)].join('.') };
}
