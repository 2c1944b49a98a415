import { installed } from '../driver/packages.js';

const call = (name, input) => ({ name, input });

export const opencode = {
  name: 'opencode',
  hooks: 'opencode',
  tools: {
    shell: ({ command, more }) => call('bash', { command, description: 'Step', ...more }),
    read: ({ path, lines }) =>
      call('read', { filePath: path, ...(lines && { offset: lines[0], limit: lines[1] - lines[0] + 1 }) }),
    edit: ({ path, before, after }) => call('edit', { filePath: path, oldString: before, newString: after }),
    write: ({ path, content }) => call('write', { filePath: path, content }),
    spawn: ({ who, type = 'general', prompt, more }) =>
      call('task', { description: who, subagent_type: type, prompt, ...more }),
  },
  launch({ repo, home, url, prompt, model = 'anthropic/claude-sonnet-4-5' }) {
    repo.write(`${home}/.config/opencode/opencode.json`, {
      autoupdate: false,
      share: 'disabled',
      model,
      provider: { [model.split('/')[0]]: { options: { baseURL: `${url}/v1`, apiKey: 'dummy' } } },
      permission: { external_directory: 'allow' },
    });
    return {
      argv: [installed('opencode', `opencode-linux-${process.arch}/bin/opencode`), 'run', prompt],
      env: {
        // At its start it tries to install its plugin types.
        npm_config_offline: 'true',
        npm_config_registry: url,
        npm_config_fetch_retries: '0',
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      },
    };
  },
};
