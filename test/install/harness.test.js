import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, Repo, scratchDir } from '../support/repo.js';

const commandIn = (repo, file) => JSON.parse(repo.read(file)).hooks.PreToolUse.at(-1).hooks[0].command;

describe.each([
  ['claude', '.claude/settings.json'],
  ['codex', '.codex/hooks.json'],
  ['gemini', '.gemini/settings.json'],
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

test('a hook of an earlier release is replaced', () => {
  const old = { hooks: [{ type: 'command', command: ': lint-briefs guard; d=$PWD/. h=; exit 0' }] };
  const repo = new Repo({ '.claude/settings.json': { hooks: { PreToolUse: [old] } } });
  repo.must('install', 'claude');
  expect(JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse).toHaveLength(1);
  expect(commandIn(repo, '.claude/settings.json')).toContain('launch.sh');
});

test('Gemini’s hook has its timeout in milliseconds, and is for runs alone', () => {
  const repo = new Repo({ '.gemini/settings.json': '// Ours.\n{}' });
  expect(repo.must('install', 'gemini').stdout).not.toContain('with or without a plan');
  expect(repo.read('.gemini/settings.json')).toContain('"timeout": 30000');
  expect(repo.read('.gemini/settings.json')).not.toContain('SessionStart');
});

test('installing again changes the mode, and --runs-only needs no lifecycle events', () => {
  const repo = new Repo();
  repo.must('install', 'claude', '--one-writer');
  expect(JSON.parse(repo.read('.claude/settings.json')).hooks.SessionEnd[0].hooks[0].command).toContain('--one-writer');
  repo.must('install', 'claude', '--runs-only');
  expect(repo.read('.claude/settings.json')).not.toMatch(/SessionEnd|one-writer/);
  repo.must('uninstall', 'claude');
  expect([repo.has('.claude/settings.json'), repo.has('.claude/agents')]).toEqual([false, true]);
});

/** Sends an event through the hook that is installed for it. */
function fire(repo, hook_event_name, fields, options) {
  const { command } = JSON.parse(repo.read('.claude/settings.json')).hooks[hook_event_name][0].hooks[0];
  const input = JSON.stringify(repo.payload(null, 'Bash', { command: 'git stash' }, { hook_event_name, ...fields }));
  const { status, stdout, stderr } = repo.spawn('/bin/sh', ['-c', command], { input, ...options });
  expect([status, stderr]).toEqual([0, '']);
  return stdout;
}

test('the hook starts the guard only while an agent has company', () => {
  const repo = new Repo(['a.ts']);
  repo.must('install', 'claude');
  const launcher = '.git/lint-briefs/launch.sh';
  repo.write(launcher, `echo x >>"$0.count"\n${repo.read(launcher)}`);
  const startsGuard = () => {
    repo.write(`${launcher}.count`, '');
    fire(repo, 'PreToolUse');
    fire(repo, 'PostToolUse');
    return !!repo.read(`${launcher}.count`);
  };
  const subagent = { agent_id: 'a', agent_type: 'Explore' };
  const steps = [['SessionStart'], ['SubagentStart', subagent], ['SubagentStop', subagent], ['SessionEnd']];
  expect(steps.map((step) => fire(repo, ...step) || startsGuard())).toEqual([false, true, false, false]);
});

test('a guard that cannot start does not fail the hook, and the user is told', () => {
  const repo = new Repo();
  repo.must('install', 'claude');
  repo.write('.git/lint-briefs/launch.sh', 'exit 127');
  expect(JSON.parse(fire(repo, 'SessionStart')).systemMessage).toContain('passed unchecked');
});

test('a subagent that another hook sends back to work is seen again', () => {
  const repo = new Repo(['a.ts']);
  repo.must('install', 'claude');
  for (const event of ['SubagentStart', 'SubagentStop', 'PreToolUse'])
    fire(repo, event, { agent_id: 'a', agent_type: 'Explore' });
  expect(repo.json('run', 'status').agents.map(({ state }) => state)).toEqual(['working', 'working']);
});

describe('a committed hook in a fresh clone', () => {
  function clone() {
    const repo = new Repo(['a.ts']);
    repo.must('install', 'claude');
    return repo.commit().remove('.git/lint-briefs');
  }

  test('finds the installed command, and protects', () => {
    const repo = clone();
    fire(repo, 'SessionStart');
    repo.write('a.ts', 'from the first session\n');
    fire(repo, 'SessionStart', { session_id: 's2' });
    expect(fire(repo, 'PreToolUse', { session_id: 's2' })).toContain('"deny"');
  });

  test('tells the user once if there is none', () => {
    const [repo, options] = [clone(), { env: { PATH: scratchDir() } }];
    const replies = ['SessionStart', 'PreToolUse', 'SessionStart'].map((event) => fire(repo, event, {}, options));
    expect([JSON.parse(replies[0]).systemMessage, ...replies.slice(1)]).toEqual([
      expect.stringContaining('not installed'),
      '',
      '',
    ]);
  });
});

test('the skill is installed, and an edited one is kept', () => {
  const [repo, file] = [new Repo(), '.claude/skills/lint-briefs/SKILL.md'];
  repo.must('install', 'skill');
  expect(repo.read(file)).toMatch(/^---\nname: lint-briefs\n/);
  expect(repo.write(file, repo.read(file).replace('Plan first', 'Think')).cli('uninstall', 'skill').status).toBe(2);
  expect(repo.read(file)).toContain('Think');
});
