/** The YAML between the `---` lines at the top of a document, and where the body starts. */
export function frontMatter(text: string): { start: number; end: number; body: number } | undefined {
  const opening = /^\s*---[ \t]*\r?\n/.exec(text);
  if (!opening) return undefined;
  const start = opening[0].length;
  const closing = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/m.exec(text.slice(start));
  return closing ? { start, end: start + closing.index, body: start + closing.index + closing[0].length } : undefined;
}
