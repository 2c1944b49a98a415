import { visible } from '../base/quote.ts';
import { clip, count, duration, list } from '../base/words.ts';
import type { RunStatus } from '../run/verbs/status.ts';
import { PLAIN, type Style } from './style.ts';

const MOST_INCIDENTS = 5;

export function formatStatus(
  { plans, startedAt, agents, refused, unjudged }: RunStatus,
  now: number,
  style: Style = PLAIN,
): string {
  const ago = (time: string): string => `${duration(now - Date.parse(time))} ago`;
  const width = agents.reduce((most, { id }) => Math.max(most, Math.min(id.length, 32)), 0);
  const rows = agents.map(({ id, state, working, waitsFor, problem, note, branch, dir, brief }) => {
    const tint = { ready: style.blue, waiting: style.dim, done: style.green, failed: style.red }[state];
    const detail = {
      waiting: waitsFor.length ? `for ${list(waitsFor, 5)}` : (problem ?? 'for its worktree'),
      ready: working ? (branch ? `in ${dir}` : '') : `start it with ${brief}`,
      done: note ? clip(note, 100) : '',
      failed: problem ?? clip(note ?? '', 100),
    }[state];
    return `  ${style.bold(visible(id).padEnd(width))}  ${tint((working ? 'working' : state).padEnd(7))}  ${visible(detail)}`.trimEnd();
  });
  const section = (title: string, incidents: RunStatus['refused']): string[] =>
    incidents.length
      ? [
          `${title} (${incidents.length > MOST_INCIDENTS ? `the last ${MOST_INCIDENTS} of ` : ''}${count(incidents.length, 'call')}):`,
          ...incidents.slice(-MOST_INCIDENTS).map(({ agent, what, at }) => visible(`  ${agent}, ${ago(at)}: ${what}`)),
        ]
      : [];
  const done = agents.filter(({ state }) => state === 'done').length;
  const title = `${visible(list(plans, 8))}, started ${ago(startedAt)}: ${done} of ${count(agents.length, 'agent')} done.`;
  return `${[title, ...rows, ...section('Refused', refused), ...section('Passed without being understood', unjudged)].join('\n')}\n`;
}
