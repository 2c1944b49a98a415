import { expect, test } from 'vitest';
import { DROPPED, LOADED } from '../support/claude-settings.js';
import { Repo, scratchDir } from '../support/repo.js';

const [PROJECT, LOCAL] = ['.claude/settings.json', '.claude/settings.local.json'];

function refusal(repo, ...args) {
  const { status, stdout, stderr } = repo.cli('install', ...args);
  expect([status, stdout, repo.git('status', '--porcelain')]).toEqual([2, '', '']);
  return stderr;
}

test.each(DROPPED)('Claude Code would drop %j', (settings, cause) => {
  const said = refusal(new Repo({ [PROJECT]: settings }), 'claude');
  expect(said).toMatch(/\.claude\/settings\.json:\d+:\d+: /);
  expect(said).toContain(cause);
});

test.each(LOADED)('it would load %j', (settings) => {
  const { stdout } = new Repo({ [PROJECT]: settings, [LOCAL]: '{,' }).must('install', 'claude');
  expect(stdout).toContain('only when it starts in the root');
});

test('settings that have gone bad since the install fail the next one, and can still be uninstalled', () => {
  const repo = new Repo();
  repo.must('install', 'claude');
  repo.write(PROJECT, `// Ours.\n${repo.read(PROJECT)}`).commit();
  expect(refusal(repo, 'claude')).toContain('a comment');
  expect(repo.must('uninstall', 'claude').stdout).toContain('Removed');
});

test('the user’s `disableAllHooks` holds whatever the project says, and the local file overrides the project’s', () => {
  const [repo, dir] = [new Repo({ [PROJECT]: { disableAllHooks: false } }), scratchDir()];
  repo.write(`${dir}/.claude/settings.json`, { disableAllHooks: true });
  for (const env of [{ HOME: dir }, { CLAUDE_CONFIG_DIR: `${dir}/.claude` }])
    expect(refusal(repo, 'claude', { env })).toContain(`${dir}/.claude/settings.json:2:22: \`disableAllHooks\``);
  expect(refusal(repo.write(LOCAL, { disableAllHooks: true }).commit(), 'claude')).toContain(LOCAL);
  repo.write(PROJECT, { disableAllHooks: true }).write(LOCAL, { disableAllHooks: false }).must('install', 'claude');
});

test('other harnesses have their own rules', () => {
  const repo = new Repo({
    '.gemini/settings.json': { hooksConfig: { enabled: false } },
    '.codex/hooks.json': '/**/{}',
  });
  expect(refusal(repo, 'gemini')).toContain('`hooksConfig.enabled` is false');
  expect(refusal(repo, 'codex')).toContain('.codex/hooks.json:1:1: a comment');
});
