// A file's package, imports and types. Keywords and brackets settle these, even in a half-written file, and finding a
// class may take the outlines of many files: so they are read without the parser.

import { addTo, partitionPoint } from '../../base/collections.ts';
import { DOTTED_NAME, detached, matchAt, NAME, partsOf } from './code.ts';

export interface JavaType {
  file: string;
  /** As `Outer.Inner`. Undefined for a local or anonymous class, which no other file can name. */
  name: string | undefined;
  access: string | undefined;
  isInterface: boolean;
  /** As they are written. */
  supertypes: string[];
  outer: JavaType | undefined;
  nested: Map<string, JavaType>;
  /** The classes declared in its methods, each with the block in which it is known. */
  locals: Map<string, { type: JavaType; block: Block }[]>;
  start: number;
  /** Where its members come into scope: at its brace, or at the components of a record. */
  scopeStart: number;
  body: Block;
}

interface Block {
  start: number;
  end: number;
}

export interface Import extends Block {
  parts: string[];
  kind: string | undefined;
  isWildcard: boolean;
}

export interface Outline {
  file: string;
  package: string;
  imports: Import[];
  /** From the package's name to the last import. */
  header: Block;
  /** In the order of the text. */
  types: JavaType[];
  topLevel: Map<string, JavaType>;
}

const HEADER_LINE = new RegExp(
  String.raw`\b(package|import)\s+(?:(static|module)\s+)?(${DOTTED_NAME})(\s*\.\s*\*)?(?:\s*;)?`,
  'g',
);
const HEADING = new RegExp(
  String.raw`\b(class|interface|enum|record(?=\s+${NAME}\s*[(<]))(?<![.$]\w+)\s+(?!instanceof\b)(${NAME})`,
  'g',
);
const ACCESS_BEFORE = /(?<=\b(public|protected|private)\s[\w\s@-]{0,200})/y;
const PARENTHESIS_BEFORE = /(?<=\)\s*)/y;
const NEW_BEFORE = new RegExp(String.raw`(?<=\bnew\s+(${DOTTED_NAME})\s*(?:<[^(){};]*>\s*)?)`, 'y');
const CLAUSE_TOKEN = new RegExp(`[<>()]|(?:@\\s*)?${DOTTED_NAME}`, 'g');
/** Each lookup climbs through the enclosing types, so their depth is bounded. */
const DEEPEST = 200;

/** The names after `extends` and `implements`, in what stands between a type's name and its body. */
function supertypesIn(clauses: string): string[] {
  const names: string[] = [];
  let depth = 0;
  for (const [token] of clauses.matchAll(CLAUSE_TOKEN)) {
    if (token === '<' || token === '(') depth++;
    else if (token === '>' || token === ')') depth--;
    else if (!depth && token === 'permits') break;
    else if (!depth && token[0] !== '@' && token !== 'extends' && token !== 'implements') names.push(token);
  }
  return names;
}

function readTypes(file: string, code: string): Pick<Outline, 'types' | 'topLevel'> {
  const types: JavaType[] = [];
  const topLevel = new Map<string, JavaType>();
  const blocks: Block[] = [];
  const openTypes: JavaType[] = [];
  const parentheses: number[] = [];
  let lastArguments = 0;
  let heading: { found: RegExpExecArray; parentheses: number } | undefined;

  function open(type: Pick<JavaType, 'start' | 'body' | 'supertypes'> & Partial<JavaType>, name?: string): void {
    if (openTypes.length >= DEEPEST) return;
    const [outer, block] = [openTypes.at(-1), blocks.at(-1)];
    const isMember = block === outer?.body;
    const opened: JavaType = {
      file,
      name: name && isMember ? (outer ? outer.name && `${outer.name}.${name}` : name) : undefined,
      access: outer?.isInterface ? 'public' : matchAt(ACCESS_BEFORE, code, type.start)?.[1],
      isInterface: false,
      outer,
      nested: new Map(),
      locals: new Map(),
      scopeStart: type.body.start,
      ...type,
    };
    if (name && isMember) (outer?.nested ?? topLevel).set(name, opened);
    else if (name && outer && block) addTo(outer.locals, name, { type: opened, block });
    types.push(opened);
    openTypes.push(opened);
  }

  function openBlock(start: number): void {
    const body = { start, end: code.length };
    if (heading?.parentheses === parentheses.length) {
      const { 0: words, 1: keyword, 2: name = '', index } = heading.found;
      const supertypes = supertypesIn(detached(code.slice(index + words.length, start)));
      const scopeStart = keyword === 'record' ? index + words.length : start;
      open({ start: index, scopeStart, body, supertypes, isInterface: keyword === 'interface' }, detached(name));
      heading = undefined;
    } else if (matchAt(PARENTHESIS_BEFORE, code, start)) {
      const created = matchAt(NEW_BEFORE, code, lastArguments)?.[1];
      if (created) open({ start: start - 1, body, supertypes: [detached(created)] });
    }
    blocks.push(body);
  }

  const headings = code.matchAll(HEADING);
  let next = headings.next().value;
  for (let at = 0; at < code.length; at++) {
    const character = code[at];
    if (character === ' ') continue;
    if (character === '(') parentheses.push(at);
    else if (character === ')') lastArguments = parentheses.pop() ?? 0;
    else if (character === '{') openBlock(at);
    else if (character === '}' && blocks.length) {
      if (openTypes.at(-1)?.body === blocks.at(-1)) openTypes.pop();
      (blocks.pop() as Block).end = at;
    } else if (at === next?.index) {
      heading = { found: next, parentheses: parentheses.length };
      next = headings.next().value;
    }
  }
  return { types, topLevel };
}

export function outlineOf(file: string, code: string): Outline {
  const outline: Outline = { file, package: '', imports: [], header: { start: 0, end: 0 }, ...readTypes(file, code) };
  for (const found of code.slice(0, outline.types[0]?.start).matchAll(HEADER_LINE)) {
    const { 0: line, 1: keyword, 2: kind, 3: name = '', 4: star, index: start } = found;
    const end = start + line.length;
    if (keyword === 'package') outline.package = detached(partsOf(name).join('.'));
    else outline.imports.push({ parts: partsOf(detached(name)), kind, isWildcard: !!star, start, end });
    outline.header = { start: outline.header.end ? outline.header.start : start, end };
  }
  return outline;
}

/** The types whose members are in scope at an offset, innermost first. */
export function typesAround({ types }: Outline, offset: number): JavaType[] {
  const around: JavaType[] = [];
  for (let type = types[partitionPoint(types, ({ scopeStart }) => scopeStart <= offset) - 1]; type; type = type.outer)
    if (offset <= type.body.end) around.push(type);
  return around;
}
