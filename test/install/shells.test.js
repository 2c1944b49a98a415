// The committed hook in the other shells that a harness may choose. Each is tried if it is on PATH.
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, BIN, Repo, scratchDir } from '../support/repo.js';

const which = (program) => spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout.trim();

function pathWith(...programs) {
  const dir = scratchDir();
  for (const name of programs) symlinkSync(name === 'lint-briefs' ? BIN : which(name), `${dir}/${name}`);
  return dir;
}

function installed() {
  const repo = new Repo(['src/a.ts', 'b.ts'], { name: 'my [répo]' });
  repo.must('install', 'claude');
  return repo.commit();
}

const hookIn = (repo, event) => JSON.parse(repo.read('.claude/settings.json')).hooks[event][0].hooks[0].command;

describe.each([
  ['bash', ['-c']],
  ['zsh', ['-c']],
  ['pwsh', ['-NoProfile', '-NonInteractive', '-Command']],
])('%s', (shell, flags) => {
  const program = which(shell);
  function fire(repo, programs, fields = {}, { cwd = 'src', env } = {}) {
    const payload = repo.payload(null, 'Bash', { command: 'git stash' }, fields);
    const { status, stdout, stderr } = repo.spawn(program, [...flags, hookIn(repo, payload.hook_event_name)], {
      cwd,
      input: JSON.stringify(payload),
      env: { PATH: pathWith('git', 'dirname', ...programs), POWERSHELL_TELEMETRY_OPTOUT: '1', ...env },
    });
    expect([status, stderr]).toEqual([0, '']);
    return stdout && JSON.parse(stdout);
  }
  const DENIED = { hookSpecificOutput: { permissionDecision: 'deny' } };

  test.runIf(program)('it guards a run, through `sh` or through the command', () => {
    const repo = installed().start({ agents: [agent('a', 'src/a.ts')] });
    expect(fire(repo, ['sh'])).toMatchObject(DENIED);
    expect(fire(repo, ['sh'], {}, { cwd: '..', env: { CLAUDE_PROJECT_DIR: repo.dir } })).toMatchObject(DENIED);
    expect(fire(repo, ['sh'], { tool_input: { command: 'ls' } })).toBe('');
    expect(fire(repo.remove('.git/lint-briefs/launch.sh'), ['node', 'lint-briefs'])).toMatchObject(DENIED);
    repo
      .remove('.git/lint-briefs/launch.sh')
      .sh(`mkdir -p node_modules/.bin; ln -s ${BIN} node_modules/.bin/lint-briefs`);
    expect(fire(repo, ['node'])).toMatchObject(DENIED);
  });

  test.runIf(program)('a session outlives the shell of its hook', () => {
    const repo = installed();
    fire(repo, ['sh'], { hook_event_name: 'SessionStart' });
    repo.write('b.ts', 'from the first session\n');
    expect(fire(repo, ['sh'], { session_id: 's2', hook_event_name: 'SessionStart' })).toBe('');
    expect(fire(repo, ['sh'], { session_id: 's2' })).toMatchObject(DENIED);
  });

  test.runIf(program)('with nothing to start it passes the call, and tells the user once', () => {
    const repo = installed().remove('.git/lint-briefs');
    expect([fire(repo, []), fire(repo, [])]).toEqual([{ systemMessage: expect.stringContaining('not installed') }, '']);
    expect(fire(repo, [], {}, { cwd: '..' })).toBe('');
  });

  test.runIf(program)('a guard that fails does not fail the hook', () => {
    const repo = installed().write('.git/lint-briefs/launch.sh', 'exit 1');
    expect(fire(repo, ['sh'], { hook_event_name: 'SessionStart' }).systemMessage).toContain('passed unchecked');
  });
});

test('to cmd the hook is one label, of a length that it takes', () => {
  expect(hookIn(installed(), 'PreToolUse')).toMatch(/^:.{1,8000}$/);
});
