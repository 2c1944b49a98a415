import { clip } from '../base/words.ts';
import { HARNESS_FILES } from '../harnesses/files.ts';
import type { PlannedAgent } from '../plan/plan.ts';
import { oneLine } from './markdown.ts';
import type { BriefSetting, BriefTarget } from './setting.ts';

interface Wrapper {
  extension: string;
  defaultDir: string;
  wrap(brief: string, agent: PlannedAgent, name: string, setting: BriefSetting): string;
}

/** A double-quoted string that YAML and TOML both read back as `text`. */
const quoted = (text: string): string =>
  JSON.stringify(text.toWellFormed()).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const description = (agent: PlannedAgent): string =>
  // Claude Code ends the front matter at the first `---` that it finds.
  quoted(
    `Use only when the dispatcher starts "${agent.id}": ${clip(oneLine(agent.tasks[0]?.text.value ?? ''), 120)}`,
  ).replace(/-(?=--)/g, '\\u002d');

/** How each harness wants a subagent defined. */
export const WRAPPERS: Record<BriefTarget, Wrapper> = {
  markdown: { extension: 'md', defaultDir: 'briefs', wrap: (brief) => brief },
  claude: {
    extension: 'md',
    defaultDir: HARNESS_FILES.claude.agents,
    wrap: (brief, agent, name, { runCommand }) =>
      [
        '---',
        `name: ${/^[a-z]/.test(name) && !/^(?:true|false|null|yes|no|on|off|y|n)$/.test(name) ? name : quoted(name)}`,
        `description: ${description(agent)}`,
        ...(agent.op === 'read-only' ? [`tools: Read, Grep, Glob, Bash${agent.writes.length ? ', Write' : ''}`] : []),
        // In a run the worktree is ours; asking Claude Code for one would make a second.
        ...(agent.isolation === 'worktree' && !runCommand ? ['isolation: worktree'] : []),
        '---',
        '',
        brief,
      ].join('\n'),
  },
  codex: {
    extension: 'toml',
    defaultDir: HARNESS_FILES.codex.agents,
    wrap(brief, agent, name) {
      const lines = brief.split('\n').map((line) => quoted(line).slice(1, -1));
      return [
        `name = ${quoted(name)}`,
        `description = ${description(agent)}`,
        ...(agent.op === 'read-only' && !agent.writes.length ? ['sandbox_mode = "read-only"'] : []),
        `developer_instructions = """\n${lines.join('\n')}\n"""`,
      ].join('\n');
    },
  },
};
