// What `install` believes of Claude Code's settings, held against the client.
import { expect, test } from 'vitest';
import { DROPPED, LOADED } from '../support/claude-settings.js';
import { Repo } from '../support/repo.js';
import { claude } from './adapters/claude.js';
import { play } from './driver/play.js';

const SessionStart = [{ hooks: [{ type: 'command', command: 'touch "$HOME/ran"' }] }];

async function runsHook(settings, options, files) {
  const withHook =
    typeof settings === 'string'
      ? settings.replace('{', `{"hooks": ${JSON.stringify({ SessionStart })}${settings.endsWith('{}') ? '' : ','}`)
      : { ...settings, hooks: { ...settings.hooks, SessionStart } };
  const repo = new Repo({ '.claude/settings.json': withHook, 'sub/a.txt': '', ...files });
  return repo.has(`${(await play(claude, repo, {}, options)).home}/ran`);
}

test.concurrent.each(DROPPED)('no hook runs with %j', async (settings) => {
  expect(await runsHook(settings)).toBe(false);
});

test.concurrent.each(LOADED)('hooks run with %j', async (settings) => {
  expect(await runsHook(settings)).toBe(true);
});

test('a project’s hook runs only from the root, and not if the user has switched hooks off', async () => {
  expect(await runsHook({}, { cwd: 'sub' })).toBe(false);
  expect(await runsHook({ disableAllHooks: false }, { settings: { disableAllHooks: true } })).toBe(false);
  const local = { '.claude/settings.local.json': { disableAllHooks: false } };
  expect(await runsHook({ disableAllHooks: true }, {}, local)).toBe(true);
});
