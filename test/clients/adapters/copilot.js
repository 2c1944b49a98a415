import { installed } from '../driver/packages.js';
import { PATCHES } from './codex.js';

const call = (name, input) => ({ name, input });

const withModel = (tools, provider) => ({
  name: 'copilot',
  hooks: 'claude',
  tools: {
    shell: ({ command, more }) => call('bash', { command, description: 'Step', ...more }),
    read: ({ path, lines }) => call('view', { path, view_range: lines }),
    spawn: ({ who, type = 'general-purpose', prompt, more }) =>
      call('task', { name: who, description: who, agent_type: type, prompt, mode: 'sync', ...more }),
    ...tools,
  },
  launch({ repo, home, url, prompt, trusted = true }) {
    if (trusted) repo.write(`${home}/.copilot/config.json`, { trustedFolders: [repo.dir] });
    return {
      argv: [
        installed('copilot', `@github/copilot-linux-${process.arch}/copilot`),
        ...['-p', prompt, '--allow-all-tools', '--allow-all-paths', '--no-auto-update'],
      ],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_PROVIDER_API_KEY: 'dummy',
        ...provider(url),
      },
    };
  },
});

export const copilot = withModel(
  {
    edit: ({ path, before, after }) => call('edit', { path, old_str: before, new_str: after }),
    write: ({ path, content }) => call('create', { path, file_text: content }),
  },
  (url) => ({ COPILOT_PROVIDER_TYPE: 'anthropic', COPILOT_PROVIDER_BASE_URL: url, COPILOT_MODEL: 'claude-sonnet-4.5' }),
);

export const copilotWithGpt = withModel(PATCHES, (url) => ({
  COPILOT_PROVIDER_WIRE_API: 'responses',
  COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
  COPILOT_MODEL: 'gpt-5.4',
}));
