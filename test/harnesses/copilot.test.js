import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';

const LEAD = { session_id: 'lead' };
const subagent = (id, parent = 'lead') => ({
  session_id: id,
  agent_id: id,
  agent_type: 'general-purpose',
  parent_agent_id: parent,
});
const send = (repo, who, hook_event_name, tool_name, tool_input) =>
  repo.guard({ hook_event_name, timestamp: 'now', cwd: repo.dir, ...who, tool_name, tool_input });
const starts = (repo, { session_id: _, ...who }) =>
  repo.guard({ sessionId: 'other', timestamp: 1, cwd: repo.dir, agentName: who.agent_type, ...who });
const patch = (file) => `*** Begin Patch\n*** Update File: ${file}\n@@\n-// one\n+// two\n*** End Patch\n`;

test('a patch that comes as `Edit` is judged by its files', () => {
  const repo = new Repo(['a.ts', 'b.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
  send(repo, subagent('x'), 'PreToolUse', 'Bash', { command: 'lint-briefs run join a' });
  expect(send(repo, subagent('x'), 'PreToolUse', 'Edit', patch('a.ts'))).toBeNull();
  expect(send(repo, subagent('x'), 'PreToolUse', 'Edit', patch('b.ts')).permissionDecisionReason).toContain(
    'outside the claim of `a`',
  );
  expect(send(repo, LEAD, 'PreToolUse', 'Edit', patch('a.ts')).permissionDecisionReason).toContain('which `a` owns');
});

test('subagents, and theirs, belong to the lead’s session', () => {
  const repo = new Repo(['a.ts']);
  send(repo, LEAD, 'SessionStart');
  expect(starts(repo, subagent('x')).additionalContext).toContain('lint-briefs: ');
  starts(repo, subagent('y', 'x'));
  send(repo, subagent('x'), 'SubagentStop');
  send(repo, subagent('y', 'x'), 'PreToolUse', 'Bash', { command: 'ls' });
  const ids = repo.json('run', 'status').agents.map(({ id }) => id);
  expect(ids.filter((id) => id.startsWith('session'))).toHaveLength(1);
});

test.each([
  [[1, 1], 'deny'],
  [[2, -1], 'deny'],
  [[1, -1], undefined],
])('after a view of the lines %j, a write of the whole file gets %s', (view_range, decision) => {
  const [repo, path] = [new Repo(['a.ts']), 'a.ts'];
  for (const id of ['x', 'y']) starts(repo, subagent(id));
  const input = { path, old_str: '// one', new_str: '// one\n// two' };
  send(repo, subagent('x'), 'PreToolUse', 'Edit', input);
  send(repo.write(path, '// one\n// two\n'), subagent('x'), 'PostToolUse', 'Edit', input);
  send(repo, subagent('y'), 'PostToolUse', 'Read', { path, view_range });
  expect(send(repo, subagent('y'), 'PreToolUse', 'Write', { path, file_text: '' })?.permissionDecision).toBe(decision);
});
