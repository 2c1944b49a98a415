import { doubleQuoted } from '../../base/quote.ts';
import type { Harness, Hooks, Subagent } from '../harness.ts';

const AGENTS = '.claude/agents';
const WRITERS = 'Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|mcp__.*';

export const claudeRefusal = (reason: string): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
});

export const claudeSample: Hooks['sample'] = (cwd, agentType, command) => ({
  hook_event_name: 'PreToolUse',
  cwd,
  session_id: 'test',
  agent_id: 'test',
  agent_type: agentType,
  tool_name: 'Bash',
  tool_input: { command },
});

function writeDefinition({ name, description, brief, readOnly, writes, needsWorktree }: Subagent): string {
  const isPlain = /^[a-z]/.test(name) && !/^(?:true|false|null|yes|no|on|off|y|n)$/.test(name);
  return [
    '---',
    `name: ${isPlain ? name : doubleQuoted(name)}`,
    // The front matter ends at the first `---` that Claude Code finds.
    `description: ${doubleQuoted(description).replace(/-(?=--)/g, '\\u002d')}`,
    ...(readOnly ? [`tools: Read, Grep, Glob, Bash${writes ? ', Write' : ''}`] : []),
    ...(needsWorktree ? ['isolation: worktree'] : []),
    '---',
    '',
    brief,
  ].join('\n');
}

export const claude: Harness = {
  name: 'claude',
  vocabulary: {
    events: { pretooluse: 'before', posttooluse: 'after', posttoolusefailure: 'failed', sessionend: 'end' },
    tools: {
      read: ['read'],
      edit: ['edit', 'multiedit', 'notebookedit'],
      write: ['write'],
      shell: ['bash', 'powershell', 'monitor'],
      spawn: ['agent', 'task'],
      harmless:
        'grep glob ls webfetch websearch toolsearch skill todowrite askuserquestion taskoutput bashoutput'.split(' '),
    },
    backgroundShells: ['monitor'],
    windowsShells: ['powershell'],
    fields: {
      event: ['hook_event_name'],
      cwd: ['cwd'],
      session: ['session_id'],
      callId: ['tool_use_id'],
      subagent: ['agent_id'],
      agentType: ['agent_type'],
      tool: ['tool_name'],
      input: ['tool_input'],
      path: ['file_path', 'notebook_path'],
      content: ['content'],
      edits: ['edits'],
      old: ['old_string'],
      new: ['new_string'],
      all: ['replace_all'],
      offset: ['offset'],
      limit: ['limit'],
      command: ['command'],
      background: ['run_in_background'],
      spawnedType: ['subagent_type'],
      isolation: ['isolation'],
    },
  },
  dialects: [{ recognises: () => true, knows: 'subagents', refuse: claudeRefusal }],
  settings: ['.claude/settings.json', '.claude/settings.local.json'],
  projectVariable: 'CLAUDE_PROJECT_DIR',
  hooks: {
    events: { PreToolUse: `${WRITERS}|Agent`, PostToolUse: `${WRITERS}|Read`, PostToolUseFailure: WRITERS },
    end: 'SessionEnd',
    offSwitch: 'disableAllHooks',
    watched: AGENTS,
    next: `If Claude Code is running and had no ${AGENTS} folder, restart it, so that it will see new subagents.`,
    sample: claudeSample,
  },
  definitions: { dir: AGENTS, extension: 'md', makesWorktrees: true, write: writeDefinition },
  skill: '.claude/skills/lint-briefs/SKILL.md',
};
