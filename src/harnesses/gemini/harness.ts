import type { Harness } from '../harness.ts';

const WRITERS = 'run_shell_command|replace|write_file|mcp_.*';

export const gemini: Harness = {
  name: 'gemini',
  vocabulary: {
    events: { beforetool: 'before', aftertool: 'after' },
    tools: {
      read: ['read_file'],
      edit: ['replace'],
      write: ['write_file'],
      shell: ['run_shell_command'],
      harmless:
        'list_directory grep_search search_file_content read_many_files web_fetch google_web_search write_todos'.split(
          ' ',
        ),
    },
    fields: {
      offset: ['start_line'],
      lastLine: ['end_line'],
      all: ['allow_multiple'],
      directory: ['dir_path'],
      background: ['is_background'],
    },
  },
  dialects: [
    {
      recognises: ({ hook_event_name: name }) => name === 'BeforeTool' || name === 'AfterTool',
      knows: 'nothing',
      refuse: (reason) => ({ decision: 'deny', reason }),
      warn: (systemMessage) => ({ systemMessage }),
    },
  ],
  settings: ['.gemini/settings.json'],
  hooks: {
    events: { BeforeTool: `^(${WRITERS})$`, AfterTool: `^(${WRITERS}|read_file)$` },
    starts: [],
    perSecond: 1000,
    rules: {
      comments: true,
      offSwitch: { path: ['hooksConfig', 'enabled'], value: false },
      user: (env, home) => ({ file: `${env.GEMINI_CLI_HOME || home}/.gemini/settings.json` }),
    },
    next: 'Gemini CLI does not say which agent calls, so the guard works only in a run. Start each agent as a process of its own, with LINT_BRIEFS_AGENT=<id>.',
    proviso: 'Gemini CLI reads this hook only when it starts in the root of the repository, and trusts that folder.',
    sample: (cwd, _, command) => ({
      hook_event_name: 'BeforeTool',
      cwd,
      session_id: 'test',
      tool_name: 'run_shell_command',
      tool_input: { command },
    }),
  },
};
