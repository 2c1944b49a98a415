import { type TextNode, textNode } from '../../base/data/node.ts';
import { BULLET, codeSpans, type Line, lineEnd } from '../../base/markdown/line.ts';
import { narrow, type Place, placeIn, type Source } from '../../base/source.ts';

/** A paragraph or fence in the value of a key. */
interface Leaf {
  text: string;
  at: Place;
  spans: TextNode[];
  fenced?: boolean;
}

/** Joins lines as they stand in the source, but for their comments, which are blank. */
const rejoined = (lines: Line[]): string =>
  lines
    .map((line, n) =>
      lines[n + 1] ? `${line.text.padEnd((lines[n + 1] as Line).start - line.start - 1)}\n` : line.text,
    )
    .join('');

function paragraph(source: Source, lines: Line[], from: number): Leaf[] {
  const [first] = lines as [Line];
  const marker = first.item ?? BULLET.exec(first.text)?.[0].length ?? 0;
  const skipped = Math.max(
    marker + (/^\[[ xX]\] /.exec(first.text.slice(marker))?.[0].length ?? 0),
    from - first.start,
  );
  const raw = rejoined(lines).slice(skipped);
  const [text, start] = [raw.trim(), first.start + skipped + raw.length - raw.trimStart().length];
  const spans = codeSpans(text).map(({ 0: whole, 2: content = '', index }) =>
    textNode(
      content.replace(/ *\n\s*/g, ' ').replace(/^ (.*\S.*) $/, '$1'),
      placeIn(source, start + index, start + index + whole.length),
    ),
  );
  return text ? [{ text, at: placeIn(source, start, start + text.length), spans }] : [];
}

function fenced(source: Source, lines: Line[]): Leaf {
  const [opening] = lines as [Line];
  const indent = opening.text.search(/[`~]/);
  const code = lines
    .filter(({ kind }) => kind === 'code')
    .map(({ text }) => text.slice(Math.min(indent, text.search(/\S|$/))));
  return {
    text: code.join('\n'),
    at: placeIn(source, opening.start + indent, lineEnd(lines.at(-1) as Line)),
    spans: [],
    fenced: true,
  };
}

/** The paragraphs and fences in the lines of one key, whose value starts at offset `from`. */
export function leavesOf(source: Source, lines: Line[], from: number): Leaf[] {
  const blocks: Line[][] = [];
  for (const line of lines) {
    const joins = line.opening ? line.opening !== line : line.continues && !BULLET.test(line.text);
    if (joins && blocks.length) blocks.at(-1)?.push(line);
    else blocks.push([line]);
  }
  return blocks.flatMap((block) => (block[0]?.opening ? fenced(source, block) : paragraph(source, block, from)));
}

const unquote = (text: string): string => text.replace(/^["“'‘](.*)["”'’]$/s, '$1');

/** The text between a leaf's code spans. */
function gaps({ text, at, spans }: Leaf): TextNode[] {
  const edges = [at.start, ...spans.flatMap((span) => [span.at.start, span.at.end]), at.end];
  return Array.from({ length: spans.length + 1 }, (_, n) => {
    const [start, end] = [edges[2 * n] as number, edges[2 * n + 1] as number];
    return textNode(text.slice(start - at.start, end - at.start), placeIn(at.source, start, end));
  });
}

/** One value: the code span if that is all there is, else the text as typed. */
export function wholeValue(leaf: Leaf): TextNode {
  const [span] = leaf.spans;
  const remarkOnly = span?.at.start === leaf.at.start && /^\s*(?:\(.*\)|\.)?$/s.test(gaps(leaf)[1]?.value ?? '');
  return span && leaf.spans.length === 1 && remarkOnly ? span : textNode(leaf.text, leaf.at);
}

/** Commands: each code span, or else the text as typed. */
export const commandValues = (leaf: Leaf): TextNode[] =>
  leaf.spans.length ? leaf.spans : [textNode(leaf.text, leaf.at)];

/** Parentheses after which a path goes on, as in `guide (old).md`. */
const IN_NAME = /^\([^()]*\)(?:[/\\\w]|\.\w| [^\s,;/]+\.\w)/;

/** Names and paths: code spans, and bare words between commas, less remarks such as "(new)". */
export function listValues(leaf: Leaf, paths: boolean): TextNode[] {
  // A span inside a remark, as in "`a.ts` (not `b.ts`)", is no value.
  let depth = 0;
  return gaps(leaf).flatMap((gap, n) => {
    let outside = '';
    // Stars that touch a span are its emphasis.
    const text = (n ? gap.value.replace(/^[*_]{1,3}/, '') : gap.value).replace(leaf.spans[n] ? /[*_]{1,3}$/ : /$/, '');
    for (const { 0: piece, index } of text.matchAll(/[()]|[^()]+/g)) {
      const opensRemark =
        piece === '(' && (depth > 0 || (/\s$/.test(outside) && !IN_NAME.test(text.slice(index, index + 400))));
      if (opensRemark) depth += 1;
      else if (piece === ')' && depth) depth -= 1;
      else if (!depth) outside += piece;
    }
    const bare = outside
      .replace(/\s[—–-]\s.*/s, '')
      .split(paths ? /[,;](?![^{]{0,400}\})|\n/ : /[,;\n]|\sand\s/)
      .map((piece) => bareValue(piece))
      .filter((value) => value && (!leaf.spans.length || /^(?!and$|or$)[^\s]*[\w\xc0-\uffff*][^\s]*$/.test(value)))
      .filter((value) => !leaf.spans.length || !paths || /[./*\\]/.test(value))
      .map((value) => textNode(value, narrow(gap.at, value)));
    const span = leaf.spans[n];
    if (!span || depth) return bare;
    return [...bare, gap.value.endsWith('!') ? textNode(`!${span.value}`, span.at) : span];
  });
}

function bareValue(piece: string): string {
  const trimmed = piece
    .trim()
    .replace(/^and\s+/, '')
    .replace(/(?<=[\w\xc0-\uffff/])\.$/, '');
  const linked = /^\[[^\]]*\]\(([^)\s]+)\)$/.exec(trimmed)?.[1] ?? trimmed;
  const unbracketed = linked.replace(/^\[(?![^\]]*\][^,])|(?<!\[[^\]]+)\]$/g, '').replace(/^\[(.*)\]$/, '$1');
  const value = unquote(unbracketed).replace(/^\*\*([^*/][^*]*)\*\*$/, (all, inner: string) =>
    inner.endsWith('/') ? all : inner,
  );
  if (/^(?:none|n\/a|[-—–])$/i.test(value)) return '';
  // Formatters escape stars and underscores; without a forward slash, a backslash is a Windows separator.
  return value.includes('/') || value.startsWith('\\') ? value.replace(/\\([*_[\]()!])/g, '$1') : value;
}
