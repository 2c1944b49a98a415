import { frontMatter } from '../../base/front-matter.ts';
import { doubleQuoted } from '../../base/quote.ts';
import type { Harness, Hooks, Subagent } from '../harness.ts';
import { claudePermissions } from './permissions.ts';
import { CLAUDE_SETTINGS } from './settings.ts';

const AGENTS = '.claude/agents';
const WRITERS = 'Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|mcp__.*';

export const claudeRefusal = (reason: string): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
});

export const CLAUDE_LIFECYCLE = {
  starts: ['SessionStart', 'SubagentStart'],
  ends: { session: 'SessionEnd', subagent: 'SubagentStop' },
};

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
    events: {
      pretooluse: 'before',
      posttooluse: 'after',
      posttoolusefailure: 'failed',
      sessionstart: 'start',
      subagentstart: 'start',
      sessionend: 'end',
      subagentstop: 'end',
    },
    tools: {
      read: ['read'],
      edit: ['edit', 'multiedit', 'notebookedit'],
      write: ['write'],
      shell: ['bash', 'powershell', 'monitor'],
      spawn: ['agent', 'task'],
      stop: ['taskstop'],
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
      output: ['tool_response'],
      again: ['stop_hook_active'],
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
      prompt: ['prompt'],
      task: ['description'],
      spawnCall: ['toolUseId'],
      spawned: ['agentId'],
      status: ['status'],
      stopped: ['task_id'],
    },
  },
  dialects: [
    {
      recognises: () => true,
      knows: 'subagents',
      refuse: claudeRefusal,
      notify: (additionalContext, { hook_event_name: hookEventName }) => ({
        hookSpecificOutput: { hookEventName, additionalContext },
      }),
      warn: (systemMessage) => ({ systemMessage }),
      hold: (reason) => ({ decision: 'block', reason }),
      // An internal layout, so nothing may depend on the file being there.
      filesOf({ transcript_path: path }, id) {
        const stem = `${String(path).replace(/\.jsonl$/, '')}/subagents/agent-${id}`;
        return typeof path === 'string' && /^[\w-]+$/.test(id)
          ? { transcript: `${stem}.jsonl`, spawn: `${stem}.meta.json` }
          : undefined;
      },
    },
  ],
  settings: ['.claude/settings.json', '.claude/settings.local.json'],
  projectVariable: 'CLAUDE_PROJECT_DIR',
  hooks: {
    events: {
      PreToolUse: `${WRITERS}|Agent`,
      PostToolUse: `${WRITERS}|Read|Agent|TaskStop`,
      PostToolUseFailure: `${WRITERS}|Agent`,
    },
    ...CLAUDE_LIFECYCLE,
    rules: CLAUDE_SETTINGS,
    proviso: 'Claude Code reads this hook only when it starts in the root of the repository, not in a folder below.',
    watched: AGENTS,
    next: `If Claude Code is running and had no ${AGENTS} folder, restart it, so that it will see new subagents.`,
    sample: claudeSample,
  },
  definitions: {
    dir: AGENTS,
    extension: 'md',
    makesWorktrees: true,
    write: writeDefinition,
    writingTypes: ['general-purpose', 'statusline-setup'],
    readOnlyTypes: ['Explore', 'Plan', 'claude-code-guide'],
    isReadOnly(definition) {
      const tools = /^tools:(.*(?:\n\s*- .*)*)/m.exec(definition.slice(0, frontMatter(definition)?.end ?? 0))?.[1];
      return !!tools?.trim() && !/\b(?:Edit|MultiEdit|Write|NotebookEdit)\b|\*|mcp__/.test(tools);
    },
  },
  permissions: { where: '`.claude/settings.local.json`', from: claudePermissions },
  skill: '.claude/skills/lint-briefs/SKILL.md',
};
