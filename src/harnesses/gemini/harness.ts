import type { Harness } from '../harness.ts';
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
    fields: { all: ['allow_multiple'], directory: ['dir_path'], background: ['is_background'] },
  },
  dialects: [
    {
      recognises: ({ hook_event_name: name }) => name === 'BeforeTool' || name === 'AfterTool',
      knows: 'nothing',
      refuse: (reason) => ({ decision: 'deny', reason }),
    },
  ],
  settings: ['.gemini/settings.json'],
};
