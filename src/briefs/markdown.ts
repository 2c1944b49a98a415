import { unique } from '../base/collections.ts';
import { type Glob, isFileGlob, type PathSet, spellGlob } from '../base/globs/glob.ts';
import { readMarkdown } from '../base/markdown/read.ts';
import { isWithin } from '../base/paths.ts';
import { code } from '../base/quote.ts';
import { count } from '../base/words.ts';
import type { Claim } from '../ownership/owner.ts';

type Optional = string | false | undefined | 0;

export const paragraphs = (...parts: Optional[]): string => parts.filter(Boolean).join('\n\n');

export const bullets = (items: Optional[]): string => items.flatMap((item) => (item ? `- ${item}` : [])).join('\n');

/** Nothing, if the section would be empty. */
export const section = (title: string, ...parts: Optional[]): string =>
  parts.some(Boolean) ? paragraphs(`## ${title}`, ...parts) : '';

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The user's prose, with a fence or comment that it leaves open closed, so that it cannot swallow the rules. */
export function prose(text: string): string {
  const unclosed = /```|~~~|<!--/.test(text) ? readMarkdown(text).unclosed : undefined;
  if (!unclosed) return text.trim();
  return `${text.trim()}\n${unclosed.kind === 'fence' ? /`{3,}|~{3,}/.exec(unclosed.text)?.[0] : '-->'}`;
}

/** A claim as a brief lists it. */
export interface ListedClaim extends PathSet, Pick<Claim, 'via' | 'shared'> {
  /** How many files it matches, where that is known. */
  size?: number;
}

export const listed = ({ glob, except, via, shared, files }: Claim): ListedClaim => ({
  glob,
  except,
  via,
  shared,
  size: files.length,
});

/** A pattern as a reader would write it. */
export const spelt = (glob: Glob): string => code(glob.rest === '**' && glob.base ? `${glob.base}/` : spellGlob(glob));

function describeClaim({ glob, size, via }: ListedClaim): string {
  if (via === 'deletes') return `${spelt(glob)} (remove or move it)`;
  if (via === 'listing') return `${spelt(glob)} (for the entries of the files that you add or remove)`;
  if (isFileGlob(glob)) return `${spelt(glob)}${size || via === 'reads' ? '' : ' (new)'}`;
  const facts = [glob.rest === '**' && 'everything below it', size !== undefined && `${count(size, 'file')} now`];
  return `${spelt(glob)}${facts.some(Boolean) ? ` (${facts.filter(Boolean).join('; ')})` : ''}`;
}

export function claimItems(claims: readonly ListedClaim[]): string[] {
  const exclusions = unique(
    claims.flatMap(({ glob, except }) =>
      except.filter(({ base }) => isWithin(glob.base, base) || isWithin(base, glob.base)).map(spelt),
    ),
  );
  return [...unique(claims.map(describeClaim)), ...exclusions.map((excluded) => `but not ${excluded}`)];
}
