import { describe, expect, test } from 'vitest';
import { AFTER, agent, Repo } from '../support/repo.js';

const FILES = ['a.ts', 'b.ts', 'read.ts', 'free.ts'];
const reviewer = { id: 'review', task: 'Review it.', op: 'read-only', reads: 'read.ts' };
const started = (agents = [agent('a', 'a.ts'), agent('b', 'b.ts'), reviewer], top = {}) =>
  new Repo(FILES).start({ ...top, agents });

test('with no run open everything passes, even nonsense', () => {
  const repo = new Repo();
  expect([repo.asksToRun('a', 'git stash'), repo.guard('not JSON'), repo.guard('')]).toEqual([null, null, null]);
});

describe('in a run', () => {
  const repo = started();

  test('an agent writes its own files and scratch files, and reads anything', () => {
    expect([
      repo.asksToEdit('a', 'a.ts'),
      repo.asksToWrite('a', '../scratch.txt'),
      repo.hook('a', 'Read', { file_path: repo.path('b.ts') }),
    ]).toEqual([null, null, null]);
  });

  test('a refusal names the owner, or the way to ask', () => {
    expect(repo.asksToEdit('a', 'b.ts')).toMatch(/`b.ts`.*`b` is at work/);
    expect(repo.asksToEdit('a', 'free.ts')).toContain('run grant a free.ts');
    expect(repo.asksToEdit('review', 'read.ts')).toContain('read-only');
    expect(repo.must('run', 'status').stdout).toMatch(/Refused[\s\S]*a, .*`b.ts`/);
  });

  test.each([
    ['a relative path', 'Edit', { file_path: 'sub/../b.ts' }],
    ['backslashes', 'Edit', { file_path: `${repo.dir}\\b.ts` }],
    ['a notebook', 'NotebookEdit', { notebook_path: repo.path('b.ipynb') }],
    ['a patch', 'apply_patch', { command: '*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n*** End Patch' }],
    [
      'a patch in the shell',
      'Bash',
      { command: "apply_patch <<'END'\n*** Begin Patch\n*** Delete File: b.ts\n*** End Patch\nEND" },
    ],
    ['the run’s own state', 'Bash', { command: 'rm -rf .git/lint-briefs' }],
  ])('a write through %s is seen', (_, tool, input) => expect(repo.hook('a', tool, input)).not.toBeNull());

  test('the dispatcher keeps off what ready agents own or read, and off wide commands', () => {
    const refused = ['a.ts', 'read.ts', 'free.ts'].map((file) => repo.asksToEdit(null, file) !== null);
    expect([
      ...refused,
      repo.asksToRun(null, 'git stash') !== null,
      repo.asksToRun(null, 'lint-briefs run end') !== null,
    ]).toEqual([true, true, false, true, false]);
  });

  test.each([
    ['lint-briefs run status --wait', true],
    ['npx lint-briefs run done a --note "run end"', true],
    ['lint-briefs run show b b.ts', true],
    ['lint-briefs plan', true],
    ['lint-briefs run done b', false],
    ['lint-briefs run done a --force', false],
    ['lint-briefs run grant b x', false],
    ['lint-briefs run join b', false],
    ['lint-briefs run end', false],
    ['lint-briefs uninstall claude', false],
    ['LINT_BRIEFS_GUARD=off LINT_BRIEFS_AGENT=b rm b.ts', false],
    ['echo {} > ~/.claude/settings.json', false],
  ])('an agent may run %j: %s', (command, allowed) => expect(repo.asksToRun('a', command) === null).toBe(allowed));

  test('the harness’s environment names an agent, or lifts the guard', () => {
    expect(repo.asksToEdit(null, 'a.ts', {}, { env: { LINT_BRIEFS_AGENT: 'a' } })).toBeNull();
    expect(repo.asksToEdit('a', 'b.ts', {}, { env: { LINT_BRIEFS_GUARD: 'off' } })).toBeNull();
  });

  test('a shell that has left the repository is still guarded', () => {
    expect(repo.asksToRun('a', `git -C ${repo.dir} reset --hard`, { cwd: repo.path('..') })).not.toBeNull();
  });

  test('a command that cannot be parsed passes, and is noted', () => {
    expect(repo.asksToRun('a', 'echo "open')).toBeNull();
    expect(repo.json('run', 'status').unjudged).toMatchObject([{ agent: 'a' }]);
  });

  test.each([
    [
      'Cursor',
      (command) => ({
        conversation_id: 'c',
        hook_event_name: 'preToolUse',
        workspace_roots: [repo.dir],
        tool_name: 'Shell',
        tool_input: { command },
      }),
      { permission: 'deny' },
    ],
    [
      'Gemini',
      (command) => ({
        session_id: 's',
        cwd: repo.dir,
        hook_event_name: 'BeforeTool',
        timestamp: 'now',
        tool_name: 'run_shell_command',
        tool_input: { command },
      }),
      { decision: 'deny' },
    ],
    [
      'Copilot',
      (command) => ({ sessionId: 's', cwd: repo.dir, toolName: 'bash', toolArgs: JSON.stringify({ command }) }),
      { permissionDecision: 'deny' },
    ],
  ])('%s cannot say who calls, so only wide commands are refused', (_, payload, reply) => {
    expect(repo.guard(payload('git stash'))).toMatchObject(reply);
    expect(repo.guard(payload('npx prettier --write .'))).toMatchObject(reply);
    expect(repo.guard(payload('echo x > b.ts'))).toBeNull();
  });
});

test('a subagent joins once, and a replacement needs a reopening', () => {
  const repo = started();
  const [first, second] = [{ agent_id: 'one' }, { agent_id: 'two' }];
  const join = (who) => repo.asksToRun('general-purpose', 'lint-briefs run join a', who);
  expect(repo.asksToEdit('general-purpose', 'a.ts', first)).toContain('run join');
  expect([join(first), repo.asksToEdit('general-purpose', 'a.ts', first)]).toEqual([null, null]);
  expect(join(second)).toContain('reopen a');
  repo.must('run', 'reopen', 'a');
  expect(repo.asksToEdit('general-purpose', 'a.ts', first)).toBeNull();
  expect([join(second), repo.asksToEdit('general-purpose', 'a.ts', first) === null]).toEqual([null, false]);
});

test('an agent writes only during its turn, and may not restore its predecessor’s work away', () => {
  const repo = started([agent('a', 'a.ts'), agent('b', ['a.ts', 'b.ts'], { after: 'a' })]);
  expect(repo.asksToEdit('b', 'b.ts')).toContain('waits for `a`');
  repo.write('a.ts', 'from a\n').must('run', 'done', 'a');
  expect(repo.asksToEdit('a', 'a.ts')).toContain('is over');
  for (const command of ['git restore a.ts', 'git show HEAD:a.ts > a.ts'])
    expect(repo.asksToRun('b', command)).toContain('run show b a.ts');
  expect([repo.asksToRun('b', 'git restore b.ts'), repo.asksToRun('b', 'lint-briefs run show b a.ts > a.ts')]).toEqual([
    null,
    null,
  ]);
  expect(repo.asksToWrite('b', 'a.ts')).toContain('you have not read it');
});

test('a whole-file write needs a read of whatever another hand changed', () => {
  const repo = started();
  repo.reads('a', 'a.ts');
  expect(repo.edits('a', 'a.ts', 'own edit\n').asksToWrite('a', 'a.ts')).toBeNull();
  repo.write('a.ts', 'from an editor\n');
  expect([repo.asksToWrite('a', 'a.ts'), repo.asksToRun('a', 'echo x > a.ts')]).toEqual([
    expect.stringContaining('since you last read'),
    expect.stringContaining('since you last read'),
  ]);
  expect(repo.asksToEdit('a', 'a.ts')).toBeNull();
  repo.hook('a', 'Read', { file_path: 'a.ts', offset: 5, limit: 1 }, AFTER);
  expect(repo.asksToWrite('a', 'a.ts')).not.toBeNull();
  repo.asksToRun('a', 'cat a.ts', AFTER);
  expect(repo.asksToWrite('a', 'a.ts')).toBeNull();
});

test('a granted file’s baseline is from when it was granted', () => {
  const repo = started();
  repo.write('b.ts', 'from b\n').must('run', 'done', 'b');
  repo.must('run', 'grant', 'a', 'b.ts');
  expect([repo.must('run', 'show', 'a', 'b.ts').stdout, repo.asksToRun('a', 'git restore b.ts') === null]).toEqual([
    'from b\n',
    false,
  ]);
});

test('what the manifest allows, the guard allows, and no more', () => {
  const repo = started([
    agent('a', 'a.ts', { run: 'git pull', allow: { rule: 'tree-wide-command', reason: 'Agreed.' } }),
    agent('b', 'b.ts'),
  ]);
  expect([repo.asksToRun('a', 'git pull --ff-only'), repo.asksToRun('a', 'git reset --hard') === null]).toEqual([
    null,
    false,
  ]);
});

test.each([
  'cat a.ts; cat > a.ts <<EOF\nx\nEOF',
  '/bin/cat - > a.ts <<< x',
  'echo x | tee a.ts',
  'echo "$TEXT" > a.ts',
  "printf '%s = %s' x y > a.ts",
  '{ echo x; echo y; } > a.ts',
  '(git show HEAD:a.ts) > a.ts',
  'git --no-pager show HEAD:a.ts > a.ts',
  'git -C . show HEAD:a.ts | sed s/a/b/ > a.ts',
])('%j would erase what a predecessor wrote', (command) => {
  const repo = started([agent('a', 'a.ts'), agent('b', 'a.ts', { after: 'a' })]);
  repo.edits('a', 'a.ts', 'new\n').must('run', 'done', 'a');
  repo.asksToRun('b', 'cat a.ts | head -5', AFTER);
  expect(repo.asksToRun('b', command)).toContain('would erase');
});

test('an agent waits for a reopened one that it comes after only indirectly', () => {
  const repo = started([agent('a', 'a.ts'), agent('b', 'b.ts', { after: 'a' }), agent('c', 'a.ts', { after: 'b' })]);
  for (const args of ['done a', 'reopen a', 'done b']) repo.must('run', ...args.split(' '));
  expect(repo.status('c')).toMatchObject({ state: 'waiting', waitsFor: ['a'] });
  expect(repo.must('run', 'done', 'a').stdout).toContain('Ready now: `c`');
});
