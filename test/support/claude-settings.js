const before = (group) => ({ hooks: { PreToolUse: [group] } });
const wronglyTyped = (keys) => keys.split(' ').map((key) => [{ [key]: 7 }, `\`${key}\` must be`]);

/** Settings with which Claude Code runs none of the file's hooks, and the cause that `install` gives. */
export const DROPPED = [
  ['{\n  // Ours.\n  "model": "sonnet"\n}', '2:3: a comment'],
  ['{\n  "model": "sonnet",\n}', '2:20: a trailing comma'],
  [{ permissions: { allow: 'Bash' } }, '3:14: `permissions.allow` must be a list'],
  [before({ command: 'true' }), '`hooks.PreToolUse[0]` must be an object with `hooks`'],
  [{ disableAllHooks: true }, '2:22: `disableAllHooks` is true'],
  [{ permissions: { defaultMode: 'accept-edits' } }, '`permissions.defaultMode` must be default,'],
  [{ permissions: { additionalDirectories: [7] } }, '`permissions.additionalDirectories[0]` must be a string'],
  [before({ hooks: [{ type: 'script' }] }), '`hooks.PreToolUse[0].hooks[0].type` must be'],
  [before({ hooks: [{ type: 'command', command: 'true', timeout: '7' }] }), 'timeout` must be a number'],
  [{ cleanupPeriodDays: 0 }, 'a whole number above 0'],
  [{ model: null }, '`model` must be a string'],
  [{ statusLine: {} }, 'an object with `command`'],
  [{ enabledPlugins: { 'a@b': 'yes' } }, 'must be a boolean'],
  [{ sandbox: { enabled: 'yes' } }, 'must be a boolean'],
  ...wronglyTyped('env attribution includeCoAuthoredBy companyAnnouncements'),
];

/** Faults that it forgives, and the less usual forms of what is right. */
export const LOADED = [
  '\ufeff{}',
  {
    unknown: 7,
    effortLevel: 7,
    env: { PORT: 7 },
    attribution: false,
    enabledPlugins: { 'a@b': false },
    statusLine: { type: 'command', command: 'true' },
    permissions: { allow: [7, 'bash('], defaultMode: 'manual' },
    hooks: { Stop: [{ command: 'true' }], PreToolUse: [{ hooks: [{ type: 'command', command: 'true', more: 1 }] }] },
  },
];
