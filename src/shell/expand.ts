import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { expandBraces } from '../base/globs/glob.ts';
import { type Arg, type Shell, UNKNOWN, unknown } from './shell.ts';

/** Walks a substitution and returns what it prints. */
export type Substitute = (script: ParsedScript | undefined) => Arg[];

const MOST_ARGS = 1024;
const MOST_CHARACTERS = 1 << 20;

function variable(name: string, shell: Shell): Arg[] {
  const known = shell.variables.get(name);
  if (known) return known;
  if (name === 'HOME') return [{ text: shell.home }];
  if (name === 'PWD') return [{ text: shell.cwd ?? UNKNOWN }];
  return /^(?:TMPDIR|TMP|TEMP|RUNNER_TEMP)$/.test(name) ? [{ text: '/tmp' }] : unknown();
}

function parameter(part: ParameterExpansionPart, shell: Shell, substitute: Substitute): Arg[] {
  const values = part.prefix ? unknown() : variable(part.parameter, shell);
  const { operation } = part;
  if (!operation) return values;
  const words = Object.values(operation).filter((value): value is Word => value?.type === 'Word');
  const [first = '', second = ''] = words.map((word) => expandWord(word, shell, substitute)[0]?.text ?? '');
  if (operation.type === 'Default' && !operation.operator.includes('+')) return values;
  return values.map((value) => {
    const { text } = value;
    if (operation.type === 'Replace' && text.includes(first))
      return { ...value, text: text.replace(first, () => second) };
    if (operation.type !== 'Remove') return { text: UNKNOWN };
    if (operation.operator[0] === '#')
      return text.startsWith(first) ? { ...value, text: text.slice(first.length) } : { text: UNKNOWN };
    const suffix = first === '.*' ? (/\.[^./]*$/.exec(text)?.[0] ?? '') : first;
    return text.endsWith(suffix) ? { ...value, text: text.slice(0, text.length - suffix.length) } : { text: UNKNOWN };
  });
}

const splitWords = (args: Arg[]): Arg[] =>
  args.flatMap((arg) => arg.text.split(/\s+/).flatMap((text) => (text ? [{ ...arg, text, quoted: false }] : [])));

function expandPart(part: WordPart, shell: Shell, substitute: Substitute, quoted: boolean): Arg[] {
  const split = (args: Arg[]): Arg[] => (quoted ? args : splitWords(args));
  switch (part.type) {
    case 'Literal':
      return [{ text: part.value, quoted: quoted && /[*?]/.test(part.value) }];
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ text: part.value, quoted: true }];
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, shell, substitute, true);
    case 'Glob':
      // `[id]` is a route that the shell leaves alone; `[ab]` and `[0-9]` are classes.
      return [
        {
          text:
            part.kind !== 'bracket' || /^\[+(?:id|\.{0,3}[\w-]{4,}|[a-z]{3})\]+$/i.test(part.text) ? part.text : '?',
        },
      ];
    case 'ExtendedGlob':
      return [{ text: '*' }];
    case 'BraceExpansion':
      return (/^\{[^,]*\.\./.test(part.text) ? ['*'] : (expandBraces(part.text.replace(/["']/g, '')) ?? ['*'])).map(
        (text) => ({
          text: text.replace(/\$.*/s, UNKNOWN),
        }),
      );
    case 'SimpleExpansion':
      return split(variable(part.text.slice(1), shell));
    case 'ParameterExpansion':
      return split(parameter(part, shell, substitute));
    case 'CommandExpansion':
      return split(substitute(part.script));
    case 'ProcessSubstitution':
      substitute(part.script);
      return [{ text: '/dev/fd/63' }];
    case 'ArithmeticExpansion':
      for (const script of scriptsIn(part.expression)) substitute(script);
      return [{ text: '0' }];
  }
}

export function expandParts(parts: readonly WordPart[], shell: Shell, substitute: Substitute, quoted: boolean): Arg[] {
  let results: Arg[] = [{ text: '' }];
  for (const part of parts) {
    const values = expandPart(part, shell, substitute, quoted);
    if (!values.length && parts.length > 1) continue;
    if (values.length * results.length > MOST_ARGS && results.length > 1) return unknown();
    results = results.flatMap((left) => values.map((right) => ({ ...left, ...right, text: left.text + right.text })));
    if (results.some(({ text }) => text.length > MOST_CHARACTERS)) return unknown();
  }
  return results;
}

/** The arguments that a word becomes. With `quoted`, as on the right of an assignment, it is not split. */
export function expandWord(word: Word, shell: Shell, substitute: Substitute, quoted = false): Arg[] {
  const args = word.parts ? expandParts(word.parts, shell, substitute, quoted) : [{ text: word.value }];
  return /^~(?:\/|$)/.test(word.text) ? args.map((arg) => ({ ...arg, text: shell.home + arg.text.slice(1) })) : args;
}

/** The substitutions anywhere in a test or arithmetic expression. */
export function scriptsIn(node: unknown): ParsedScript[] {
  if (typeof node !== 'object' || !node) return [];
  const { script, parts, expression } = node as { script?: ParsedScript; parts?: unknown; expression?: unknown };
  if (script) return [script];
  // `parts` and `expression` are lazy, and so not among the node's own values.
  return (parts || expression ? [parts, expression] : Object.values(node)).flatMap(scriptsIn);
}
