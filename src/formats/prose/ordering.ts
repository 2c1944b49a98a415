import { BULLET, type Line } from '../../base/markdown/line.ts';
import type { Agent } from '../manifest.ts';
import { KIND_WORDS, numbersIn, stageOf } from './names.ts';

/** An agent with what the plan calls it, and the text that may say whom it waits for. */
export interface Named {
  agent: Agent;
  kind: string;
  code: string;
  body: Line[];
  needs?: string;
}

const WAITS =
  /\b(?:depends? (?:up)?on|dependenc(?:y|ies)|blocked by|wait(?:s|ing)? (?:for|on|until)|(?:comes?|runs?|starts?|begins?|branche[sd][\w ]*) after|requires|prerequisites?)\b|(?:^[\s*|>-]*|\()(?:after|depends(?: (?:up)?on)?)\b/i;
const NO_WAIT =
  /^\W*(?:none|nothing|no\b|n\/a|independent)|\b(?:soft|optional|mock|stub|in parallel with)|^[^.]*\bcoordinat/i;
const EVERYONE = /^\W*(?:every(?:thing|one)|all (?:the )?(?:others?|previous|above))\b/i;
const REFERENCE = new RegExp(
  String.raw`\b(${KIND_WORDS})s?[\s#-]*((?:[A-Z]{0,2}\d+(?:\.\d+)?[A-Za-z]?|[A-Z])\b(?:(?:[\s,&/+–-]|and|through)+(?:\d+[A-Za-z]?|[A-Z])\b)*)`,
  'gi',
);

/** Orders agents by what the prose says: schedules by wave or phase, "depends on", "after" and "last". */
export function addOrder(named: Named[], lines: Line[]): void {
  const byCode = new Map(named.map((one) => [`${one.kind} ${one.code}`.toLowerCase(), one]));
  const byInitial = new Map(named.map((one) => [`${one.kind[0]} ${one.code}`, one]));
  const worded = named.filter(({ code }) => code.length > 2 && !/^\w?\d/.test(code)).slice(0, 64);
  const byName = new RegExp(
    `(?<![\\w/-])(?:${worded.map(({ code }) => RegExp.escape(code)).join('|') || '$^'})(?![\\w/-])`,
    'gi',
  );
  function referredTo(text: string): Named[] {
    const coded = [...text.matchAll(REFERENCE)].flatMap(([, word = '', list = '']) => {
      const kind = word
        .toLowerCase()
        .replace(/^sub-?/, '')
        .replace(/^work ?stream$|^ws$/, 'stream');
      return numbersIn(list).flatMap((code) => byCode.get(`${kind} ${code}`.toLowerCase()) ?? []);
    });
    // "D2" is Deliverable 2.
    const abbreviated = [...text.matchAll(/\b([A-Z])(\d+)\b/g)].flatMap(
      ([, initial = '', number]) => byInitial.get(`${initial.toLowerCase()} ${number}`) ?? [],
    );
    return [
      ...coded,
      ...abbreviated,
      ...(text.match(byName) ?? []).flatMap((name) =>
        worded.filter(({ code }) => code.toLowerCase() === name.toLowerCase()),
      ),
    ];
  }

  const earlierOf = new Map(named.map((one) => [one, new Set<Named>()]));
  function comesBefore(a: Named, b: Named): boolean {
    const seen = new Set([b]);
    for (const one of seen) for (const next of earlierOf.get(one) ?? []) seen.add(next);
    return seen.has(a);
  }
  /** Prose contradicts itself; a link that would make a cycle, or go against the waves, is dropped. */
  function link(earlier: Named, later: Named): void {
    const waves = [earlier, later].map(({ agent }) => agent.wave?.value);

    if (comesBefore(later, earlier) || comesBefore(earlier, later) || (waves[1] !== undefined && waves[0] !== waves[1]))
      return;
    earlierOf.get(later)?.add(earlier);
    later.agent.after.push({ value: earlier.agent.id.value, at: later.agent.id.at });
  }

  const ownLines = new Set(named.flatMap(({ body }) => body));
  const general = lines.filter((line) => !ownLines.has(line) && line.text.trim());
  if (named.some(({ agent }) => !agent.wave)) addSchedule(general, referredTo, link);

  for (const one of named) {
    const cell =
      one.needs && !NO_WAIT.test(one.needs)
        ? [
            ...referredTo(one.needs),
            ...numbersIn(one.needs).flatMap((code) => byCode.get(`${one.kind} ${code}`.toLowerCase()) ?? []),
          ]
        : [];
    for (const earlier of cell) link(earlier, one);
    let listing = false;
    for (const { text, kind } of one.body.filter((line) => line.text.trim())) {
      const waits = WAITS.exec(text);
      const said: string | undefined = waits
        ? text.slice(waits.index + waits[0].length).split(/\.\s|\bblocks\b/i, 1)[0]
        : listing && BULLET.test(text)
          ? text
          : undefined;
      listing = waits ? !said?.replace(/\W/g, '') : said !== undefined;
      if (
        said &&
        kind !== 'code' &&
        !NO_WAIT.test(said) &&
        !/\b(?:not?|never)\W*$/i.test(text.slice(0, waits?.index ?? 0))
      ) {
        // "Waiting for B to merge" leaves out the word for an agent.
        const bare = byCode.get(`${one.kind} ${/^\W*([A-Z])(?:['’]s| to |\W*$)/.exec(said)?.[1]}`.toLowerCase());
        const all = EVERYONE.test(said) ? named.slice(0, named.indexOf(one)) : [];
        for (const earlier of [...referredTo(said), ...(bare ? [bare] : []), ...all]) link(earlier, one);
      }
    }
  }
  let last = false;
  for (const { text } of general) {
    const waits = WAITS.exec(text) ?? /\bafter\b/.exec(text);
    const [before, after] = waits
      ? [text.slice(0, waits.index), text.slice(waits.index).split(/[.;]\s/, 1)[0] ?? '']
      : [text, ''];
    if (waits && !/\b(?:not?|never|merg\w+|rebas\w+)\b/i.test(before) && !NO_WAIT.test(after.slice(waits[0].length))) {
      for (const later of referredTo(before.split(/[.;]\s/).at(-1) ?? ''))
        for (const earlier of referredTo(after)) link(earlier, later);
    }
    last = /\b(?:runs?|go(?:es)?|starts?) last\b/i.test(text) || (last && BULLET.test(text));
    const closing = last ? referredTo(text).slice(0, 1) : [];
    for (const later of closing) for (const earlier of named) link(earlier, later);
  }
}

/** Reads a schedule apart from the agents' own sections: "Phase 2: Agents 2 & 3". */
function addSchedule(
  lines: Line[],
  referredTo: (text: string) => Named[],
  link: (earlier: Named, later: Named) => void,
): void {
  const stages = new Map<Named, number[]>();
  let [stage, level]: [number | undefined, number] = [undefined, 0];
  for (const line of lines) {
    const named = stageOf(line.level ? line.title : line.text.replace(BULLET, ''));
    if (named !== undefined) [stage, level] = [named, line.level || 7];
    else if ((line.level && line.level <= level) || (level === 7 && /^(?:\*\*|[A-Z])/.test(line.text)))
      stage = undefined;
    // Merging a branch, or waiting for it, is not running it.
    const running =
      stage === undefined || /\bmerg|\breview/i.test(line.text)
        ? []
        : referredTo(line.text.split(/\b(?:after|depends|once|needs|requires)\b/i, 1)[0] ?? '');
    for (const one of running) stages.set(one, [...(stages.get(one) ?? []), stage as number]);
  }
  const spans = [...stages].map(([one, all]) => ({ one, first: Math.min(...all), last: Math.max(...all) }));
  if (spans.every(({ first, last }) => first === last))
    for (const { one, first } of spans) one.agent.wave ??= { value: first, at: one.agent.id.at };
  else
    for (const later of spans)
      for (const earlier of spans.filter(({ last }) => last < later.first)) link(earlier.one, later.one);
}
