import { uniqueBy } from '../../base/collections.ts';
import { frontMatter } from '../../base/front-matter.ts';
import type { Line } from '../../base/markdown/line.ts';
import { readMarkdown } from '../../base/markdown/read.ts';
import type { Source, Text } from '../../base/source.ts';
import type { Reader } from '../format.ts';
import { KIND_WORDS } from '../prose/names.ts';
import { addOrder, type Named } from '../prose/ordering.ts';
import { pathsIn } from '../prose/paths.ts';
import { agentOf, allTicked, idMaker, lineText, pathText, titleOf } from '../prose/sections.ts';
import { headingMentions, type Mention, tableMentions, withBoldHeadings } from './mentions.ts';

/** A plan speaks of one agent in several places. The same number in another wave or group is another agent. */
function mergeMentions(candidates: Mention[]): Mention[][] {
  return [...Map.groupBy(candidates, ({ code }) => code.toLowerCase()).values()].flatMap((mentions) => {
    const distinct = [
      ...Map.groupBy(
        mentions.filter(({ owns }) => owns.length),
        ({ wave, parent }) => `${wave} ${parent}`,
      ).values(),
    ];
    const placed = distinct.filter(([first]) => first?.wave !== undefined || first?.parent);
    return placed.length > 1 ? placed : [mentions];
  });
}

/** Of all the kinds of heading and row in a plan, the one that stands for its agents. */
function chooseAgents(candidates: Mention[]): Mention[][] {
  const kinds = [...Map.groupBy(candidates, ({ kind }) => kind).values()].map((all) => {
    const tier = all[0]?.tier ?? 0;
    // A heading with no word for an agent needs a list that says the files are its own.
    const hasFiles = (mentions: Mention[]): boolean =>
      mentions.some(({ owns, labelled }) => owns.length && (labelled || tier < 2));
    const merged = mergeMentions(all);
    const numbered = merged.filter((mentions) => /^\w{0,2}\d|^.$/.test(mentions[0]?.code ?? '') && hasFiles(mentions));
    // "Frontend Agent" beside "Agent 1" and "Agent 2" is one of them again.
    const agents = (
      numbered.length > 1 ? merged.filter(([first]) => /^\w{0,2}\d|^.$/.test(first?.code ?? '')) : merged
    ).filter((mentions) => hasFiles(mentions) || mentions.some(({ coded, line }) => coded && line.level < 7));
    return { tier, agents, withFiles: agents.filter(hasFiles).length };
  });
  const rank = ({ tier, agents, withFiles }: (typeof kinds)[number]): number =>
    withFiles > 1 && withFiles * 3 > agents.length
      ? tier < 2
        ? tier
        : tier + 1
      : tier < 2 && agents.length > 1
        ? 2 + tier / 2
        : withFiles && tier < 3
          ? 5 + tier
          : Infinity;
  const [best] = kinds
    .filter((kind) => rank(kind) < Infinity)
    .sort((a, b) => rank(a) - rank(b) || b.withFiles - a.withFiles);
  return (best?.agents ?? []).sort((a, b) => (a[0]?.line.start ?? 0) - (b[0]?.line.start ?? 0));
}

const EVERY_AGENT = new RegExp(
  String.raw`\b(?:each|every|all) (?:${KIND_WORDS})s? (?:should |must |will )?(?:updates?|appends? to|edits?|writes? to) (?:the )?[*\x60]*`,
  'i',
);

/** The files that a plan has all its agents write, as in "Each agent updates STATUS.md". */
const everyonesFiles = (source: Source, lines: Line[]): Text[] =>
  lines.flatMap((line) => {
    const told = line.kind === 'text' && EVERY_AGENT.exec(line.text);
    const named = told
      ? pathsIn(line.text).filter(
          ({ start, path }) => start === told.index + told[0].length && /^[\w./-]+\.\w+$/.test(path),
        )
      : [];
    return named.map((path) => pathText(source, line, path));
  });

export const reader: Reader = {
  recognises: (_, folder) => !folder,
  read(sources, empty) {
    const source = sources[0] as Source;
    const lines = withBoldHeadings(readMarkdown(source.text, frontMatter(source.text)?.body).lines);
    const manifest = { ...empty, name: titleOf(lines) };
    const makeId = idMaker();
    const named: Named[] = [];
    const common = everyonesFiles(source, lines);
    for (const mentions of chooseAgents([...headingMentions(source, lines), ...tableMentions(source, lines)])) {
      const main =
        mentions.find(({ labelled, body }) => labelled && body.length) ??
        mentions.find(({ owns }) => owns.length) ??
        (mentions[0] as Mention);
      const { kind, code, tier } = main;
      const body = mentions.flatMap((mention) => mention.body);
      if (allTicked(body)) {
        manifest.finished += 1;
        continue;
      }
      const id = lineText(
        source,
        main.line,
        makeId((tier < 3 && /^\w{0,2}\d|^.$/.test(code) ? `${kind}-${code}` : code).toLowerCase()),
      );
      const sure = mentions.some(({ labelled }) => labelled) ? mentions.filter(({ labelled }) => labelled) : mentions;
      const wave = mentions.find((mention) => mention.wave !== undefined)?.wave;
      const agent = {
        ...agentOf(id, main.title, body),
        owns: uniqueBy([...sure.flatMap(({ owns }) => owns), ...common], ({ value }) => value).map(({ value, at }) => ({
          value,
          at,
        })),
        wave: wave === undefined ? undefined : { value: wave, at: id.at },
      };
      named.push({ agent, kind, code, body, needs: mentions.find(({ needs }) => needs)?.needs });
      manifest.agents.push(agent);
    }
    addOrder(named, lines);
    const isolated =
      named[0]?.kind === 'worktree' ||
      /git worktree add|\b(?:own|separate|isolated|dedicated) (?:git )?worktrees?\b|isolation\W+worktree/i.test(
        source.text,
      );
    return { ...manifest, isolation: isolated ? { value: 'worktree', at: manifest.at } : undefined };
  },
};
