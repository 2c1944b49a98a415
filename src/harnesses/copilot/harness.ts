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
  ...own,
  recognises: (payload) => 'timestamp' in payload && !('tool_use_id' in payload),
  refuse: (reason) => ({ ...own.refuse(reason), ...claudeRefusal(reason) }),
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
    toolFor: (tool, { command }) =>
      tool === 'str_replace_editor' && (command === 'view' || command === 'create') ? command : undefined,
    fields: {
      session: ['sessionId'],
      subagent: ['agentId'],
      agentType: ['agentType'],
      tool: ['toolName'],
      input: ['toolArgs'],
      path: ['path', 'filePath'],
      content: ['file_text'],
      old: ['old_str', 'oldString'],
      new: ['new_str', 'newString'],
    },
  },
  dialects: [own, asClaude],
  settings: [],
};
