// Cheap supersets that decide which files are worth parsing. They may see too much, in comments and strings,
// and never too little; the parser has the last word.

const GAP = String.raw`\s*(?:(?:/\*[^*]*\*+(?:[^/*][^*]*\*+)*/|//[^\n]*\n)\s*)*`;
const QUOTED = String.raw`(?:'([^'\n]+)'|"([^"\n]+)"|\x60([^\x60\n]+)\x60)`;
const SPECIFIER = new RegExp(
  String.raw`(?:from|import|require|[mM]ock|Actual|[mM]odule)(?:<[^\n(]{1,200}(?:\([^\n()]*\)[^\n(]{0,80})?>)?${GAP}(?:\(${GAP})?${QUOTED}`,
  'g',
);
const EXPORT_FROM = new RegExp(
  String.raw`export${GAP}(?:type${GAP})?(?:\*[^;{}]{0,200}?|\{[^}]*\}${GAP})from${GAP}${QUOTED}`,
  'g',
);
const EXPORT_LOCAL = /export\s*(?:(?:type\s*)?\{([^}]*)\}(?!\s*from)|(?:default\s|=)\s*([\w$]+)\s*(?:;|$))/gm;

const quoted = (match: RegExpMatchArray): string => (match[1] ?? match[2] ?? match[3]) as string;

export interface Candidates {
  specifiers: string[];
  /** The offset past which nothing is imported. */
  end: number;
}

export function possibleImports(text: string): Candidates {
  const specifiers: string[] = [];
  let end = 0;
  SPECIFIER.lastIndex = 0;
  for (let match = SPECIFIER.exec(text); match; match = SPECIFIER.exec(text)) {
    specifiers.push(quoted(match));
    end = SPECIFIER.lastIndex;
    // A quote in a comment can pair up with the one that opens a real specifier.
    SPECIFIER.lastIndex = match.index + 4;
  }
  return { specifiers, end };
}

/** The specifiers whose exports a module may pass on as its own. */
export function possibleReexports(text: string): string[] {
  const exportedNames = [...text.matchAll(EXPORT_LOCAL)].flatMap((m) => (m[1] ?? m[2] ?? '').match(/[\w$]+/g) ?? []);
  const commonJs = /\bexports\s*[.=,]/.test(text) && text.includes('require');
  if (commonJs || exportedNames.length) {
    const { specifiers, end } = possibleImports(text);
    const imported = new Set(text.slice(0, end).match(/[\w$]+/g));
    if (commonJs || exportedNames.some((name) => imported.has(name))) return specifiers;
  }
  return [...text.matchAll(EXPORT_FROM)].map(quoted);
}
