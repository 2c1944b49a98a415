import { stringify } from 'yaml';
import { readMarkdown } from '../../base/markdown/read.ts';
import { code } from '../../base/quote.ts';
import type { Text } from '../../base/source.ts';
import type { Manifest } from '../manifest.ts';

type DraftAgent = { id: string; task: string } & Record<string, string | number | string[] | undefined>;

/** A manifest to be written. */
export interface Draft {
  name?: string;
  context?: string;
  isolation?: string;
  concurrency?: number;
  gates?: string[];
  agents: DraftAgent[];
}

export const STARTER: Draft = {
  name: 'My first dispatch',
  context: 'What every agent should know goes here.',
  isolation: 'shared',
  agents: [
    { id: 'guide', task: 'Write a getting-started guide.', owns: ['docs/getting-started.md'] },
    {
      id: 'review',
      task: 'Review the guide, and report what a newcomer would trip over.',
      op: 'read-only',
      reads: ['docs/getting-started.md'],
      after: ['guide'],
    },
  ],
};

/** Another tool's plan, as our manifest. */
export function draftOf({ name, isolation, concurrency, agents }: Manifest): Draft {
  const values = (texts: Text[]): string[] | undefined => (texts.length ? texts.map(({ value }) => value) : undefined);
  return {
    name,
    isolation: isolation?.value,
    concurrency,
    agents: agents.map((agent) => ({
      id: agent.id.value,
      op: agent.op?.value,
      wave: agent.wave?.value,
      after: values(agent.after),
      owns: values([...agent.owns, ...agent.tasks.flatMap(({ owns }) => owns)]),
      shares: values(agent.shares),
      tests: values(agent.tests),
      reads: values(agent.reads),
      deletes: values(agent.deletes),
      task: agent.tasks.map(({ text }) => text.value).join('\n\n'),
    })),
  };
}

/** Task text below an agent's heading must not end the section, or pass for its keys. */
const asBody = (task: string): string =>
  readMarkdown(task)
    .lines.map(({ kind, title, text }) =>
      kind === 'heading'
        ? `**${title}**`
        : kind === 'text'
          ? text.replace(
              /^(\s*(?:[-*+] )?\**(?:owns|shares|deletes|run|reads|tests|after|wave|uses|op|find|replace|tasks?|id))(\**):/i,
              '$1$2 —',
            )
          : text,
    )
    .join('\n');

function asMarkdown({ name, context, agents, ...settings }: Draft): string {
  const sections = agents.map(({ id, task, ...keys }) => {
    const items = Object.entries(keys).flatMap(([key, value]) =>
      value === undefined ? [] : `- ${key}: ${Array.isArray(value) ? value.map(code).join(', ') : value}\n`,
    );
    return `## Agent: ${id}\n${items.join('')}\n${asBody(task)}`;
  });
  const front = Object.values(settings).some(Boolean) ? `---\n${stringify(settings)}---\n` : '';
  return `${front}${[`# ${name ?? 'Dispatch'}`, ...(context ? [context] : []), ...sections].join('\n\n')}\n`;
}

/** `schema` is where an editor finds the schema. */
export function writeManifest(draft: Draft, format: 'markdown' | 'yaml' | 'json', schema: string): string {
  if (format === 'json') return `${JSON.stringify({ $schema: schema, ...draft }, null, 2)}\n`;
  return format === 'yaml'
    ? `# yaml-language-server: $schema=${schema}\n${stringify(draft, { lineWidth: 0 })}`
    : asMarkdown(draft);
}
