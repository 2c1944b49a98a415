import { tooDeep } from '../../base/data/faults.ts';
import {
  type Entry,
  entryOf,
  itemsOf,
  type MapNode,
  type Node,
  type TextNode,
  textNode,
  textOf,
} from '../../base/data/node.ts';
import type { Problem } from '../../base/errors.ts';
import { frontMatter } from '../../base/front-matter.ts';
import { type Line, lineEnd } from '../../base/markdown/line.ts';
import { readMarkdown } from '../../base/markdown/read.ts';
import { narrow, type Place, placeIn, type Source } from '../../base/source.ts';
import { agentId, reportHidden, withAgentLines } from './markdown-agents.ts';
import { keyOn, readKeys } from './markdown-keys.ts';

interface Section {
  heading?: Line;
  lines: Line[];
}

const TASK_TITLE = /^[*_]*task\b[\s\d.]*[*_]*(?:[:：—–-][*_]*\s*(.*))?$/i;

function split(lines: Line[], starts: (line: Line, current: Line | undefined) => boolean): Section[] {
  const sections: Section[] = [{ lines: [] }];
  for (const line of lines) {
    if (line.kind === 'heading' && starts(line, sections.at(-1)?.heading)) sections.push({ heading: line, lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections;
}

const entry = (key: string, value: Node): Entry => ({ key: { value: key, at: value.at }, value });

function proseOf(source: Source, lines: Line[]): TextNode | undefined {
  const filled = (line: Line): boolean => !/^\s*(?:-{3,}|<\/?details>)?\s*$/.test(line.text);
  const kept = lines.slice(lines.findIndex(filled), lines.findLastIndex(filled) + 1);
  const [first, last] = [kept[0], kept.at(-1)];
  if (!first || !last) return undefined;
  return textNode(kept.map((line) => line.text.trimEnd()).join('\n'), placeIn(source, first.start, lineEnd(last)));
}

const headingPlace = (source: Source, heading: Line): Place => placeIn(source, heading.start, lineEnd(heading));

function readAgent(source: Source, heading: Line, lines: Line[], problems: Problem[]): MapNode {
  const [own, ...subsections] = split(lines, (line) => TASK_TITLE.test(line.title));
  const { entries, prose } = readKeys(source, own?.lines ?? [], problems);
  const subtasks = subsections.map(({ heading: title = heading, lines: body }): Node => {
    const task = readKeys(source, body, problems);
    const rest = proseOf(source, task.prose);
    const text = [TASK_TITLE.exec(title.title)?.[1], rest?.value].filter(Boolean).join('\n\n');
    const at = placeIn(source, title.start, rest?.at.end ?? lineEnd(title));
    return { kind: 'map', entries: [entry('text', textNode(text, at)), ...task.entries], at };
  });
  const at = headingPlace(source, heading);
  const isTask = ({ key }: Entry): boolean => key.value === 'task' || key.value === 'tasks';
  const tasks = [
    proseOf(source, prose) ?? [],
    entries.filter(isTask).flatMap((e) => itemsOf(e.value)),
    subtasks,
  ].flat();
  const id = agentId(heading) ?? '';
  return {
    kind: 'map',
    at,
    entries: [
      entry(
        'id',
        textNode(id, narrow(placeIn(source, at.end - heading.text.replace(/^[^:：]*/, '').length, at.end), id)),
      ),
      ...entries.filter((e) => !isTask(e)),
      entry('tasks', { kind: 'list', items: tasks, at }),
    ],
  };
}

/** Parses our Markdown manifest into the tree that its YAML spelling would give. */
export async function parseMarkdown(source: Source, problems: Problem[]): Promise<Node | undefined> {
  const front = frontMatter(source.text);
  let settings: Node | undefined = { kind: 'map', entries: [], at: placeIn(source) };
  if (front)
    settings = (await import('../../base/data/yaml.ts')).parseYaml(placeIn(source, front.start, front.end), problems);
  else if (/^---[ \t]*\r?\n\s*\w+:/.test(source.text)) {
    problems.push({
      message: 'The front matter is not closed.',
      help: 'End it with a `---` line.',
      at: placeIn(source, 0, 3),
    });
  }
  if (settings?.kind !== 'map') return settings;

  const markdown = readMarkdown(source.text, front?.body);
  if (markdown.tooDeep) {
    problems.push(tooDeep(placeIn(source, markdown.tooDeep.start)));
    return undefined;
  }
  const lines = withAgentLines(source, markdown.lines);
  reportHidden(source, { ...markdown, lines }, problems);
  const title = lines.find((line) => line.kind === 'heading');
  const named = title?.level === 1 && agentId(title) === undefined ? title : undefined;

  const agents: Node[] = [];
  const context: Line[][] = [];
  let wave: Entry | undefined;
  const sections = split(
    lines.filter((line) => line !== named),
    (line, current) =>
      !current ||
      agentId(current) === undefined ||
      /^[\W_]*(?:sub-?)?agent\b/i.test(line.title) ||
      line.level <= current.level,
  );
  for (const { heading, lines: body } of sections) {
    if (heading && agentId(heading) !== undefined) {
      const agent = readAgent(source, heading, body, problems);
      if (wave && !entryOf(agent, 'wave')) agent.entries.push(wave);
      agents.push(agent);
      continue;
    }
    const number = heading && /^wave (\d+)\b/i.exec(heading.title)?.[1];
    if (number) wave = { ...entry('wave', textNode(number, headingPlace(source, heading))), inherited: true };
    const claim = body.find(
      (line) => line.kind === 'text' && /^(?:owns|shares)$/.test(keyOn(source, line)?.value ?? ''),
    );
    if (claim) {
      const at = headingPlace(source, heading ?? claim);
      problems.push({ message: 'These claims belong to no agent.', help: 'Head them with `## Agent: <id>`.', at });
    }
    if (proseOf(source, body)) context.push(heading ? [heading, ...body] : body);
  }

  const body = proseOf(source, context.flat());
  const texts = [textOf(entryOf(settings, 'context')?.value), body].flatMap((text) => text?.value ?? []);
  const at = placeIn(source);
  const listed = [...itemsOf(entryOf(settings, 'agents')?.value), ...agents];
  const entries = settings.entries.filter(({ key }) => key.value !== 'context' && key.value !== 'agents');
  if (named && !entryOf(settings, 'name'))
    entries.push(entry('name', textNode(named.title, headingPlace(source, named))));
  if (texts.length) entries.push(entry('context', textNode(texts.join('\n\n'), body?.at ?? at)));
  if (listed.length) entries.push(entry('agents', { kind: 'list', items: listed, at }));
  else {
    const help = 'Give each agent a `## Agent: <id>` heading. `lint-briefs init` writes a start.';
    if (!problems.length) problems.push({ message: 'There are no agents.', help, at });
    return undefined;
  }
  return { kind: 'map', entries, at };
}
