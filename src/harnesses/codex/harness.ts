import { doubleQuoted } from '../../base/quote.ts';
import { CLAUDE_LIFECYCLE, claudeSample } from '../claude/harness.ts';
import type { Harness, Subagent } from '../harness.ts';

const WRITERS = 'Bash|apply_patch|mcp__.*|spawn_agent';

function writeDefinition({ name, description, brief, readOnly, writes }: Subagent): string {
  const lines = brief.split('\n').map((line) => doubleQuoted(line).slice(1, -1));
  return [
    `name = ${doubleQuoted(name)}`,
    `description = ${doubleQuoted(description)}`,
    ...(readOnly && !writes ? ['sandbox_mode = "read-only"'] : []),
    `developer_instructions = """\n${lines.join('\n')}\n"""`,
  ].join('\n');
}

/** Its hook calls and replies have the form of Claude Code's. */
export const codex: Harness = {
  name: 'codex',
  vocabulary: {
    tools: {
      patch: ['apply_patch'],
      shell: ['shell'],
      spawn: ['spawn_agent'],
      harmless: ['web_search', 'update_plan', 'wait_agent'],
    },
    fields: {
      command: ['input', 'patch'],
      directory: ['workdir'],
      spawnedType: ['agent_type'],
      prompt: ['message'],
      spawned: ['agent_id'],
    },
  },
  dialects: [],
  settings: ['.codex/hooks.json', '.codex/config.toml'],
  hooks: {
    events: { PreToolUse: WRITERS, PostToolUse: WRITERS },
    ...CLAUDE_LIFECYCLE,
    proviso: 'Codex skips a new hook until you trust it: open /hooks there.',
    sample: claudeSample,
  },
  definitions: {
    dir: '.codex/agents',
    extension: 'toml',
    write: writeDefinition,
    readOnlyTypes: ['explorer'],
    isReadOnly: (definition) => /^sandbox_mode\s*=\s*["']read-only/m.test(definition),
  },
  skill: '.agents/skills/lint-briefs/SKILL.md',
};
