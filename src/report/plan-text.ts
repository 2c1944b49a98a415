import { visible } from '../base/quote.ts';
import { clip, count, list } from '../base/words.ts';
import type { PlanView } from './plan-view.ts';
import { PLAIN, type Style } from './style.ts';

type AgentView = PlanView['agents'][number];

const MOST_CLAIMS = 8;

export function sizeOf({ files, tests }: AgentView): string {
  const extra = tests.filter((test) => !files.includes(test)).length;
  return [count(files.length, 'file'), ...(extra ? [count(extra, 'test')] : [])].join(' + ');
}

function claimLine({ text, via, line, files, isNew }: AgentView['claims'][number]): string {
  const size = isNew
    ? files
      ? 'new'
      : 'no files yet'
    : files > 1 || /[*?/]$|\*/.test(text)
      ? count(files, 'file')
      : '';
  return `${(via === 'implied' ? 'owns' : via).padEnd(7)} ${text}  (${size ? `${size}, ` : ''}line ${line})`;
}

/** The plan as a picture for the terminal. Agents on the longest chain are filled in. */
export function formatPlanText(view: PlanView, style: Style = PLAIN): string {
  const byId = new Map(view.agents.map((agent) => [agent.id, agent]));
  const edgesTo = Map.groupBy(view.edges, ({ to }) => to);
  const chain = new Set(view.waves.length > 1 ? view.longestChain : []);
  const width = view.agents.reduce((most, { id }) => Math.max(most, Math.min(id.length, 32)), 0);
  const manyFiles = new Set(view.agents.map(({ location }) => location.file)).size > 1;

  function agentLines(agent: AgentView): string[] {
    const { id, op, isolation, location, tasks, claims, files, tests } = agent;
    const derived = tests.filter((test) => !files.includes(test) && !claims.some(({ text }) => text === test));
    const place = manyFiles ? `${location.file.replace(/^.*\//, '')}:${location.line}` : `line ${location.line}`;
    const details = [
      ...(edgesTo.get(id) ?? []).map(({ from, reason }) => `after   ${from}: ${reason}`),
      ...[...new Set(tasks.map((task) => `class   ${task.op}: ${task.reason}`))].slice(0, 3),
      ...claims.slice(0, MOST_CLAIMS).map(claimLine),
      ...(claims.length > MOST_CLAIMS ? [`        and ${count(claims.length - MOST_CLAIMS, 'more claim')}`] : []),
      ...(derived.length ? [`tests   ${list(derived)}`] : []),
    ];
    const tint = op === 'sweep' ? style.yellow : op === 'read-only' ? style.green : style.blue;
    return [
      `│ ${chain.has(id) ? '●' : '○'} ${style.bold(visible(id).padEnd(width))}  ${tint(op.padEnd(9))}  ${sizeOf(agent)}${isolation === 'worktree' ? ', in a worktree' : ''}  ${style.dim(visible(place))}`,
      ...details.map((line) => `│     ${style.dim(visible(clip(line, 160)))}`),
    ];
  }
  const { concurrency = Infinity } = view;
  const atOnce = (agents: number): string =>
    agents > concurrency ? `, ${agents} agents, ${concurrency} at once` : agents > 1 ? `, ${agents} at once` : '';
  const waves = view.waves.flatMap((wave, n) => [
    `${n ? '├' : '┌'} ${style.bold(`Wave ${n + 1}`)}${atOnce(wave.length)}`,
    ...wave.flatMap((id) => agentLines(byId.get(id) as AgentView)),
  ]);
  const ending = chain.size
    ? `Longest chain (●): ${visible(view.longestChain.join(' → '))}`
    : view.agents.length > concurrency
      ? 'Nobody waits for anybody, only for a free place.'
      : 'Nobody waits for anybody.';
  const limit = view.concurrency ? [`│ Concurrency: at most ${count(concurrency, 'agent')} at once.`] : [];
  return waves.length ? `${[...waves, ...limit, `└ ${ending}`].join('\n')}\n` : '';
}
