import { go } from './go/language.ts';
import { java } from './java/language.ts';
import { javascript } from './javascript/language.ts';
import type { Language } from './language.ts';
import { python } from './python/language.ts';
import { rust } from './rust/language.ts';
import { UNPARSED_LANGUAGES } from './unparsed.ts';
export const LANGUAGES: readonly Language[] = [javascript, python, go, rust, java, ...UNPARSED_LANGUAGES];

const byExtension = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((end) => [end, language] as const)),
);

export const languageOf = (path: string): Language | undefined =>
  byExtension.get(path.slice(path.lastIndexOf('.') + 1));

/** The language whose files can import a file. */
export const importerOf = (path: string): Language | undefined =>
  languageOf(path) ?? LANGUAGES.find(({ importsAsset }) => importsAsset?.(path));

/** Whether a file mostly passes on what others export. */
export function isBarrel(path: string, text: string): boolean {
  const { forwarding, declaring } = languageOf(path)?.barrelLines ?? {};
  const lines = (pattern: RegExp | undefined): number => (pattern && text.match(pattern)?.length) || 0;
  return lines(forwarding) > 0 && lines(forwarding) >= lines(declaring);
}
