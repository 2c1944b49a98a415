import { memoize } from '../../base/collections.ts';
import { CLASS_SIGNALS, CLASS_WORDS } from '../../generated/classes.ts';
import type { Op } from '../ops.ts';

export interface Wording {
  op: Op;
  /** The words that decided it; empty if none did. */
  evidence: string;
  /** It asks for a file to be written anew, even one that exists. */
  whole: boolean;
}

const MOST_CHARACTERS = 1200;

const compile = memoize(
  (pattern: string) =>
    new RegExp(
      pattern.replace(/\{([a-z]+)\}/g, (_, name: string) => `(?:${CLASS_WORDS[name]?.trim().split(/\s+/).join('|')})`),
    ),
);

function token(word: string, quoted: boolean): string | undefined {
  if (quoted && /^(?:npm|pnpm|yarn|bun|npx|cargo|go|make) /.test(word)) return `COMMAND ${word}`;
  if (/\s/.test(word)) return 'CODE';
  if (/\*.*\.\w+$|\/\*/.test(word)) return 'GLOB';
  const file =
    /^(.*[\w\])-]\.(?!log\b|com\b)(?:[a-z]{1,4}\d?|swift|svelte|astro|razor|csproj|prisma))(:[a-z_]\w*)?(?::[\d-]+)?$/i.exec(
      word,
    );
  if (file && !/^(?:e\.g|i\.e|(?:node|next|vue|nuxt|three)\.js)$/i.test(word)) return file[2] ? 'FILE:x' : 'FILE';
  if (/^[\w.~@-]+\/(?:\S*\/)?$/.test(word)) return 'DIR';
  if (quoted) return 'CODE';
  return /^[A-Za-z][a-z]*(?:[A-Z]+[a-z]+){1,}\w*$/.test(word) && /[a-z][A-Z]|^[A-Z]{2,}[a-z]+[A-Z]/.test(word)
    ? 'NAME'
    : undefined;
}

/** Lower case, with paths and code as tokens, and without the labels and marks that plans put first. */
function normalise(text: string): string {
  const heading = /^#+ *(?:your )?(?:task|goal|objective|mission)s?:?\n+/im.exec(text);
  return text
    .slice(heading ? heading.index + heading[0].length : 0)
    .slice(0, MOST_CHARACTERS)
    .replace(/^#.*\n+(?=.)|^\W*(?:owns|files|you own)\b[^\n]*:.*\n+/gim, '')
    .replace(/^(`{3,})[\s\S]*?(?:^\1|$(?![\s\S]))/gm, '')
    .replace(/`([^`]+)`|[^\s`]+/g, (word, span: string | undefined) => {
      const [, before = '', core = '', after = ''] =
        /^([("']*)(.*?)([)"',;:.!?]*)$/s.exec(span ?? word.replace(/^\*\*|\*\*(?=\W*$)/g, '')) ?? [];
      return span ? (token(span, true) ?? '') : before + (token(core, false) ?? core.toLowerCase()) + after;
    })
    .replaceAll('’', "'")
    .replace(/^[^a-zA-Z\d\xc0-\u1fff\u3040-\ud7af]+/, '')
    .replace(/^(?:(?:wave|phase|step|task|part) [\w.]+|red|green|tdd|optional|backend|frontend) ?[:—–-] ?/, '')
    .replace(
      /^(?:(?:please|manually|visually|carefully|first|then|also|now|quickly|independently),? |(?:you (?:will|should|must)|your (?:job|task) is to) )+/,
      '',
    );
}

/** The class that a task's words suggest. */
export function classifyWording(text: string): Wording {
  const normal = normalise(text);
  for (const { op, when, unless, whole = false } of CLASS_SIGNALS) {
    const found = compile(when).exec(normal);
    if (found && !(unless && compile(unless).test(normal))) {
      return {
        op: op as Op,
        whole,
        evidence: found[0].replace(/\b(?:FILE|GLOB|DIR|CODE|NAME|COMMAND)\b\S*/g, '…').trim(),
      };
    }
  }
  return { op: 'targeted', evidence: '', whole: false };
}
