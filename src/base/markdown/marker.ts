import type { Nodes } from 'mdast';
import type { Line } from './line.ts';

/** Turns the tree of one window into facts about its lines. */
export class Marker {
  /** For each line, the nodes that hold it, the outermost first. */
  readonly paths: Nodes[][] = [];

  /** Lines before `from` were marked by the last window, and are replayed only to open the same blocks again. */
  constructor(
    private readonly lines: (Line | undefined)[],
    private readonly from: number,
  ) {}

  visit(node: Nodes, above: Nodes[]): void {
    const path = node.type === 'root' ? above : [...above, node];
    const [first, last] = [firstLine(node), (node.position?.end.line ?? 1) - 1];
    const depth = path.filter(({ type }) => type === 'listItem').length;
    const quoted = path.some(({ type }) => type === 'blockquote') || undefined;
    for (let n = Math.max(first, this.from); node.type !== 'root' && n <= last; n += 1) {
      const line = this.lines[n];
      this.paths[n] = path;
      if (line)
        Object.assign(
          line,
          { depth, quoted },
          this.factsOf(node, n - first, last - first, line, this.lines[first] as Line),
        );
    }
    if (node.type === 'table') this.markRows(node.children, this.lines[first] as Line);
    if (node.type === 'root' || node.type === 'list' || node.type === 'listItem' || node.type === 'blockquote')
      for (const child of node.children) this.visit(child, path);
  }

  /** What a node makes of its line `n`, of those up to `last`. */
  private factsOf(node: Nodes, n: number, last: number, line: Line, opening: Line): Partial<Line> {
    if (node.type === 'listItem')
      return n
        ? {}
        : {
            item:
              columnOf(
                node.children[0]?.position?.start.line === node.position?.start.line ? node.children[0] : undefined,
              ) ?? line.text.length,
          };
    if (node.type === 'paragraph') return { continues: n > 0 || undefined };
    if (node.type === 'html')
      return opening.text.startsWith('<!--', columnOf(node) ?? 0) || /^\s*<!--/.test(node.value)
        ? { language: COMMENT, opening }
        : { kind: 'code' };
    if (node.type === 'heading') {
      if (n && n === last) return { text: '' };
      // Above a line of dashes, a sentence is followed by a rule.
      if (last > 1 || (last && /[.:]\s*$/.test(line.text))) return { continues: n > 0 || undefined };
      const title = line.text
        .slice(columnOf(node))
        .replace(/^#+|<\/?a\b[^<>]{0,200}>|\{#[\w-]+\}/g, '')
        .trim()
        .replace(/\s#+$/, '')
        .trimEnd();
      return opening.quoted || line.quoted ? {} : { kind: 'heading', level: node.depth, title };
    }
    if (node.type !== 'code') return {};
    const marker = /^(?:`{3,}|~{3,})/.exec(opening.text.slice(columnOf(node)))?.[0];
    if (!marker) return { kind: 'code' };
    // The parser leaves both fences out of the value.
    const closes = n === last && n > 0 && last > lineCount(node.value) && line.text.includes(marker);
    return { kind: !n || closes ? 'fence' : 'code', opening, language: node.lang?.toLowerCase() ?? '' };
  }

  private markRows(rows: Nodes[], header: Line): void {
    for (const row of rows) {
      const line = firstLine(row) >= this.from ? this.lines[firstLine(row)] : undefined;
      if (!line?.text.includes('|') || row.type !== 'tableRow') continue;
      line.header = header;
      line.cells = row.children.map(({ children }) => {
        const start = columnOf(children[0]) ?? 0;
        return { start, text: line.text.slice(start, (children.at(-1)?.position?.end.column ?? 1) - 1) };
      });
    }
  }
}

/** The `language` of a comment's lines, until they are blanked. */
export const COMMENT = '<!--';
export const firstLine = (node: Nodes): number => (node.position?.start.line ?? 1) - 1;
const columnOf = (node: Nodes | undefined): number | undefined => node?.position && node.position.start.column - 1;
const lineCount = (text: string): number => (text ? text.split('\n').length : 0);
