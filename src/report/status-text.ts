import { visible } from '../base/quote.ts';
import { clip, count, duration, list } from '../base/words.ts';
import type { AgentStatus, RunStatus } from '../run/status.ts';
import { PLAIN, type Style } from './style.ts';

const MOST_INCIDENTS = 5;

function nextFor({ state, waitsFor, problem, note, branch, dir, brief, task }: AgentStatus): string {
  const detail = {
    waiting: waitsFor.length ? `for ${list(waitsFor, 5)}` : (problem ?? 'for its worktree'),
    ready: `start it with ${brief}`,
    working: branch ? `in ${dir}` : '',
    stopped: brief ? 'without `run done`; end its turn, or start a replacement' : '',
    done: note ? clip(note, 100) : '',
    failed: problem ?? clip(note ?? '', 100),
  }[state];
  return detail || (task ? `“${task}”` : '');
}

export function formatStatus(status: RunStatus, now: number, style: Style = PLAIN): string {
  const { root, plans, startedAt, agents, others, blocked, circles, refused, unjudged } = status;
  const ago = (time: string): string => `${duration(now - Date.parse(time))} ago`;
  const width = [...agents, ...others].reduce((most, { id }) => Math.max(most, Math.min(id.length, 32)), 0);
  const row = (agent: AgentStatus): string => {
    const { id, state, changed, lastSeen, dir, plan } = agent;
    const tint = {
      ready: style.blue,
      working: style.blue,
      waiting: style.dim,
      done: style.green,
      failed: style.red,
      stopped: style.red,
    }[state];
    const details = [
      nextFor(agent),
      !plan && dir !== root && `in ${dir}`,
      lastSeen && `seen ${ago(lastSeen)}`,
      changed.length && `changed ${list(changed, 4)}`,
    ];
    return `  ${style.bold(visible(id).padEnd(width))}  ${tint(state.padEnd(7))}  ${visible(details.filter(Boolean).join('; '))}`.trimEnd();
  };
  const section = (title: string, incidents: RunStatus['refused']): string[] =>
    incidents.length
      ? [
          `${title} (${incidents.length > MOST_INCIDENTS ? `the last ${MOST_INCIDENTS} of ` : ''}${count(incidents.length, 'call')}):`,
          ...incidents.slice(-MOST_INCIDENTS).map(({ agent, what, at }) => visible(`  ${agent}, ${ago(at)}: ${what}`)),
        ]
      : [];
  const having = (state: AgentStatus['state']): number => agents.filter((agent) => agent.state === state).length;
  const title =
    plans.length && startedAt
      ? `${list(plans, 8)}, started ${ago(startedAt)}: ${having('done')} of ${count(agents.length, 'agent')} done.`
      : `No run is open. ${having('working') ? count(having('working'), 'agent is', 'agents are') : 'No agent is'} live in ${root}${startedAt ? `, whose record began ${ago(startedAt)}` : ', and nothing is on record'}.`;
  const outside = others.length ? ['In no plan:', ...others.map(row)] : [];
  const grants = [
    ...blocked.map(
      ({ agent, paths, holders, queued, since }) =>
        `${agent} is blocked on ${list(holders, 5)} for ${list(paths, 5)}; asked ${ago(since)}${queued ? ', and is waiting' : ''}`,
    ),
    ...circles.map(({ what }) => what),
  ];
  const waits = grants.length ? ['Grants refused:', ...grants.map((line) => visible(`  ${line}`))] : [];
  return `${[visible(title), ...agents.map(row), ...outside, ...waits, ...section('Refused', refused), ...section('Passed without being understood', unjudged)].join('\n')}\n`;
}
