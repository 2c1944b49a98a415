// A manifest as it comes out of a chat or a word processor. Each repair keeps every offset, so that findings point
// into the file as it was saved, and `--fix` can edit that.

import { uniqueBy } from '../../base/collections.ts';
import type { Source } from '../../base/source.ts';
import type { NativeSpelling } from './format.ts';

export interface Reading {
  source: Source;
  format: NativeSpelling;
}

/** The text with only one range left. */
const only = (text: string, start: number, end = text.length): string =>
  text.slice(0, start).replace(/[^\r\n]/g, ' ') + text.slice(start, end) + text.slice(end).replace(/[^\r\n]/g, ' ');

const retyped = (text: string): string =>
  text.replace(/[\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff]/g, ' ').replace(/^( *)[•–—](?= )/gm, '$1-');

/** The marks of a reply's quotation become indentation, and half of a fence goes. */
function unmarked(text: string): string {
  const quoted = text.split('\n').every((line) => !line.trim() || line.startsWith('>'));
  const bare = quoted ? text.replace(/^>/gm, ' ') : text;
  return bare.match(/^```/gm)?.length === 1
    ? bare.replace(/^\s*```\w*|```(?=\s*$)/, (fence) => fence.replace(/\S/g, ' '))
    : bare;
}

/** Typographic quotes where a value begins or ends. Those inside one are its own. */
const requoted = (text: string): string =>
  text
    .replace(/(?<=(?:^|[:,[{-]) {0,80})[“„](.{0,4096}?)[”“](?= *(?:$|[:,\]}\r]))/gm, '"$1"')
    .replace(/(?<=(?:^|[:,[{-]) {0,80})‘(.{0,4096}?)’(?= *(?:$|[:,\]}\r]))/gm, "'$1'");

const spellingIn = (text: string): NativeSpelling | undefined => {
  // In YAML, such a heading is a comment.
  if (/^#+\s*agent\s*:/im.test(text) && !/^\s*(?:- +id|agents)\s*:/im.test(text)) return 'markdown';
  return /^\s*\{[\s\S]*["“]agents["”]/.test(text) ? 'json' : /^\s*agents\s*:/im.test(text) ? 'yaml' : undefined;
};

/** The one fenced block that holds a manifest. */
async function unfenced({ file, text }: Source): Promise<Reading | undefined> {
  if (!/```|~~~/.test(text)) return undefined;
  const { lines } = (await import('../../base/markdown/read.ts')).readMarkdown(text);
  const fences = lines.filter(({ kind }) => kind === 'fence');
  const blocks = fences.flatMap((opening, n) => {
    const [start, closing] = [text.indexOf('\n', opening.start) + 1, fences[n + 1]];
    const format = opening.opening === opening && start ? spellingIn(text.slice(start, closing?.start)) : undefined;
    return format ? { format, start, end: closing?.start } : [];
  });
  const [first, second] = blocks;
  if (!first || (second && first.format !== 'markdown')) return undefined;
  // Fences inside a Markdown manifest turn the outer one inside out, so that ends at the last.
  const last = fences.at(-1);
  const end = first.format === 'markdown' && last && last.start > first.start ? last.start : first.end;
  // Whatever is left out must not hold agents of its own.
  const outside = text.slice(0, first.start) + text.slice(end ?? text.length);
  return spellingIn(outside)
    ? undefined
    : { format: first.format, source: { file, text: only(text, first.start, end) } };
}

/** YAML or JSON without a title above it, or a sentence after it. */
function untitled({ source: { file, text }, format }: Reading): Reading | undefined {
  if (format === 'markdown') return undefined;
  const start = text.search(
    format === 'json' ? /^ *\{/m : /^(?:agents|name|context|isolation|concurrency|gates|dispatcher|base|setup):/im,
  );
  const end =
    format === 'json'
      ? text.lastIndexOf('}') + 1
      : text.length - (/(?:\n[A-Z][^\n:]{0,400}\s*){1,8}$/.exec(text.slice(-4096))?.[0].length ?? 0);
  const dropped = text.slice(0, start) + text.slice(end);
  return start < 0 || /^\s*(?:- )?"?(?:id|owns|[a-z_]+)"?:/m.test(dropped)
    ? undefined
    : { format, source: { file, text: only(text, start, end) } };
}

/** What a manifest that could not be read may have been meant as, the least changed first. */
export async function repairsOf(reading: Reading): Promise<Reading[]> {
  const withText = ({ source, format }: Reading, change: (text: string) => string): Reading => ({
    format,
    source: { ...source, text: change(source.text) },
  });
  const plain = withText(reading, retyped);
  // One spelling may have been saved under the name of another.
  const renamed = { ...plain, format: spellingIn(plain.source.text) ?? plain.format };
  const inner = (await unfenced(plain.source)) ?? untitled(renamed);
  const all = [plain, withText(plain, unmarked), ...(inner ? [inner] : [renamed])];
  const repairs = [reading, ...all, ...all.map((one) => withText(one, requoted))];
  return uniqueBy(repairs, ({ format, source }) => format + source.text).slice(1);
}
