import { repeatedKey } from '../../base/data/faults.ts';
import { type Entry, itemsOf, type Node, type TextNode, textNode } from '../../base/data/node.ts';
import { suggestKey } from '../../base/data/validate.ts';
import type { Problem } from '../../base/errors.ts';
import { BULLET, type Cell, type Line } from '../../base/markdown/line.ts';
import { placeIn, type Source, type Text, textAt } from '../../base/source.ts';
import { AGENT_KEYS } from '../../generated/validators.js';
import { pathsIn } from '../prose/paths.ts';
import { commandValues, leavesOf, listValues, wholeValue } from './markdown-values.ts';

/** A list item, a line of a paragraph or a pair of cells, with the lines that belong to it. */
interface Item {
  lines: Line[];
  /** Items of one list, paragraph or table have the same number. */
  run: number;
  listed: boolean;
  key?: Text;
  valueStart: number;
}

const KEY =
  /^(?:\[[ xX]\] )?(?:\*\*|__|[*_`])?([A-Za-z][\w -]{0,23}?)(?:\*\*|__|[*_`])?\s*[:：](?:(?:\*\*|__|[*_])(?=\s|$))?/;
const PATH_KEYS = new Set(['owns', 'shares', 'tests', 'reads', 'deletes', 'symbols']);
const LIST_KEYS = new Set([...PATH_KEYS, 'after', 'uses', 'run', 'task', 'tasks', 'allow']);

const isKnown = ({ key }: Pick<Item, 'key'>): boolean => AGENT_KEYS.includes(key?.value ?? '');
/** Further down a section, "Run: the tests" is prose; a claim never is. */
const isClaim = ({ key }: Pick<Item, 'key'>): boolean => ['owns', 'shares', 'deletes'].includes(key?.value ?? '');
const contentOf = (line: Line): number => line.item ?? BULLET.exec(line.text)?.[0].length ?? line.text.search(/\S|$/);

/** The key that a line starts with, if it has one. */
export function keyOn(source: Source, line: Line): Text | undefined {
  const found =
    line.opening || line.quoted || line.kind === 'heading' ? null : KEY.exec(line.text.slice(contentOf(line)));
  const end = line.start + contentOf(line) + (found?.[0].length ?? 0);
  return found
    ? {
        value: (found[1] as string).toLowerCase(),
        at: placeIn(source, end - found[0].replace(/^\[.\] /, '').length, end),
      }
    : undefined;
}

export const startsWithKey = (source: Source, line: Line): boolean => isKnown({ key: keyOn(source, line) });

/** Whether a line starts with paths, and has at most a remark besides. */
function listsPaths(line: Line): boolean {
  const text = line.text.slice(contentOf(line)).replace(/^(?:and|[&+,])\s+/, '');
  const paths = pathsIn(text, true);
  const between = paths.map(({ start }, n) => text.slice(paths[n - 1]?.end ?? 0, start));
  const listed = between.findIndex((gap) => !/^[\s`*"“”',;&+!]*(?:and\b[\s`*"“]*)?$/.test(gap));
  const last = paths[listed < 0 ? paths.length - 1 : listed - 1];
  return !!last && /^\S*\s*(?:$|[(—–#-])|^[`*]*:/.test(text.slice(last.end));
}

/** Whether a line that is not indented below a key carries on its value all the same. */
function carriesOn(item: Item, line: Line, previous: Line): boolean {
  const [head] = item.lines as [Line];
  const bare = !previous.text.slice(Math.max(0, item.valueStart - previous.start)).trim() && previous === head;
  const adjacent = !!item.lines.at(-1)?.text.trim();
  const unfinished = /(?:[,;\\&+]|\band)\s*$/.test(previous.text) && LIST_KEYS.has(item.key?.value ?? '');
  if (line.continues && (unfinished || bare)) return true;
  // Below a bare `Owns:` line, a list or a fence is its value.
  const awaitsValue = !item.listed && item.valueStart >= head.start + head.text.trimEnd().length;
  if (awaitsValue && (line.depth > 0 || line.kind === 'code' || (line.opening && bare))) return true;
  return (
    PATH_KEYS.has(item.key?.value ?? '') &&
    line.kind === 'text' &&
    (adjacent || bare || line.item !== undefined) &&
    listsPaths(line)
  );
}

function belongsTo(item: Item, line: Line, key: Text | undefined): boolean {
  const [head] = item.lines as [Line];
  if (!line.text.trim() || (line.opening && line.opening !== line)) return true;
  const indented = line.text.search(/\S/) > head.text.search(/\S/) + 1 || line.text.startsWith('\t');
  const inside = line.depth > head.depth || (line.depth === head.depth && line.item === undefined && indented);
  if (line.kind === 'heading' || (isClaim({ key }) && (line.kind === 'text' || head.kind === 'code'))) return false;
  if (inside && item.listed) return true;
  if (!isKnown(item) || isKnown({ key })) return false;
  return (inside && indented) || carriesOn(item, line, item.lines.findLast(({ text }) => text.trim()) as Line);
}

/** A table gives keys down its first column, or across its header. */
function itemsInRow(source: Source, line: Line, run: number): Item[] {
  const { cells = [], header } = line;
  const item = (row: Line, name: Cell | undefined, value: Cell | undefined): Item[] => {
    const key = name && {
      value: name.text
        .replace(/[*_`:]/g, '')
        .trim()
        .toLowerCase(),
      at: placeIn(source, row.start + name.start, row.start + name.start + name.text.length),
    };
    if (!value || !isKnown({ key })) return [];
    const lines = [
      {
        ...line,
        text: line.text
          .slice(0, value.start + value.text.length)
          .replace(/<br ?\/?>/g, (tag) => ','.padEnd(tag.length)),
      },
    ];
    return [{ lines, run, listed: false, key, valueStart: line.start + value.start }];
  };
  const across = header?.cells?.flatMap((name, n) => item(header, name, cells[n])) ?? [];
  const isAcross = across.length > 1 || (across.length === 1 && cells.length === 1);
  return isAcross ? (line === header ? [] : across) : item(line, cells[0], cells[1]);
}

function itemsIn(source: Source, lines: Line[]): Item[] {
  const items: Item[] = [];
  // Code is an example, but for keys that are merely indented too far.
  const leadingCode = lines.slice(
    0,
    lines.findIndex((line) => line.text.trim() && (line.kind !== 'code' || line.opening)) >>> 0,
  );
  const keyed = new Set(leadingCode);
  for (const line of lines) {
    const last = items.at(-1);
    const run = last?.run ?? 0;
    const inRow = line.cells && !line.quoted ? itemsInRow(source, line, run + 1) : [];
    const key = line.kind === 'text' || keyed.has(line) ? keyOn(source, line) : undefined;
    if (inRow.length) items.push(...inRow);
    else if (last && belongsTo(last, line, key)) last.lines.push(line);
    else {
      const listed = line.item !== undefined || (!line.opening && BULLET.test(line.text));
      const continues = last && listed === last.listed && (listed || (!!key && !!last.key));
      items.push({ lines: [line], run: continues ? run : run + 1, listed, key, valueStart: key?.at.end ?? line.start });
    }
  }
  return items;
}

/** The items of a run that are keys. In the list right under the heading, a misspelt key counts too. */
function keysIn(run: Item[], leading: boolean): Item[] {
  const keyed = run.filter((item) => item.key);
  if (leading && run[0]?.listed) {
    const meant = (item: Item): boolean => isKnown(item) || !!suggestKey(item.key?.value ?? '', AGENT_KEYS);
    return keyed.some(meant) ? keyed : [];
  }
  const lowerCase = ({ key }: Item): boolean => !!key && textAt(key.at).includes(key.value);
  if (run.every(isKnown) && (leading || run.some(isClaim) || run.every(lowerCase))) return run;
  return keyed.filter(isClaim);
}

function allowance({ value, at }: TextNode): Node {
  const [, rule = '', reason = ''] = /^`?([\w-]*)`?\s*(?:[:,—–-]\s*|\()?(.*?)\)?$/s.exec(value) ?? [];
  const entry = (key: string, text: string): Entry => ({
    key: { value: key, at },
    value: text ? textNode(text, at) : undefined,
  });
  return { kind: 'map', entries: [entry('rule', rule), entry('reason', reason)], at };
}

function readValue(source: Source, item: Item, key: string): Node | undefined {
  const leaves = leavesOf(source, item.lines, item.valueStart);
  const [first] = leaves;
  if (!first) return undefined;
  const prose = leaves.map((leaf) => textNode(leaf.text, leaf.at));
  let items: Node[];
  if (key === 'task' || key === 'tasks') items = prose;
  else if (key === 'allow') items = prose.map(allowance);
  else if (key === 'run') items = leaves.flatMap(commandValues);
  else if (LIST_KEYS.has(key)) items = leaves.flatMap((leaf) => listValues(leaf, PATH_KEYS.has(key)));
  else if (leaves.length === 1) return wholeValue(first);
  else items = prose;
  return { kind: 'list', items, at: placeIn(source, first.at.start, leaves.at(-1)?.at.end) };
}

/** Separates the `- key: value` items of a section from its prose. */
export function readKeys(source: Source, lines: Line[], problems: Problem[]): { entries: Entry[]; prose: Line[] } {
  const entries = new Map<string, Entry>();
  const prose: Line[] = [];
  let leading = true;
  for (const block of Map.groupBy(itemsIn(source, lines), ({ run }) => run).values()) {
    const keys: Set<Item> = new Set(keysIn(block, leading));
    for (const item of block) {
      if (!item.key || !keys.has(item)) {
        for (const line of item.lines) prose.push(line);
        leading &&= item.lines.every((line) => !line.text.trim());
        continue;
      }
      const name = item.key.value;
      const value = readValue(source, item, name);
      const earlier = entries.get(name)?.value;
      if (!earlier)
        entries.set(name, { key: item.key, value: value ?? (isKnown(item) ? undefined : textNode('', item.key.at)) });
      else if (earlier.kind === 'list' && LIST_KEYS.has(name))
        for (const more of itemsOf(value)) earlier.items.push(more);
      else problems.push(repeatedKey(item.key));
    }
  }
  return { entries: [...entries.values()], prose };
}
