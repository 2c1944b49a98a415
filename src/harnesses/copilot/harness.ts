import { claudeRefusal } from '../claude/harness.ts';
import type { Dialect, Harness } from '../harness.ts';

const own: Dialect = {
  recognises: (payload) => 'sessionId' in payload || 'toolName' in payload,
  knows: 'sessions',
  phaseOf(payload) {
    if ('toolResult' in payload || 'error' in payload) return 'after';
    return 'reason' in payload && !('toolName' in payload) ? 'end' : undefined;
  },
  refuse: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
};

/** Copilot also loads Claude's settings, and then uses Claude's keys, with a timestamp and no call id. */
const asClaude: Dialect = {
  recognises: (payload) =>
    'parent_agent_id' in payload || ('timestamp' in payload && !('tool_use_id' in payload) && !own.recognises(payload)),
  knows: 'subagents',
  // A subagent's start is the one event that comes without its name.
  phaseOf: (payload) => ('agentName' in payload ? 'start' : undefined),
  // Each subagent has a session id of its own.
  parentOf: ({ parent_agent_id: parent }) => (typeof parent === 'string' && parent ? parent : undefined),
  refuse: (reason) => ({ ...own.refuse(reason), ...claudeRefusal(reason) }),
  // It looks in one place before a call, and in the other after it.
  notify: (additionalContext, { hook_event_name: hookEventName }) => ({
    additionalContext,
    hookSpecificOutput: { hookEventName, additionalContext },
  }),
  hold: (reason) => ({ decision: 'block', reason }),
};

export const copilot: Harness = {
  name: 'copilot',
  vocabulary: {
    tools: {
      read: ['view'],
      edit: ['str_replace_editor', 'str_replace'],
      write: ['create'],
      harmless: ['web_fetch', 'report_intent'],
    },
    toolFor(tool, { command }) {
      // A GPT model's patch comes under the name of Claude's tool, as bare text.
      if (tool === 'edit' && typeof command === 'string') return 'apply_patch';
      return tool === 'str_replace_editor' && (command === 'view' || command === 'create') ? command : undefined;
    },
    fields: {
      session: ['sessionId'],
      subagent: ['agentId'],
      agentType: ['agentType'],
      tool: ['toolName'],
      input: ['toolArgs'],
      path: ['path'],
      content: ['file_text'],
      lines: ['view_range'],
      old: ['old_str'],
      new: ['new_str'],
    },
  },
  dialects: [asClaude, own],
  settings: [],
};
