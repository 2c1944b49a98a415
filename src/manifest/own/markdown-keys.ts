import type { Problem } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { nearest } from '../../core/nearest.ts';
import { BULLET, type Line, lineEnd } from '../../core/outline.ts';
import { placeIn, type Source, type Text } from '../../core/source.ts';
import { AGENT_KEYS } from '../../generated/validators.js';
import { repeatedKey, tooDeep } from './data-faults.ts';
import { commandValues, leavesOf, listValues, wholeValue } from './markdown-values.ts';
import { type Entry, itemsOf, type Node, type TextNode, textNode } from './node.ts';
import { suggestKey } from './validate.ts';

/** A top-level line, with the lines indented under it. */
interface Item {
  lines: Line[];
  bullet: boolean;
  key?: Text;
  valueStart: number;
}

const KEY = /^(?:\*\*|__|`)?([A-Za-z][\w -]{0,23}?)(?:\*\*|__|`)?\s*[:：](?:(?:\*\*|__)(?=\s|$))?/;
const PATH_KEYS = new Set(['owns', 'tests', 'reads', 'deletes', 'symbols']);
const LIST_KEYS = new Set([...PATH_KEYS, 'after', 'uses', 'run', 'task', 'tasks', 'allow']);
const TOO_DEEP = new RegExp(
  `^\\s*(?:(?:[-*+>]|\\d+[.)])\\s*){${LIMITS.nesting + 1},}\\w|^\\s{${LIMITS.nesting * 4}}\\S|^(?: *>){${LIMITS.nesting + 1}}`,
);

const isKnown = (item: Item): boolean => AGENT_KEYS.includes(item.key?.value ?? '');
const indentOf = (line: Line): number => line.text.replaceAll('\t', '    ').search(/\S/);

/** Groups lines into blocks: each a list, or a run of other lines. */
function blocksOf(source: Source, lines: Line[]): Item[][] {
  const blocks: Item[][] = [];
  let last: Item | undefined;
  for (const line of lines) {
    const bullet = line.kind === 'text' ? BULLET.exec(line.text)?.[0] : undefined;
    const head = last?.lines[0];
    const blank = !line.text.trim();
    const inFence = line.opening && line.opening !== line;
    // Under a bare `Owns:` line, the list of values need not be indented.
    const listed = bullet && last && head && !last.bullet && isKnown(last) && last.valueStart >= lineEnd(head);
    if (
      last &&
      head &&
      (blank || inFence || listed || ((last.bullet || last.key) && indentOf(line) > indentOf(head) + 1))
    ) {
      last.lines.push(line);
      continue;
    }
    const lead = bullet?.length ?? Math.max(0, line.text.search(/\S/));
    const key = line.kind === 'text' ? KEY.exec(line.text.slice(lead).trimEnd()) : null;
    const start = line.start + lead;
    const item: Item = { lines: [line], bullet: !!bullet, valueStart: start + (key?.[0].length ?? 0) };
    if (key) item.key = { value: (key[1] as string).toLowerCase(), at: placeIn(source, start, item.valueStart) };
    const continues = last && item.bullet === last.bullet && (item.bullet || (!!item.key && !!last.key));
    if (continues) blocks.at(-1)?.push(item);
    else blocks.push([item]);
    last = item;
  }
  return blocks;
}

/** The items of a block that are keys. In the list right under the heading, a misspelt key counts too. */
function keysIn(block: Item[], leading: boolean): Item[] {
  const keyed = block.filter((item) => item.key);
  if (leading && block[0]?.bullet) {
    const meant = (item: Item): boolean => isKnown(item) || !!suggestKey(item.key?.value ?? '', AGENT_KEYS);
    return keyed.some(meant) ? keyed : [];
  }
  // Further down, "Run: the tests" is prose; a claim never is.
  const claims = (item: Item): boolean => nearest(item.key?.value ?? '', ['owns', 'deletes'], 0) !== undefined;
  const lowerCase = (item: Item): boolean => !!item.key && source(item).includes(item.key.value);
  const source = ({ key }: Item): string => key?.at.source.text.slice(key.at.start, key.at.end) ?? '';
  if (block.every(isKnown) && (leading || block.some(claims) || block.every(lowerCase))) return block;
  return keyed.filter(claims);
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
  const deep = lines.find(
    (line) => line.kind === 'text' && line.text.length > LIMITS.nesting && TOO_DEEP.test(line.text),
  );
  if (deep) {
    problems.push(tooDeep(placeIn(source, deep.start)));
    return { entries: [], prose: lines };
  }
  const entries = new Map<string, Entry>();
  const prose: Line[] = [];
  let leading = true;
  for (const block of blocksOf(source, lines)) {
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
