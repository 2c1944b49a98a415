import type { Nodes, Paragraph } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { once } from '../../core/collections.ts';
import { BULLET, type Line, lineEnd } from '../../core/outline.ts';
import { narrow, type Place, placeIn, type Source } from '../../core/source.ts';
import { type TextNode, textNode } from './node.ts';

/** A paragraph or fence in the value of a key. */
interface Leaf {
  text: string;
  at: Place;
  spans: TextNode[];
  fenced?: boolean;
}

// Emphasis would eat the stars of `src/*.ts, lib/*.ts` and the underscores of `__tests__`; links, those of `[id](x)`.
const UNWANTED = [
  'attention',
  'autolink',
  'blockQuote',
  'characterEscape',
  'characterReference',
  'codeIndented',
  'definition',
  'headingAtx',
  'htmlFlow',
  'htmlText',
  'labelEnd',
  'labelStartImage',
  'labelStartLink',
  'setextUnderline',
  'thematicBreak',
];

const parser = once(() =>
  unified()
    .use(remarkParse)
    .data('micromarkExtensions', [{ disable: { null: UNWANTED } }])
    .freeze(),
);

const LINES_PER_PARSE = 100;

/** Parses the lines of one key, whose value starts at offset `from`. Long lists go in batches, to stay linear. */
export function leavesOf(source: Source, lines: Line[], from: number): Leaf[] {
  const batches: Line[][] = [[]];
  for (const line of lines) {
    const full = (batches.at(-1)?.length ?? 0) >= LINES_PER_PARSE && line.kind === 'text' && BULLET.test(line.text);
    if (full) batches.push([]);
    batches.at(-1)?.push(line);
  }
  return batches.flatMap((batch) => {
    const offset = batch[0]?.start ?? 0;
    // Rebuilt from the lines, whose comments are blank.
    const text = batch
      .map((line, n) => {
        const gap = (batch[n + 1]?.start ?? lineEnd(line)) - lineEnd(line);
        return gap ? `${line.text}${' '.repeat(gap - 1)}\n` : line.text;
      })
      .join('');
    const placeOf = (node: Nodes): Place =>
      placeIn(source, offset + (node.position?.start.offset ?? 0), offset + (node.position?.end.offset ?? 0));

    function paragraph(node: Paragraph): Leaf[] {
      const whole = placeOf(node);
      const raw = text.slice(Math.max(whole.start, from) - offset, whole.end - offset);
      const start = Math.max(whole.start, from) + raw.length - raw.trimStart().length;
      const spans = node.children.flatMap((span) =>
        span.type === 'inlineCode' && placeOf(span).start >= from ? [textNode(span.value, placeOf(span))] : [],
      );
      return raw.trim() ? [{ text: raw.trim(), at: placeIn(source, start, start + raw.trim().length), spans }] : [];
    }
    function visit(node: Nodes): Leaf[] {
      if (node.type === 'paragraph') return paragraph(node);
      if (node.type === 'code')
        return [{ text: node.value.replace(/ $/gm, ''), at: placeOf(node), spans: [], fenced: true }];
      return 'children' in node ? node.children.flatMap(visit) : [];
    }
    return visit(parser().parse(text));
  });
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

/** Names and paths: code spans, and bare words between commas, less remarks such as "(new)". */
export function listValues(leaf: Leaf, paths: boolean): TextNode[] {
  // A span inside a remark, as in "`a.ts` (not `b.ts`)", is no value.
  let depth = 0;
  return gaps(leaf).flatMap((gap, n) => {
    let outside = '';
    for (const [piece] of gap.value.matchAll(/(?<=^|\s)\((?![^\s)]*\)[/\\])|[()]|[^()]+/g)) {
      const opensRemark =
        piece === '(' &&
        (depth > 0 || (/\s$/.test(outside) && !/^[^\s)]*\)[/\\]/.test(gap.value.slice(outside.length + 1))));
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
