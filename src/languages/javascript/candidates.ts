// Cheap supersets that decide which files are worth parsing. They may see too much, in comments and strings,
// and never too little; the parser has the last word.

const GAP = String.raw`\s*(?:(?:/\*[^]{0,400}?\*/|//[^\n]*\n)\s*){0,8}`;
const QUOTED = String.raw`(['"\x60])([^'"\x60\n]{1,400})\1`;
const SPECIFIER = new RegExp(
  String.raw`(?:from|import|require|[mM]ock|Actual|[mM]odule)(?:<[^\n]{1,200}?>)?${GAP}(?:\(${GAP})?${QUOTED}`,
  'g',
);
const EXPORT = /export\s*(?:type\s*)?(?:\*|\{([^}]*)\}(\s*from)?|(?:default\s|=)\s*([\w$]+)\s*(?:;|$))/gm;

const ASSIGNED_EXPORT = new RegExp(
  String.raw`\bexports\s*(?:\.\s*[\w$]+\s*|\[[^\]]{1,200}\]\s*)?=(?:${GAP}\(){0,4}${GAP}`,
  'g',
);

/** Text that looks like an import. */
export interface PossibleImport {
  specifier: string;
  start: number;
  end: number;
}

export function possibleImports(text: string): PossibleImport[] {
  const found: PossibleImport[] = [];
  SPECIFIER.lastIndex = 0;
  for (let match = SPECIFIER.exec(text); match; match = SPECIFIER.exec(text)) {
    found.push({ specifier: match[2] as string, start: match.index, end: SPECIFIER.lastIndex });
    // A quote in a comment can pair up with the one that opens a real specifier.
    SPECIFIER.lastIndex = match.index + 4;
  }
  return found;
}

/** The statement that ends in a candidate, up to its `from`, if it is an ordinary one. */
function clauseOf(text: string, { start }: PossibleImport): string | undefined {
  if (!text.startsWith('from', start)) return undefined;
  const close = text.lastIndexOf('}', start);
  const open = /^\}\s*$/.test(text.slice(close, start)) ? text.lastIndexOf('{', close) : start;
  const clause = text.slice(text.lastIndexOf('\n', open) + 1, start);
  return /^\s*(?:import|export)\b/.test(clause) ? clause : undefined;
}

const wordsIn = (text: string): string[] => text.match(/[\w$\x80-\uffff]+/g) ?? [];

/** A possible import as it is noted: its specifier, and every name that it may take, unless only a parse can tell. */
export type Mention = [specifier: string, names?: string];

export function mentionOf(text: string, candidate: PossibleImport): Mention {
  const clause = clauseOf(text, candidate);
  return clause === undefined || /[*'"]/.test(clause)
    ? [candidate.specifier]
    : [candidate.specifier, clause.slice(clause.indexOf('port') + 4).trim()];
}

export const namesIn = (names: string): string[] => ['default', ...wordsIn(names)];

/** Returns a test of whether a CommonJS module may assign what a candidate loads to its `exports`. */
function assignedToExports(text: string): (candidate: PossibleImport) => boolean {
  const values = [...text.matchAll(ASSIGNED_EXPORT)].map(({ 0: lead, index }) => index + lead.length);
  // An object literal may run to the end of the file; any other value that passes something on starts with its name.
  const object = values.find((at) => text[at] === '{') ?? text.length;
  const names = new Set([...values.map((at) => wordsIn(text.slice(at, at + 200))[0]), ...wordsIn(text.slice(object))]);
  names.delete('const');
  return ({ start }) => {
    const before = text.slice(Math.max(0, start - 2000), start);
    const statement = before.slice(before.lastIndexOf(';\n') + 1);
    return (
      start > object ||
      statement.length === 2000 ||
      wordsIn(statement).some((word) => word === 'exports' || names.has(word))
    );
  };
}

/** The specifiers whose exports a module may pass on as its own. */
export function possibleReexports(text: string): string[] {
  const exports = [...text.matchAll(EXPORT)];
  const commonJs = text.includes('require') && /\bexports\s*[.=,[]/.test(text);
  if (!exports.length && !commonJs) return [];
  const exported = new Set(exports.flatMap(([, names, from, name]) => (from ? [] : wordsIn(names ?? name ?? ''))));
  const assigned = commonJs && !exports.length ? assignedToExports(text) : undefined;
  return possibleImports(text)
    .filter((candidate) => {
      if (assigned) return assigned(candidate);
      const clause = commonJs ? undefined : clauseOf(text, candidate);
      return clause === undefined || clause.includes('export') || wordsIn(clause).some((word) => exported.has(word));
    })
    .map(({ specifier }) => specifier);
}

/** Whether a module plainly exports a value of this name, as in `export const name`. */
export function plainlyExports(text: string, name: string): boolean {
  if (name === 'default')
    return text.includes('\nexport default ') && !/\nexport default (?:interface |[\w$]+\s*(?:;|\n|$))/.test(text);
  return ['const', 'function', 'async function', 'class', 'let', 'enum', 'abstract class'].some((keyword) => {
    const declaration = `\nexport ${keyword} ${name}`;
    const at = text.indexOf(declaration);
    return at >= 0 && /[\s(<:=]/.test(text.charAt(at + declaration.length));
  });
}
