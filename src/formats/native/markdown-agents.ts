// Where an agent begins in a Markdown manifest, and what hides one that a reader would see.

import type { Problem } from '../../base/errors.ts';
import { type Line, lineEnd } from '../../base/markdown/line.ts';
import type { Markdown } from '../../base/markdown/read.ts';
import { placeIn, type Source } from '../../base/source.ts';
import { startsWithKey } from './markdown-keys.ts';

const AGENT_TITLE = /^[\W_]*agent[\s*_]*[:：](.*)$/i;
const HIDDEN_AGENT = /^[\s>]*#{1,6}\s*agent\s*:/i;
const SETTING = /^(?:isolation|concurrency|gates|setup|base|dispatcher):/;

export const agentId = (line: Line): string | undefined =>
  line.kind === 'heading'
    ? AGENT_TITLE.exec(line.title)?.[1]
        ?.replace(/^[\s*`]+|[\s*`]+$/g, '')
        .replace(/\\(?=_)/g, '')
    : undefined;

/** A line that only names an agent heads one if keys follow, be it bold, plain or in a tag. A key is no heading. */
export function withAgentLines(source: Source, lines: Line[]): Line[] {
  const filled = lines.filter(({ text }) => text.trim());
  const next = new Map(filled.map((line, n) => [line, filled[n + 1]]));
  let level = 2;
  return lines.map((line) => {
    if (agentId(line) !== undefined) level = line.level;
    const text = { ...line, kind: 'text', level: 0 } as const;
    if (line.kind === 'heading') return !line.text.includes('#') && startsWithKey(source, text) ? text : line;
    if (line.kind !== 'text' || line.quoted || line.cells || line.text.length > 200) return line;
    const title = line.text
      .slice(line.item)
      .replace(/<\/?\w+>/g, '')
      .replace(/^\s*([*_]{1,2})(.*)\1\s*$/, '$2')
      .trim();
    const heading = { ...line, kind: 'heading', level, title } as const;
    const [id, below] = [agentId(heading), next.get(line)];
    const isSetOff = title !== line.text.slice(line.item).trim() && line.item === undefined;
    return id && (below && startsWithKey(source, below) ? true : isSetOff && !/\s/.test(id)) ? heading : line;
  });
}

/** A fence that its author forgot to close ends where the next one was meant to begin. */
function swallowingFence(source: Source, lines: Line[]): Line | undefined {
  let hides: Line | undefined;
  for (const line of lines) {
    const { kind, text, opening, language } = line;
    if (kind !== 'code' || !opening) continue;
    if (HIDDEN_AGENT.test(text)) hides = opening;
    if (hides !== opening) continue;
    const marker = /`{3,}|~{3,}/.exec(opening.text)?.[0] ?? '';
    if (text.startsWith(marker) && /\w/.test(text)) return opening;
    const isExample = /^(?:md|markdown|mdx|text|txt|plaintext|console|diff|)$/.test(language ?? '');
    if (!isExample && /^[-*+] /.test(text) && startsWithKey(source, { ...line, opening: undefined })) return opening;
  }
  return undefined;
}

export function reportHidden(source: Source, { lines, unclosed }: Markdown, problems: Problem[]): void {
  const report = (line: Line, message: string, help: string): void => {
    problems.push({ message, help, at: placeIn(source, line.start, Math.max(line.start, lineEnd(line))) });
  };
  const first = lines.findIndex((line) => agentId(line) !== undefined);
  const culprit = swallowingFence(source, lines) ?? unclosed;
  const hidden = first < 0 ? lines.find(({ text }) => HIDDEN_AGENT.test(text)) : undefined;
  const setting = lines
    .slice(0, first)
    .find(
      ({ text, opening }, n) =>
        !opening && SETTING.test(text) && lines.slice(0, n).some((above) => source.text.startsWith('---', above.start)),
    );
  if (culprit) {
    const [what, end] =
      culprit.kind === 'fence' ? ['code fence', 'a line of the same backticks'] : ['comment', '`-->`'];
    report(culprit, `This ${what} is not closed, so it hides what follows.`, `Close it with ${end}.`);
  } else if (hidden) {
    const [where, mark] = hidden.quoted
      ? ['a quote', 'the `>` marks']
      : hidden.opening
        ? ['a code fence', 'the fence']
        : ['an indented code block', 'the indentation'];
    report(hidden, `The agents are inside ${where}, so they read as an example.`, `Remove ${mark}.`);
  } else if (setting)
    report(setting, 'Front matter counts only at the very top of the file.', 'Move it above the title.');
}
