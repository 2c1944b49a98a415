// What makes Claude Code drop a whole settings file, hooks and all, in silence. It forgives a fault in other keys.

import { list } from '../../base/words.ts';
import type { SettingsRules } from '../harness.ts';
import { demand, isMap, misfitIn, type Shape } from '../install/shape.ts';

const each = (keys: string, shape: Shape): Record<string, Shape> =>
  Object.fromEntries(keys.split(' ').map((key) => [key, shape]));

const oneOf =
  (words: string): Shape =>
  (value) =>
    demand(words.split(' ').includes(value as string), list(words.split(' '), 20, 'or'));

/** An object that has a key, besides its shape. */
const having =
  (key: string, shape: Shape): Shape =>
  (value) =>
    misfitIn(value, shape) ?? demand(key in (value as object), `an object with \`${key}\``);

const COMMAND = having('command', { command: 'string', timeout: 'number' });
const TYPED = having('type', { type: oneOf('command prompt agent http mcp_tool') });
const HANDLER: Shape = (value) =>
  misfitIn(value, TYPED) ?? (isMap(value) && value.type === 'command' ? misfitIn(value, COMMAND) : undefined);

export const settingsShape = (): Record<string, Shape> => ({
  ...each('$schema apiKeyHelper awsCredentialExport awsAuthRefresh otelHeadersHelper', 'string'),
  ...each('model outputStyle language agent autoUpdatesChannel plansDirectory', 'string'),
  ...each('includeCoAuthoredBy includeGitInstructions enableAllProjectMcpServers disableAllHooks', 'boolean'),
  ...each('respectGitignore spinnerTipsEnabled alwaysThinkingEnabled autoMemoryEnabled', 'boolean'),
  ...each('availableModels enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements claudeMdExcludes', [
    'string',
  ]),
  ...each('env worktree', {}),
  ...each('statusLine fileSuggestion', having('type', COMMAND)),
  cleanupPeriodDays: (days) => demand(Number.isInteger(days) && Number(days) > 0, 'a whole number above 0'),
  attribution: (value) => (typeof value === 'boolean' ? undefined : misfitIn(value, each('commit pr', 'string'))),
  enabledPlugins: { '*': (value) => (Array.isArray(value) ? undefined : misfitIn(value, 'boolean')) },
  sandbox: { enabled: 'boolean' },
  permissions: {
    ...each('allow deny ask', (rules) => demand(Array.isArray(rules), 'a list')),
    additionalDirectories: ['string'],
    defaultMode: oneOf('default manual acceptEdits plan auto dontAsk bypassPermissions'),
    disableBypassPermissionsMode: 'string',
  },
  // At other events it skips only the faulty entry.
  hooks: each('PreToolUse PermissionRequest', [having('hooks', { matcher: 'string', hooks: [HANDLER] })]),
});

export const CLAUDE_SETTINGS: SettingsRules = {
  shape: settingsShape,
  offSwitch: { path: ['disableAllHooks'], value: true },
  user: (env, home) => ({ file: `${env.CLAUDE_CONFIG_DIR || `${home}/.claude`}/settings.json`, wins: true }),
};
