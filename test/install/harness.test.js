import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, Repo, scratchDir } from '../support/repo.js';

const commandIn = (repo, file) => JSON.parse(repo.read(file)).hooks.PreToolUse.at(-1).hooks[0].command;

describe.each([
  ['claude', '.claude/settings.json'],
  ['codex', '.codex/hooks.json'],
])('%s', (harness, file) => {
  test('it merges into existing settings, changes nothing a second time, and can be undone', () => {
    const theirs = `${JSON.stringify({ model: 'x', hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'mine' }] }] } }, null, '\t')}\n`;
    const repo = new Repo({ [file]: theirs });
    expect(repo.must('install', harness).stdout).toContain('Self-test passed');
    const installed = repo.read(file);
    expect(installed).not.toMatch(/npx|\/dist\//);
    repo.must('install', harness);
    expect(repo.read(file)).toBe(installed);
    repo.must('uninstall', harness);
    expect(repo.read(file)).toBe(theirs);
  });

  test('broken settings are left alone, with the position of the fault', () => {
    const repo = new Repo({ [file]: '{\n  "a": 1 "b": 2 }' });
    expect(repo.cli('install', harness)).toMatchObject({ status: 2, stderr: expect.stringContaining(`${file}:2:10`) });
    expect(repo.git('status', '--porcelain')).toBe('');
  });
});

test('with no run open the hook needs nothing but the shell; with one, it refuses from any tree', () => {
  const repo = new Repo(['src/a.ts', 'b.ts'], { name: 'my répo' });
  repo.must('install', 'claude');
  const command = commandIn(repo, '.claude/settings.json');
  const input = JSON.stringify(repo.payload('a', 'Bash', { command: 'git stash' }));
  const bare = scratchDir();
  symlinkSync('/bin/sh', `${bare}/sh`);
  repo.write('.git/lint-briefs/launch.sh', 'echo started');
  expect(repo.spawn('sh', ['-c', command], { input, env: { PATH: bare } })).toMatchObject({
    status: 0,
    stdout: '',
    stderr: '',
  });

  repo.start({ agents: [agent('a', 'src/a.ts'), agent('b', 'b.ts', { isolation: 'worktree' })] });
  for (const cwd of ['.', 'src', repo.status('b').dir])
    expect(repo.spawn('sh', ['-c', command], { input, cwd }).stdout).toContain('"deny"');
});

test('--one-writer adds the end of a session, and installing without it takes that out', () => {
  const repo = new Repo();
  repo.must('install', 'claude', '--one-writer');
  expect(JSON.parse(repo.read('.claude/settings.json')).hooks.SessionEnd[0].hooks[0].command).toContain('--one-writer');
  repo.must('install', 'claude');
  expect(repo.read('.claude/settings.json')).not.toMatch(/SessionEnd|one-writer/);
  repo.must('uninstall', 'claude');
  expect([repo.has('.claude/settings.json'), repo.has('.claude/agents')]).toEqual([false, true]);
});

test('the skill is installed, and an edited one is kept', () => {
  const [repo, file] = [new Repo(), '.claude/skills/lint-briefs/SKILL.md'];
  repo.must('install', 'skill');
  expect(repo.read(file)).toMatch(/^---\nname: lint-briefs\n/);
  expect(repo.write(file, repo.read(file).replace('Plan first', 'Think')).cli('uninstall', 'skill').status).toBe(2);
  expect(repo.read(file)).toContain('Think');
});
