import type { Line } from '../../base/markdown/line.ts';
import type { Source, Text } from '../../base/source.ts';
import { claimsIn } from '../prose/claim-lists.ts';
import { modeOf } from '../prose/labels.ts';
import { listedPaths } from '../prose/listed-paths.ts';
import { KIND_WORDS, type Name, nameFor, parseName, plainTitle, shortName, stageOf } from '../prose/names.ts';
import { pathText, sectionAt } from '../prose/sections.ts';

/** A heading or table row that may stand for an agent. */
export interface Mention extends Omit<Name, 'codes'> {
  code: string;
  line: Line;
  title: string;
  body: Line[];
  owns: Text[];
  /** Its files come from a list that says they are its own. */
  labelled: boolean;
  wave?: number;
  /** The heading above it that names another kind of agent, such as its group. */
  parent?: string;
  /** A cell that says what it depends on. */
  needs?: string;
}

/** A fenced prompt with fences of its own turns the rest inside out, and hides the next agent's heading as code. */
function withHiddenHeadings(lines: Line[]): Line[] {
  const keyOf = (level: number, title: string): string | undefined => {
    const name = parseName(title);
    return name?.coded ? `${level} ${name.kind} ${name.codes[0]}` : undefined;
  };
  const visible = new Set(lines.flatMap(({ level, title }) => (level && keyOf(level, title)) || []));
  const series = new Set([...visible].map((key) => key.replace(/\S+$/, '')));
  return lines.map((line) => {
    const [, marks = '', title = ''] = (line.kind === 'code' && /^(#{2,4}) +(.+)/.exec(line.text)) || [];
    const key = marks && keyOf(marks.length, title);
    return key && !visible.has(key) && series.has(key.replace(/\S+$/, ''))
      ? { ...line, kind: 'heading', level: marks.length, title }
      : line;
  });
}

/** A bold line or item that names an agent counts as a heading below all others. */
export function withBoldHeadings(lines: Line[]): Line[] {
  return withHiddenHeadings(lines).map((line) => {
    const title =
      line.kind === 'text' ? /^(?:(?:[-*+]|\d+\.) )?\W{0,4}\*\*([^*]{3,100})\*\*/.exec(line.text)?.[1] : undefined;
    const name = title ? parseName(title) : undefined;
    return name?.coded && name.tier < 2 && name.codes.length === 1 && !/^\W*\w+s\b/.test(title ?? '')
      ? { ...line, level: 7, title: title as string }
      : line;
  });
}

export function headingMentions(source: Source, lines: Line[]): Mention[] {
  const above: Line[] = [];
  return lines.flatMap((line, index) => {
    if (!line.level) return [];
    while ((above.at(-1)?.level ?? 0) >= line.level) above.pop();
    const parents = [...above];
    above.push(line);
    const named = parseName(line.title);
    const name = named ?? nameFor(`h${line.level}`, [shortName(plainTitle(line.title))], false);
    if (
      !named &&
      (line.level === 1 ||
        modeOf(line.title) !== 'other' ||
        stageOf(line.title) !== undefined ||
        /^\W*(?:shared|common|overview|summary)/i.test(plainTitle(line.title)))
    )
      return [];

    const body = sectionAt(
      lines,
      index,
      (next) => !!named?.coded && parseName(next.title)?.kind === name.kind && !!parseName(next.title)?.coded,
    );
    const rest =
      line.level === 7
        ? [
            {
              ...line,
              level: 0,
              text: line.text.replace(/^.*?\*\*.*?\*\*[:\s—–-]*/, (lead) => `-${' '.repeat(lead.length - 1)}`),
            },
          ]
        : [];
    const { owns, labelled } = claimsIn(source, [...rest, ...body], name.codes);
    const declared = [line.title, ...body.slice(0, 12).map(({ text }) => text)].join('\n');
    const ownWave = /(?:^[\s*|-]*wave[\s*:|]+|\(wave )(\d+)/im.exec(declared)?.[1];
    const wave = ownWave
      ? Number(ownWave)
      : parents.map(({ title }) => stageOf(title)).findLast((stage) => stage !== undefined);
    const parent = parents.map(({ title }) => parseName(title)).findLast((other) => other?.coded);
    const ownerOf = (claim: { line: string }): string => /\(\w+ (\d+)\b/.exec(claim.line)?.[1] ?? '';
    return name.codes.map((code, n) => ({
      ...name,
      code,
      line,
      title: plainTitle(line.title),
      body,
      // Under `Agent 4-5`, a line goes to the agent in its parentheses, or else to the first.
      owns:
        name.codes.length > 1
          ? owns.filter((claim) => (name.codes.includes(ownerOf(claim)) ? ownerOf(claim) === code : n === 0))
          : owns,
      labelled,
      wave,
      parent: parent && `${parent.kind} ${parent.codes[0]}`,
    }));
  });
}

const AGENT_COLUMN = new RegExp(
  `^(?:(${KIND_WORDS})s?|owner|owned by|assignee|assigned to|who|role)\\b(?: ?(?:#|id|name|owner|/.*))?$`,
  'i',
);
const NOBODY = /^(?:frozen|shared|both|all|none|any\w*|every\w+|nobody|neither|n\/a|tbd|total|-*)$/i;
/** In a table that gives each file its owner, a cell may name several. */
const SEVERAL = /[,+&]| and /i;

/** The rows of tables that have a column of agents, whether it gives each agent its files or each file its owner. */
export function tableMentions(source: Source, lines: Line[]): Mention[] {
  let stage: number | undefined;
  let barred = false;
  return lines.flatMap((line, index) => {
    if (line.level) [stage, barred] = [stageOf(line.title), modeOf(line.title) === 'barred'];
    if (barred || line.header !== line) return [];
    const headers = (line.cells ?? []).map(({ text }) => plainTitle(text));
    const columns = (test: (header: string) => boolean): number[] =>
      [...headers.keys()].filter((n) => test(headers[n] as string));
    // Whatever the rows are called, they are agents if a later column says what each owns.
    const ownsByRow =
      headers.findIndex(
        (header) =>
          /^(?:own(?:s|ed)\b|files owned|writes\b|write scope|exclusive)/i.test(header) && !AGENT_COLUMN.test(header),
      ) > 0;
    const [who = ownsByRow ? 0 : undefined] = columns((header) => AGENT_COLUMN.test(header));
    const files = columns(
      (header) =>
        modeOf(header) === 'owned' ||
        /^paths?$/i.test(header) ||
        (modeOf(header) === 'other' && /^shared files/i.test(header)),
    ).filter((n) => n !== who && !AGENT_COLUMN.test(headers[n] ?? ''));
    const [when] = columns((header) => /^(?:wave|batch|phase|round)s?$/i.test(header));
    const [needs] = columns((header) => /^(?:depend|after|blocked by|waits|requires|prereq)/i.test(header));
    const [numbering] = columns((header) => /^id$/i.test(header));
    if (who === undefined) return [];

    const rows: Mention[] = [];
    for (let row = lines[index + 2]; row?.header === line; row = lines[index + 2 + rows.length]) {
      const { cells = [] } = row;
      const at = row;
      const label = plainTitle(cells[who]?.text ?? '');
      const given = plainTitle(cells[numbering ?? -1]?.text ?? '');
      const title =
        given &&
        who < (files[0] ?? 0) &&
        !parseName(label)?.coded &&
        /^(?:stream|track|lane|group)$/.test(parseName(given)?.kind ?? '')
          ? `${given}: ${label}`
          : label;
      const code = /^([A-Z]{0,2}\d+[a-z]?|[A-Z])(?:$|[\s:.)])/.exec(title)?.[1];
      const name =
        parseName(title) ??
        nameFor(AGENT_COLUMN.exec(headers[who] ?? '')?.[1] ?? 'agent', [code ?? shortName(title)], !!code);
      const pathsUnder = (column: number): Text[] =>
        listedPaths(cells[column]?.text ?? '').map((path) =>
          pathText(source, { start: at.start + (cells[column]?.start ?? 0) }, path),
        );
      const holes = columns((header) => modeOf(header) === 'barred').flatMap(pathsUnder);
      const owned = files.flatMap(pathsUnder);
      const inside = holes.filter((hole) =>
        owned.some(({ value }) => hole.value.startsWith(value.replace(/\*.*/, '')) && hole.value !== value),
      );
      const wave = /\d+/.exec(cells[when ?? -1]?.text ?? '')?.[0];
      rows.push({
        ...name,
        code:
          NOBODY.test(shortName(title)) || (who > (files[0] ?? -1) && SEVERAL.test(shortName(title)))
            ? ''
            : (name.codes[0] ?? ''),
        coded: files.length > 0 && (who < (files[0] ?? 0) || name.coded),
        line: row,
        title:
          cells
            .map(({ text }) => text.trim())
            .filter((text, n) => text && n !== who && !files.includes(n))
            .join('. ') || title,
        body: [],
        owns: [...owned, ...inside.map((hole) => ({ ...hole, value: `!${hole.value}` }))],
        labelled: owned.length > 0,
        wave: stage ?? (wave === undefined ? undefined : Number(wave)),
        needs: cells[needs ?? -1]?.text,
      });
    }
    return rows.filter(({ code }) => code);
  });
}
