import { frontMatter } from '../../base/front-matter.ts';
import type { Line } from '../../base/markdown/line.ts';
import { readMarkdown } from '../../base/markdown/read.ts';
import type { Source } from '../../base/source.ts';
import type { Reader } from '../format.ts';
import type { Agent } from '../manifest.ts';
import { listedPaths } from '../prose/listed-paths.ts';
import { numbersIn } from '../prose/names.ts';
import { agentOf, allTicked, idMaker, lineText, pathText, sectionAt, titleOf } from '../prose/sections.ts';

const TASK = /^\W*task\s+([A-Z]?\d+(?:\.\d+)?[a-z]?)\b\W*(.*)$/i;
const FILES = /^[\W_]*files?[\W_]{0,40}(?:$|:)/i;
const ACTION =
  /^\s*(?:[-*+]\s+)?(?:\[.\]\s*)?\W{0,12}(create|new|add|modify|update|edit|rewrite|replace|tests?|delete|remove|move|rename|read|reference|verify|keep|check|inspect)\b[^:`]{0,30}:/i;

function readFiles(agent: Agent, source: Source, body: Line[]): void {
  let action = '';
  let listing = false;
  for (const line of body.filter(({ kind, text }) => (kind === 'text' || kind === 'heading') && text.trim())) {
    const starts = FILES.test(line.text);
    listing = starts || (listing && (!!line.continues || /^\s*[-*+] (?!\[.\] \**step)|^\s\s/i.test(line.text)));
    if (!listing) continue;
    const named = ACTION.exec(line.text);
    action = named?.[1]?.toLowerCase() ?? (line.continues || /^\s/.test(line.text) ? action : '');
    if (/^(?:read|reference|verify|keep|check|inspect)$/.test(action)) continue;
    const paths = listedPaths(line.text, named?.[0].length ?? (starts ? line.text.indexOf(':') + 1 : 0)).map((path) =>
      pathText(source, line, path),
    );
    const moved = /^(?:move|rename)$/.test(action) && paths.length > 1 ? paths.splice(0, 1) : [];
    agent.deletes.push(...moved);
    agent[/^(?:delete|remove)$/.test(action) ? 'deletes' : action.startsWith('test') ? 'tests' : 'owns'].push(...paths);
  }
}

/** The groups of task numbers that the text says can run together. */
function parallelGroups(lines: Line[]): string[][] {
  return lines
    .filter(({ kind, text }) => kind !== 'code' && /parallel|concurrent/i.test(text))
    .flatMap(({ text }) => text.split(/[.;]\s/))
    .filter(
      (sentence) =>
        /\b(?:in parallel|concurrently|parallel\w*\W*$|parallel\W*:)/i.test(sentence) &&
        !/\b(?:not|never|cannot|n['’]t)\b/i.test(sentence),
    )
    .map((sentence) =>
      [
        ...sentence
          .replace(/\b(?:after|once|before|depends? on|then)\b.*?(?=,|$)/gi, '')
          .matchAll(/\btasks? ((?:\d+[a-z]?|[\s,&/+–-]|and|through|to)+)/gi),
      ].flatMap(([, list = '']) => numbersIn(list)),
    );
}

export const reader: Reader = {
  recognises: ([source], folder) =>
    !folder &&
    !!source &&
    /^#{2,4} +\W{0,12}task +[A-Z]?\d/im.test(source.text) &&
    /superpowers:|^\W*files\W*\r?\n\s*[-*+] \W*(?:create|modify|test|delete)\W*:/im.test(source.text),
  read(sources, empty) {
    const source = sources[0] as Source;
    const { lines } = readMarkdown(source.text, frontMatter(source.text)?.body);
    const manifest = { ...empty, name: titleOf(lines) };
    const makeId = idMaker();
    const groups = parallelGroups(lines);
    const isTask = ({ level, title }: Line): boolean => level > 1 && level < 5 && TASK.test(title);
    let wave = 0;
    let previous = '';
    for (const [n, line] of lines.entries()) {
      if (!isTask(line)) continue;
      const [, number = '', title = ''] = TASK.exec(line.title) ?? [];
      const body = sectionAt(lines, n, isTask);
      wave += Number(!groups.some((group) => group.includes(number) && group.includes(previous)));
      previous = number;
      if (allTicked(body)) {
        manifest.finished += 1;
        continue;
      }
      const id = lineText(source, line, makeId(`task-${number}`));
      const agent = { ...agentOf(id, title, body), wave: { value: wave, at: id.at } };
      readFiles(agent, source, body);
      manifest.agents.push(agent);
    }
    const first = lines.findIndex(isTask);
    const context = lines
      .slice(0, Math.max(0, first))
      .filter(({ level }) => level !== 1)
      .map(({ text }) => text)
      .join('\n')
      .trim();
    return { ...manifest, context: context || undefined };
  },
};
