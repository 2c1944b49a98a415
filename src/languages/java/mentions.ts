// The places where a file's code names a class: found and resolved as text, then confirmed by the parser.

import { codeOf, DOTTED_NAME, matchAt, NAME, partsOf, type Word, wordsIn } from './code.ts';
import { excerptAround } from './excerpt.ts';
import { identifiersIn, mayNameType } from './identifiers.ts';
import type { Outline } from './outline.ts';
import type { Project } from './project.ts';
import type { Meaning } from './resolver.ts';

export interface JavaFile {
  code: string;
  outline: Outline;
}

/** A dotted name. `name` is its first part. */
export interface Mention extends Word, Meaning {
  end: number;
}

/** An annotation may stand inside a type's name, as in `java.util.@Nullable List`. */
const QUALIFIER_BEFORE = new RegExp(String.raw`(?<=((?:${NAME}\s*\.\s*(?:@${NAME}\s+)*)*))`, 'y');
const ANNOTATIONS = new RegExp(`@${NAME}`, 'g');
const NAME_AFTER = new RegExp(String.raw`${DOTTED_NAME}(?:\s*::\s*${NAME})?`, 'y');
const SELECTOR_BEFORE = /(?<=(?:\.(?:\s*new\s)?|::)\s*)/y;

export function readFile(project: Project, file: string, text = project.sources.read(file)): JavaFile {
  const code = codeOf(text);
  return { code, outline: project.outlineFrom(file, code) };
}

/** The imports that hold a wanted name. */
export const importsIn = (project: Project, { outline }: JavaFile, isWanted: (name: string) => boolean): Mention[] =>
  outline.imports
    .filter(({ parts }) => parts.some(isWanted))
    .map((line) => ({ ...line, name: 'import', ...project.resolveImport(outline, line) }));

/** The dotted names that hold one of the words. Some may turn out to be variables, methods or labels. */
export function* mentionsIn(project: Project, { code, outline }: JavaFile, words: Iterable<Word>): Generator<Mention> {
  let end = 0;
  for (const word of words) {
    if (word.start < end || (word.start >= outline.header.start && word.start < outline.header.end)) continue;
    const qualifier = matchAt(QUALIFIER_BEFORE, code, word.start)?.[1] ?? '';
    const rest = matchAt(NAME_AFTER, code, word.start)?.[0] ?? word.name;
    const start = word.start - qualifier.length;
    end = word.start + rest.length;
    if (matchAt(SELECTOR_BEFORE, code, start)) continue;
    const parts = partsOf(qualifier.replace(ANNOTATIONS, '') + rest.replace('::', '.'));
    yield { name: parts[0] as string, start, end, ...project.resolve(outline, parts, start) };
  }
}

/** Those of the mentions that name a type. */
export function confirmed(project: Project, { code, outline }: JavaFile, mentions: Mention[]): Mention[] {
  if (!mentions.length) return [];
  const starts = mentions.map(({ start }) => start).sort((a, b) => a - b);
  const { text, offsetInFile } = excerptAround(code, outline, starts);
  const names = new Set(mentions.map(({ name }) => name));
  const words = [...wordsIn(text, (name) => names.has(name))];
  const importedMembers = new Set(
    outline.imports
      .filter(({ kind, parts }) => kind === 'static' && names.has(parts.at(-1) as string))
      .map((line) => project.resolveImport(outline, line).member),
  );
  const refuted = project.sources.parse(text, (root) =>
    identifiersIn(root, words)
      .filter((one) => !mayNameType(one) || (one.field === 'object' && importedMembers.has(one.name)))
      .map(({ start }) => offsetInFile(start)),
  );
  const others = new Set(refuted);
  return mentions.filter(({ start }) => !others.has(start));
}
