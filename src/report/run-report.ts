// A run's report as Markdown, for a pull request.

import { unique } from '../base/collections.ts';
import { code, fence, visible } from '../base/quote.ts';
import { codeList, count, duration } from '../base/words.ts';
import type { AgentReport, RunReport } from '../run/report.ts';

const MOST = { files: 30, refusals: 20, findings: 40 };

/** Someone's words, so that they can be neither markup, a link nor a mention. What they put in backticks stays code. */
const plain = (text: string): string =>
  visible(text)
    .replace(/\s+/g, ' ')
    .split(/(`[^`]+`)/)
    .map((part, n) => (n % 2 ? part : part.replace(/[\\`*_[\]<>|~&$#!]|:(?=\/\/)/g, '\\$&').replaceAll('@', '@\u200b')))
    .join('');

const bullets = (items: string[], most: number): string =>
  [...items.slice(0, most), ...(items.length > most ? [`and ${items.length - most} more`] : [])]
    .map((item) => `- ${item}`)
    .join('\n');

function timeline({ agents, refused, startedAt, until }: RunReport): string[] {
  const span = Date.parse(until) - Date.parse(startedAt);
  const stamp = (time: string | number): string => new Date(time).toISOString().slice(0, -1);
  const rows = agents.flatMap(({ id, state, spells }, n) => {
    const tag = { done: 'done, ', failed: 'crit, ', stopped: 'crit, ' }[state as string] ?? 'active, ';
    // The number keeps an id from being read as a keyword.
    const name = `${n + 1}. ${id.replace(/[^\w.-]/g, ' ')}`;
    return spells.map(
      ({ from, to }) =>
        `  ${name} :${tag}${stamp(from)}, ${stamp(Math.max(Date.parse(to), Date.parse(from) + span / 100))}`,
    );
  });
  const marks = refused
    .slice(-MOST.refusals)
    .map(({ agent, at }) => `  refused ${agent.replace(/[^\w.-]/g, ' ')} :milestone, crit, ${stamp(at)}, 0s`);
  const axis = span > 86_400_000 ? '%m-%d %H:%M' : span > 20 * 60_000 ? '%H:%M' : '%H:%M:%S';
  const chart = [
    'gantt',
    '  dateFormat YYYY-MM-DDTHH:mm:ss.SSS',
    `  axisFormat ${axis}`,
    '  todayMarker off',
    ...rows,
    ...marks,
  ];
  return rows.length ? ['### Timeline (UTC)', fence(chart.join('\n'), 'mermaid')] : [];
}

function describeAgent({ id, state, task, changed, note, branch }: AgentReport): string[] {
  const where = branch ? ` on ${code(branch)}` : '';
  return [
    `### ${code(id)}: ${state}`,
    ...(task ? [`Task: ${plain(task)}`] : []),
    changed.length ? `Changed ${count(changed.length, 'file')}${where}:` : 'Changed no file.',
    ...(changed.length
      ? [
          bullets(
            changed.map((path) => code(visible(path))),
            MOST.files,
          ),
        ]
      : []),
    ...(note ? [`> Note: ${plain(note)}`] : []),
  ];
}

export function formatReport(report: RunReport): string {
  const { root, plans, startedAt, until, agents, refused, findings } = report;
  // Where the clone lies is nothing for its readers.
  const told = (text: string): string => plain(text.replaceAll(`${root}/`, '').replaceAll(root, '.'));
  const files = unique(agents.flatMap(({ changed }) => changed));
  const refusals = [...Map.groupBy(refused, ({ agent, what }) => `${code(agent)}: ${told(what)}`)].map(
    ([text, alike]) => text + (alike.length > 1 ? ` (${alike.length} times)` : ''),
  );
  const found = findings.map(({ severity, rule, message }) => `**${severity}** ${code(rule)}: ${told(message)}`);
  return `${[
    `## ${plans.length ? `Run of ${codeList(plans, 8)}` : 'Work of parallel agents'}`,
    `${count(agents.length, 'agent')} changed ${count(files.length, 'file')} in ${duration(Date.parse(until) - Date.parse(startedAt))}.`,
    ...agents.flatMap(describeAgent),
    ...timeline(report),
    ...(refusals.length ? ['### Refused calls', bullets(refusals, MOST.refusals)] : []),
    '### Findings',
    found.length ? bullets(found, MOST.findings) : 'None.',
    ...(plans.length ? ['The gates were not run for this report.'] : []),
  ].join('\n\n')}\n`;
}
