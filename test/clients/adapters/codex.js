import { installed } from '../driver/packages.js';

const shell = (cmd, more) => ({ name: 'exec_command', input: { cmd, login: false, ...more } });
const agents = (name, input) => ({ name, input, namespace: 'multi_agent_v1' });
const patch = (body) => ({ name: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` });

/** How a GPT model changes files, in any client. */
export const PATCHES = {
  edit: ({ path, before, after }) => patch(`*** Update File: ${path}\n@@\n-${before}\n+${after}`),
  write: ({ path, content }) => patch(`*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}`),
};

export const codex = {
  name: 'codex',
  hooks: 'codex',
  tools: {
    ...PATCHES,
    shell: ({ command, more }) => shell(command, more),
    read: ({ path, lines }) => shell(lines ? `sed -n ${lines}p ${path}` : `cat ${path}`),
    spawn: ({ type, prompt, more }) => agents('spawn_agent', { agent_type: type, message: prompt, ...more }),
  },
  /** A spawn returns at once, with the id to wait for. */
  followUps: (steps, shown) =>
    steps[0].kind === 'spawn'
      ? [...shown.matchAll(/"agent_id":"(.+?)"/g)].map(([, id]) => [
          agents('wait_agent', { targets: [id], timeout_ms: 60_000 }),
        ])
      : [],
  /** Its own sandbox keeps .git read-only, where an agent could neither commit nor end its turn. */
  launch({ repo, home, url, prompt, sandbox = 'danger-full-access' }) {
    repo.write(
      `${home}/.codex/config.toml`,
      `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
`,
    );
    return {
      argv: [
        ...[process.execPath, installed('codex', '@openai/codex/bin/codex.js')],
        ...['exec', '--trust', '--dangerously-bypass-hook-trust', '--sandbox', sandbox, prompt],
      ],
      env: { CODEX_HOME: `${home}/.codex` },
    };
  },
};
