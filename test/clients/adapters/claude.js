import { installed } from '../driver/packages.js';

const call = (name, input) => ({ name, input });

export const claude = {
  name: 'claude',
  hooks: 'claude',
  tools: {
    shell: ({ command, more }) => call('Bash', { command, description: 'Step', ...more }),
    read: ({ path, lines }) =>
      call('Read', { file_path: path, ...(lines && { offset: lines[0], limit: lines[1] - lines[0] + 1 }) }),
    edit: ({ path, before, after }) => call('Edit', { file_path: path, old_string: before, new_string: after }),
    write: ({ path, content }) => call('Write', { file_path: path, content }),
    spawn: ({ who, type = 'general-purpose', prompt, more }) =>
      call('Agent', { description: who, subagent_type: type, prompt, run_in_background: false, ...more }),
  },
  /** `permissions` are the arguments that spare it prompts; a test of what prompts gives its own. */
  launch({ repo, home, url, prompt, settings, permissions }) {
    if (settings) repo.write(`${home}/.claude/settings.json`, settings);
    const trees = { permissions: { additionalDirectories: [`${repo.dir}.worktrees`] } };
    const lenient = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash', '--settings', JSON.stringify(trees)];
    return {
      argv: [
        installed('claude', `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
        ...['-p', prompt, '--output-format', 'stream-json', '--verbose', ...(permissions ?? lenient)],
      ],
      env: {
        CLAUDE_CONFIG_DIR: `${home}/.claude`,
        CLAUDE_CODE_TMPDIR: `${home}/tmp`,
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'dummy',
        CLAUDE_CODE_MAX_RETRIES: '0',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
        DISABLE_TELEMETRY: '1',
        DISABLE_ERROR_REPORTING: '1',
        DISABLE_AUTOUPDATER: '1',
      },
    };
  },
};
