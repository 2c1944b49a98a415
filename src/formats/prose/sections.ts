import { type Line, lineEnd, plainLine } from '../../base/markdown/line.ts';
import { fold } from '../../base/paths.ts';
import { placeIn, type Source, type Text } from '../../base/source.ts';
import { type Agent, DISPATCHER, emptyAgent, plainTask } from '../manifest.ts';
import type { ProsePath } from './paths.ts';

export const lineText = (source: Source, line: Line, value = line.text): Text => ({
  value,
  at: placeIn(source, line.start, lineEnd(line)),
});

export const pathText = (source: Source, line: Pick<Line, 'start'>, { path, start, end }: ProsePath): Text => ({
  value: path,
  at: placeIn(source, line.start + start, line.start + end),
});

/** An agent whose one task is its title and the lines below it. */
export function agentOf(id: Text, title: string, body: Line[]): Agent {
  const value = `${title}\n\n${body
    .map(({ text }) => text)
    .join('\n')
    .trim()}`.trim();
  const last = body.at(-1);
  const at = placeIn(id.at.source, id.at.start, Math.max(id.at.end, last ? lineEnd(last) : 0));
  const lines = [...[title, ''].map((text) => plainLine(text, id.at.start)), ...body];
  return { ...emptyAgent(id), tasks: [{ ...plainTask({ value: value || id.value, at }), lines }] };
}

/** Returns a function that makes names safe as ids, and numbers those that repeat. */
export function idMaker(): (name: string) => string {
  const times = new Map([[DISPATCHER, 1]]);
  return (name) => {
    const safe =
      name
        .normalize('NFC')
        .replace(/[^\w.\xc0-\u1fff\u3040-\ud7af-]+|\.{2,}/g, '-')
        .slice(0, 56)
        .replace(/^[.-]+|[.-]+$/g, '') || 'agent';
    let id = safe;
    while (times.has(fold(id))) {
      times.set(fold(safe), (times.get(fold(safe)) ?? 1) + 1);
      id = `${safe}-${times.get(fold(safe))}`;
    }
    times.set(fold(id), 1);
    return id;
  };
}

/** Whether a section has checkboxes, and every one is ticked. */
export function allTicked(lines: Line[]): boolean {
  const boxes = lines.flatMap(
    ({ kind, text }) => (kind === 'text' && /^\s*(?:[-*+]|\d+\.) \[(.)\]/.exec(text)?.[1]) || [],
  );
  return boxes.length > 0 && boxes.every((mark) => mark.toLowerCase() === 'x');
}

export const titleOf = (lines: Line[]): string | undefined => lines.find(({ level }) => level === 1)?.title;

/** The lines below the heading at `index`, up to the next of its level or higher. */
export function sectionAt(lines: Line[], index: number, endsAt: (line: Line) => boolean = () => false): Line[] {
  const level = lines[index]?.level ?? 0;
  let end = index + 1;
  for (let line = lines[end]; line && !(line.level && (line.level <= level || endsAt(line))); line = lines[end])
    end += 1;
  return lines.slice(index + 1, end);
}
