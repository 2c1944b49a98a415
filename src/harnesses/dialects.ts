import type { Dialect } from './event.ts';

const claudeRefusal = (reason: string): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
});

const cursor: Dialect = {
  recognises: (payload) => 'conversation_id' in payload || 'cursor_version' in payload,
  knows: 'nothing',
  refuse: (reason) => ({ permission: 'deny', agent_message: reason, user_message: reason }),
};

const gemini: Dialect = {
  recognises: ({ hook_event_name: name }) => name === 'BeforeTool' || name === 'AfterTool',
  knows: 'nothing',
  refuse: (reason) => ({ decision: 'deny', reason }),
};

const copilot: Dialect = {
  recognises: (payload) => 'sessionId' in payload || 'toolName' in payload,
  knows: 'sessions',
  refuse: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
};

/** Copilot also loads Claude's settings, and then uses Claude's keys, with a timestamp and no call id. */
const copilotAsClaude: Dialect = {
  recognises: (payload) => 'timestamp' in payload && !('tool_use_id' in payload),
  knows: 'sessions',
  refuse: (reason) => ({ ...copilot.refuse(reason), ...claudeRefusal(reason) }),
};

/** Codex speaks as Claude Code does. */
export const claude: Dialect = { recognises: () => true, knows: 'subagents', refuse: claudeRefusal };

/** The first that recognises a payload reads it. */
export const DIALECTS: Dialect[] = [cursor, gemini, copilot, copilotAsClaude, claude];
