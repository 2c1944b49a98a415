import { type Entry, entryOf, itemsOf, type MapNode, textsOf } from '../../base/data/node.ts';
import { code } from '../../base/quote.ts';

/** Replaces a range of the text; most only insert. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
const startOfLine = (text: string, at: number): number => text.lastIndexOf('\n', at - 1) + 1;
const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

function endOfLine(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end - Number(text[end - 1] === '\r');
}

function markdownEdits(agent: MapNode, key: string, values: string[]): Edit[] {
  const { text } = agent.at.source;
  const spelt = values
    .map((value) => (key === 'after' && /^[a-z\d][a-z\d-]*$/i.test(value) && value !== 'none' ? value : code(value)))
    .join(', ');
  const last = itemsOf(entryOf(agent, key)?.value).at(-1);
  const lineEnd = last && endOfLine(text, last.at.end);
  // A bare name after a code span, or the other way round, still reads as one more value.
  if (last && lineEnd === last.at.end && !/[`~]{3}$/.test(text.slice(lineEnd - 3, lineEnd)))
    return [insert(lineEnd, `, ${spelt}`)];

  const written = agent.entries.filter((entry) => !entry.inherited && entry.key.at !== entry.value?.at);
  const anchor = written.reduce<Entry | undefined>(
    (latest, entry) => (latest && latest.key.at.start > entry.key.at.start ? latest : entry),
    undefined,
  );
  const newline = newlineOf(text);
  if (!anchor) {
    // Past the underline, if the heading has one.
    const heading = endOfLine(text, agent.at.end);
    const end =
      text[agent.at.start] === '#' || !/^\s*[-=]{3}/.test(text.slice(heading, heading + 8))
        ? heading
        : endOfLine(text, heading + newline.length);
    return [insert(end, `${newline}- ${key}: ${spelt}${/^\r?\n\s*\n/.test(text.slice(end, end + 8)) ? '' : newline}`)];
  }
  const bullet = text.slice(startOfLine(text, anchor.key.at.start), anchor.key.at.start);
  return [insert(endOfLine(text, (anchor.value ?? anchor.key).at.end), `${newline}${bullet}${key}: ${spelt}`)];
}

/** With `exactly`, the key is given just these values, whatever it had through an alias or a merge. */
function dataEdits(agent: MapNode, key: string, values: string[], json: boolean, exactly: boolean): Edit[] {
  const { text } = agent.at.source;
  const newline = newlineOf(text);
  const quote = (value: string): string =>
    !json && /^(?!(?:true|false|null|yes|no|on|off)$)[a-z_][\w./-]*$/i.test(value) ? value : JSON.stringify(value);
  const entry = entryOf(agent, key);
  const { value } = entry ?? {};
  const all = [...(exactly ? [] : textsOf(value).map((item) => item.value)), ...values];
  const list = `[${all.map(quote).join(', ')}]`;
  const added = values.map(quote).join(', ');

  if (!entry || entry.inherited) {
    const id = entryOf(agent, 'id') as Entry;
    const lead = text.slice(startOfLine(text, id.key.at.start), id.key.at.start);
    const pair = `${json ? JSON.stringify(key) : key}: ${list}`;
    const end = id.value?.at.end ?? id.key.at.end;
    if (agent.flow) return [insert(end, lead.trim() ? `, ${pair}` : `,${newline}${lead}${pair}`)];
    return [insert(endOfLine(text, end - 1), `${newline}${' '.repeat(lead.length)}${pair}`)];
  }
  if (!value) {
    const colon = text.indexOf(':', entry.key.at.end) + 1;
    const nothing = /^[ \t]*(?:null|~)/.exec(text.slice(colon, colon + 16))?.[0] ?? '';
    return [{ start: colon, end: colon + nothing.length, text: ` ${list}` }];
  }
  const { start, end } = value.at;
  const plainInBrackets =
    value.kind === 'text' && (/^["']/.test(text.charAt(start)) || /^[\w./ ,-]+$/.test(text.slice(start, end)));
  if (text[start] === '*' || (value.kind === 'text' && !plainInBrackets)) {
    return [{ start, end: text.slice(0, end).trimEnd().length, text: list }];
  }
  if (value.kind === 'text') return [insert(start, '['), insert(end, `, ${added}]`)];
  const last = itemsOf(value).at(-1);
  if (value.flow) return [last ? insert(last.at.end, `, ${added}`) : insert(start + 1, added)];
  const indent = ' '.repeat(start - startOfLine(text, start));
  return [
    insert(
      endOfLine(text, (last?.at.end ?? end) - 1),
      values.map((item) => `${newline}${indent}- ${quote(item)}`).join(''),
    ),
  ];
}

/** The edits that add values to one of an agent's list keys. */
export function editsFor(agent: MapNode, format: string, key: string, values: string[], exactly = false): Edit[] {
  // An agent in a Markdown file's front matter is YAML; one under a heading has no `id` key of its own.
  const id = entryOf(agent, 'id');
  return id?.key.at === id?.value?.at
    ? markdownEdits(agent, key, values)
    : dataEdits(agent, key, values, format === 'json', exactly);
}

/** `shift` is the length of a byte order mark, which the edits' offsets do not count. */
export function applyEdits(text: string, edits: Edit[], shift: number): string {
  let result = '';
  let from = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(from, edit.start + shift) + edit.text;
    from = edit.end + shift;
  }
  return result + text.slice(from);
}
