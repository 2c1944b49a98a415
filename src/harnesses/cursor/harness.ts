import type { Harness } from '../harness.ts';
export const cursor: Harness = {
  name: 'cursor',
  vocabulary: {
    tools: { edit: ['delete', 'strreplace'], shell: ['shell'] },
    fields: { cwd: ['workspace_roots'], session: ['conversation_id'], directory: ['working_directory'] },
  },
  dialects: [
    {
      recognises: (payload) => 'conversation_id' in payload || 'cursor_version' in payload,
      knows: 'nothing',
      refuse: (reason) => ({ permission: 'deny', agent_message: reason, user_message: reason }),
    },
  ],
  settings: ['.cursor/hooks.json'],
};
