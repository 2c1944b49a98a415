import { clip } from '../base/words.ts';
import { sizeOf } from './plan-text.ts';
import type { PlanView } from './plan-view.ts';

/** Everything but plain words becomes an entity, so that no path or id can be read as Mermaid, Markdown or HTML. */
const label = (text: string): string =>
  text.replace(/[^\p{L}\p{N} ,./-]/gu, (character) => `#${character.codePointAt(0)};`);

const COLOURS = { sweep: '#ffe0b2', targeted: '#dbeafe', authoring: '#e9d5ff', 'read-only': '#d1fae5' };

/** The plan as a Mermaid flowchart, with the longest chain in thick arrows. */
export function formatMermaid({ waves, agents, edges, longestChain }: PlanView): string {
  const nodeOf = new Map(agents.map(({ id }, n) => [id, `a${n}`]));
  const nodes = new Map(
    agents.map((agent) => [
      agent.id,
      `${nodeOf.get(agent.id)}["${label(agent.id)}<br/>${agent.op}, ${label(sizeOf(agent))}"]:::${agent.op.replace('-', '')}`,
    ]),
  );
  const next = new Map(longestChain.map((id, n) => [id, longestChain[n + 1]]));
  return `${[
    'flowchart LR',
    ...waves.flatMap((wave, n) => [
      `  subgraph wave${n + 1}["Wave ${n + 1}"]`,
      ...wave.map((id) => `    ${nodes.get(id)}`),
      '  end',
    ]),
    ...edges.map(
      ({ from, to, reason }) =>
        `  ${nodeOf.get(from)} ${next.get(from) === to ? '==>' : '-->'}|"${label(clip(reason, 80))}"| ${nodeOf.get(to)}`,
    ),
    ...Object.entries(COLOURS).map(
      ([op, fill]) => `  classDef ${op.replace('-', '')} fill:${fill},stroke:#555,color:#111`,
    ),
  ].join('\n')}\n`;
}
