import { AGENT_PRODUCTS, PRODUCT_PREFIXES } from '../../generated/plan-words.ts';

/** The words that plans use for an agent, by how surely they mean one: a worker, a line of work, or a piece of work. */
const KINDS = [
  `agent|sub-?agent|worker|terminal|session|instance|developer|dev|engineer|teammate|${AGENT_PRODUCTS}|window|pane|person`,
  'track|work ?stream|stream|lane|worktree|group|team|squad|thread|ws|branch',
  'task|work package|package|wp|slice|ticket|story|issue|pr|feature|module|unit|job|chunk',
];
export const KIND_WORDS = KINDS.join('|');

const CODE = String.raw`[A-Z]{0,2}\d+(?:\.\d+)?[A-Za-z]?|[A-Z]|alpha|beta|gamma|delta|epsilon|Alpha|Beta|Gamma|Delta|Epsilon|ALPHA|BETA|GAMMA|DELTA|One|Two|Three|Four`;
const KIND_FIRST = new RegExp(
  String.raw`^(?:(?:parallel|${PRODUCT_PREFIXES}|ai|work) )?(${KIND_WORDS})s?(?=[\s#:_\d-])[\s#_-]*(.*)$`,
  'i',
);
const CODED = new RegExp(String.raw`^(${CODE})(?:\s?[-–]\s?(\d+)(?!\w))?(?![\w'’])`);
const KIND_LAST = new RegExp(
  String.raw`^((?:[\w/&+.-]+ ){1,4}?)(${KINDS[0]}|track|lane|team|workstream|stream)(?: (${CODE}))?(?=$| ?[:(—–|-])`,
  'i',
);
/** Any other word with a number or letter, in any language: "Deliverable 2: …". */
const ANY_WORD_FIRST = /^([A-Za-z]{3,14}|[\xc0-\u1fff\u3040-\ud7af]{1,8}) ?(\d{1,2}|(?<![A-Za-z])[A-Z]) ?[:：—–-]/;
const NOT_AN_AGENT =
  /^(?:wave|phase|batch|round|stage|tier|sprint|step|day|week|hour|option|example|scenario|case|rule|risk|conflict|problem|pattern|appendix|level|layer|priority|checkpoint|milestone|test|gate|section|part|fase|etapa|paso|阶段|步骤|方案)$/i;
/** "Agent Assignments" and "Recommended Agent List" are about agents, and name none. */
const NOT_A_NAME =
  /^(?:each|every|all|per|any|the|your|main|multi|parallel|single|recommended|assign\w*|next|this|for|by|which|one)\b|\b(?:for|per|by|each|of|to|from|between)\b/i;

export interface Name {
  /** The word for it, in lower case; empty for a heading that has none. */
  kind: string;
  /** 0 for the surest kinds. */
  tier: number;
  /** Its number, letter or name; several for `Agent 1-3`. */
  codes: string[];
  /** It is numbered or lettered, so it is an agent even if it lists no files. */
  coded: boolean;
}

/** A heading or cell without its emphasis, emoji and numbering. */
export const plainTitle = (title: string): string =>
  title
    .replace(/[*`]|(?<!\w)_|_(?!\w)/g, '')
    .replace(/^[^\w\xc0-\u1fff\u3040-\ud7af]+|^\d\ufe0f\u20e3/, '')
    .replace(/^\d+(?:\.\d+)*[.)]\s+|^\d+\.\d+\s+/, '')
    .trim();

const TIERS = KINDS.map((words) => new RegExp(`^(?:${words})$`));

export function nameFor(word: string, codes: string[], coded: boolean): Name {
  const kind = word
    .toLowerCase()
    .replace(/^sub-?/, '')
    .replace(/^work ?stream$|^ws$/, 'stream');
  const tier = TIERS.findIndex((words) => words.test(kind));
  return { kind, tier: tier < 0 ? KINDS.length : tier, codes, coded };
}

/** `1, 2 and 4-6` as a list. */
export function numbersIn(text: string): string[] {
  return [
    ...text.matchAll(/(\d+)\s?(?:[-–]|to|through)\s?(\d+)\b|\b(?:[A-Z]{0,2}\d+(?:\.\d+)?[A-Za-z]?|[A-Z])\b/g),
  ].flatMap(([code, from, to]) => {
    const length = Number(to) - Number(from) + 1;
    return from
      ? Array.from({ length: length > 0 && length <= 64 ? length : 1 }, (_, n) => String(Number(from) + n))
      : code;
  });
}

/** The first few words of a title, as a name. */
export const shortName = (title: string): string =>
  (title.split(/ ?[:(—–|] ?| - /, 1)[0] ?? '').trim().split(/\s+/).slice(0, 4).join(' ');

/** The agent that a heading or cell names, if it does. */
export function parseName(title: string): Name | undefined {
  const text = plainTitle(title).slice(0, 120);
  const first = KIND_FIRST.exec(text);
  const [, word = '', rest = ''] = first ?? [];
  const code = CODED.exec(rest);
  if (code) return nameFor(word, code[2] ? numbersIn(code[0]) : [code[1] as string], true);
  if (rest.startsWith(':') && shortName(rest.slice(1)))
    return nameFor(
      word,
      [shortName(rest.slice(1))],
      nameFor(word, [], true).tier < 2 && !text.startsWith(`${word}s`) && word.toLowerCase() !== 'branch',
    );
  const last = KIND_LAST.exec(text);
  if (last && !NOT_A_NAME.test(last[1] ?? ''))
    return nameFor(last[2] as string, [last[3] ?? (last[1] as string).trim()], !!last[3]);
  const other = ANY_WORD_FIRST.exec(text);
  if (other && !NOT_AN_AGENT.test(other[1] as string))
    return { ...nameFor(other[1] as string, [other[2] as string], false), tier: 2 };
  // "Grok — Lane G"
  const later = /^[\w .]{1,20}? ?[—–(:-] ?(.+)$/.exec(text)?.[1];
  const inner =
    later && !/^(?:phase|wave|step|day|week|batch)\b/i.test(text)
      ? CODED.exec(KIND_FIRST.exec(later)?.[2] ?? '')
      : undefined;
  return inner ? nameFor(KIND_FIRST.exec(later as string)?.[1] ?? '', [inner[1] as string], false) : undefined;
}

const STAGE = /^(?:parallel |sequential )?(?:wave|phase|batch|round|stage|tier|sprint)[\s#-]*(\d+(?:\.\d+)?|[A-Z]\b)/i;

/** The number of the wave that a heading or label names. */
export function stageOf(title: string): number | undefined {
  const code = STAGE.exec(plainTitle(title))?.[1];
  return code === undefined ? undefined : /\d/.test(code) ? Number(code) : code.toUpperCase().charCodeAt(0) - 64;
}
