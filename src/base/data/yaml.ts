import { type Alias, isAlias, isMap, isSeq, type ParsedNode, parseDocument, type Scalar, type YAMLMap } from 'yaml';
import type { Problem } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { type Place, placeIn, textAt } from '../source.ts';
import { clip } from '../words.ts';
import { nestingProblem, repeatedKey, tooDeep } from './faults.ts';
import { type Entry, type MapNode, type Node, textNode } from './node.ts';

const QUOTE_IT = 'Put the whole value in quotes.';
/** Keys whose value is prose or code, where a `#` is likelier to be part of it than to start a comment. */
const FREE_TEXT = new Set(['find', 'replace', 'task', 'tasks', 'text', 'run', 'context', 'name', 'reason']);
const DEEP_BLOCKS = new RegExp(`^ *(?:[-?] +){${LIMITS.nesting + 1}}|^ {${LIMITS.nesting * 8}}\\S`, 'm');
const MOST_ALIASED_VALUES = 200_000;

/** Parses a range of YAML. */
export function parseYaml(range: Place, problems: Problem[]): Node | undefined {
  const text = textAt(range);
  const at = (start: number, end = start): Place => placeIn(range.source, range.start + start, range.start + end);
  const known = problems.length;

  const blocks = DEEP_BLOCKS.exec(text);
  const deep = blocks ? tooDeep(at(blocks.index)) : nestingProblem(range);
  if (deep) {
    problems.push(deep);
    return undefined;
  }
  // The library's check for repeated keys is quadratic; convertMap makes its own.
  const document = parseDocument(text, { schema: 'failsafe', prettyErrors: false, uniqueKeys: false });
  const [error] = document.errors;
  if (error) {
    const message = `This is not valid YAML: ${syntaxFault(error.code, error.message)}.`;
    problems.push({ message, help: syntaxHelp(error.code), at: at(error.pos[0], error.pos[1]) });
    return undefined;
  }

  const anchors = new Map<string, { node: Node | undefined; size: number }>();
  let size = 0;
  let aliased = 0;

  function convert(node: ParsedNode | null, key: string): Node | undefined {
    if (!node) return undefined;
    if (isAlias(node)) return convertAlias(node);
    const place = at(node.range[0], node.range[1]);
    const before = size++;
    let result: Node | undefined;
    if (isMap(node)) result = convertMap(node, place);
    else if (isSeq(node)) {
      result = {
        kind: 'list',
        items: node.items.flatMap((item) => convert(item, key) ?? []),
        at: place,
        flow: node.flow,
      };
    } else result = convertScalar(node, key, place);
    if (node.anchor) anchors.set(node.anchor, { node: result, size: size - before });
    return result && node.anchor ? { ...result, shared: true } : result;
  }

  function convertAlias(alias: Alias.Parsed): Node | undefined {
    const place = at(alias.range[0], alias.range[1]);
    const anchor = anchors.get(alias.source);
    if (!anchor) {
      problems.push({ message: `YAML reads \`${clip(textAt(place))}\` as an alias.`, help: QUOTE_IT, at: place });
      return undefined;
    }
    size += anchor.size;
    aliased += anchor.size;
    if (aliased <= MOST_ALIASED_VALUES) return anchor.node && { ...anchor.node, at: place, shared: true };
    if (problems.length === known) {
      problems.push({ message: 'Aliases repeat too many values.', help: 'Use fewer of them.', at: place });
    }
    return undefined;
  }

  function convertScalar(scalar: Scalar.Parsed, key: string, place: Place): Node | undefined {
    const plain = scalar.type === 'PLAIN';
    const hash =
      plain && FREE_TEXT.has(key) ? /^[ \t]*#[^\s#].*/.exec(text.slice(scalar.range[1], scalar.range[2])) : null;
    if (scalar.tag && !scalar.tag.startsWith('tag:yaml.org')) {
      const start = Math.max(0, text.lastIndexOf('!', scalar.range[0]));
      const tag = at(start, start + scalar.tag.length);
      problems.push({ message: `YAML reads \`${clip(scalar.tag)}\` as a tag, not as text.`, help: QUOTE_IT, at: tag });
    } else if (hash) {
      const message = `YAML drops \`${clip(hash[0])}\` from this value, as a comment.`;
      problems.push({ message, help: `${QUOTE_IT} If it is a comment, put a space after the #.`, at: place });
    }
    const isNull = plain && (scalar.source === '' || (/^(?:null|~)$/.test(scalar.source) && !FREE_TEXT.has(key)));
    return isNull ? undefined : textNode(plain ? scalar.source : String(scalar.value), place);
  }

  function convertMap(map: YAMLMap.Parsed, place: Place): MapNode {
    const entries = new Map<string, Entry>();
    const inherited: Entry[] = [];
    for (const pair of map.items) {
      const keyPlace = pair.key ? at(pair.key.range[0], pair.key.range[1]) : place;
      const name = String((pair.key as Scalar | null)?.value ?? textAt(keyPlace));
      const value = convert(pair.value, name.toLowerCase());
      if (name === '<<') {
        for (const merged of value?.kind === 'list' ? value.items : [value]) {
          if (merged?.kind === 'map') inherited.push(...merged.entries);
        }
      } else if (entries.has(name.toLowerCase())) {
        problems.push(repeatedKey({ value: name, at: keyPlace }));
      } else entries.set(name.toLowerCase(), { key: { value: name, at: keyPlace }, value });
    }
    for (const entry of inherited) {
      const name = entry.key.value.toLowerCase();
      if (!entries.has(name)) entries.set(name, { ...entry, inherited: true });
    }
    return { kind: 'map', entries: [...entries.values()], at: place, flow: map.flow };
  }

  const root = convert(document.contents, '');
  return problems.length > known ? undefined : (root ?? { kind: 'map', entries: [], at: at(0) });
}

function syntaxFault(code: string, message: string): string {
  if (code === 'MULTIPLE_DOCS') return 'it holds more than one document';
  if (code === 'TAG_RESOLVE_FAILED') return 'a key or value lacks its quotes';
  return clip(message, 120).replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
}

function syntaxHelp(code: string): string {
  if (code === 'BAD_DQ_ESCAPE') return 'Use forward slashes in paths, or double the backslash.';
  if (code === 'TAB_AS_INDENT') return 'Indent with spaces.';
  if (code === 'MULTIPLE_DOCS') return 'Remove the `---` line, or split the file.';
  return 'Check the indentation, and quote a value that holds `: ` or starts with one of * ! [ { ` @.';
}
