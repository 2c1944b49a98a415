import { installed } from '../driver/packages.js';

const call = (name, input) => ({ name, input });

/** It has no `spawn`, as its hooks do not say which subagent calls. */
export const gemini = {
  name: 'gemini',
  hooks: 'gemini',
  tools: {
    shell: ({ command, more }) => call('run_shell_command', { command, ...more }),
    read: ({ path, lines }) => call('read_file', { file_path: path, start_line: lines?.[0], end_line: lines?.[1] }),
    edit: ({ path, before, after }) =>
      call('replace', { file_path: path, old_string: before, new_string: after, instruction: 'Edit.' }),
    write: ({ path, content }) => call('write_file', { file_path: path, content }),
  },
  launch({ repo, home, url, prompt, settings }) {
    repo.write(`${home}/.gemini/settings.json`, {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
      ...settings,
    });
    const trees = `${repo.dir}.worktrees`;
    return {
      argv: [
        ...[process.execPath, installed('gemini', '@google/gemini-cli/bundle/gemini.js')],
        ...['-p', prompt, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo'],
        ...(repo.has(trees) ? ['--include-directories', trees] : []),
      ],
      env: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    };
  },
};
