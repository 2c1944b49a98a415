import { readdirSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Agent, TEXT, team } from '../support/agents.js';
import { agent, BIN, Repo } from '../support/repo.js';

const STATE = '.git/lint-briefs';
const states = (repo) => repo.json('run', 'status').agents.map(({ id, state }) => `${id} ${state}`);

test('a session that has died locks nobody out, and what it wrote can be recovered', () => {
  const repo = new Repo({ 'a.txt': TEXT });
  const harness = `child_process.spawnSync('sh', ['-c', 'node "$0" guard; true', ${JSON.stringify(BIN)}], { stdio: 'inherit' })`;
  repo.spawn('node', ['-e', harness], {
    input: JSON.stringify({ session_id: 'dead', cwd: repo.dir, hook_event_name: 'SessionStart' }),
  });
  repo.write('a.txt', `${TEXT}its last words\n`);
  expect(new Agent(repo).start().runs('git reset -q --hard')).toBeNull();
  repo.must('run', 'recover', 'a.txt');
  expect(repo.read('a.txt')).toContain('its last words');
});

test('a session that has fallen silent locks nobody out, and hears of its loss when it is back', () => {
  const repo = new Repo({ 'a.txt': TEXT });
  const [first, second] = ['first', 'second'].map((session) => new Agent(repo, { session }).start());
  first.edits('a.txt', 'two', 'two and more');
  const present = repo.path(`${STATE}/agents/present`);
  for (const id of readdirSync(present)) utimesSync(`${present}/${id}`, new Date(), new Date(Date.now() - 31 * 60_000));
  expect(second.runs('git reset -q --hard')).toBeNull();
  first.asks('ls');
  expect(first.heard).toEqual([expect.stringContaining('run recover a.txt')]);
});

test('a subagent that its lead stops, which sends no event, is gone', () => {
  const { lead, a } = team();
  a.stop();
  lead.call('TaskStop', { task_id: 'b' });
  expect(lead.asks('git stash')).toBeNull();
});

test('a failure with no run open passes the call and is told once, and the guard then works again', () => {
  const { repo, a, b } = team();
  const fail = () => {
    const [ledger] = readdirSync(repo.path(`${STATE}/ledgers`))
      .sort()
      .reverse();
    repo.write(`${STATE}/ledgers/${ledger}/origin.json`, '{');
    return a.send('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'git stash' } });
  };
  expect([fail(), fail()]).toEqual([{ systemMessage: expect.stringContaining('origin.json is damaged') }, null]);
  b.edits('src/c.txt', 'one', '1');
  expect(a.asks('git stash')).toContain('src/c.txt');
});

test('a run is guarded even if the list of agents cannot be written', () => {
  const repo = new Repo(['a.ts', 'b.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
  repo.write(`${STATE}/agents`, 'not a folder');
  expect([repo.asksToEdit('a', 'a.ts'), repo.asksToEdit('a', 'b.ts')]).toEqual([
    null,
    expect.stringContaining('outside the claim'),
  ]);
});

test('a ledger that has grown is replaced, and work stays protected and recoverable', () => {
  const { repo, a, b } = team();
  a.runsUnknown(() => repo.write('src/b.txt', TEXT));
  b.edits('src/c.txt', 'one', '1');
  const log = `${STATE}/ledgers/1/ledger.log`;
  repo.write(
    log,
    repo.read(log) + `\x1e${JSON.stringify({ type: 'read', path: 'x'.repeat(1000), by: 'x' })}\n`.repeat(2200),
  );
  expect(a.asks('git stash')).toContain('src/c.txt');
  expect(readdirSync(repo.path(`${STATE}/ledgers`))).toEqual(['1', '2']);
  repo.must('run', 'recover', 'src/b.txt');
  expect(repo.read('src/b.txt')).toContain('two from b');
});

test('old ledgers and agents are deleted when a session starts', () => {
  const { repo, lead } = team();
  lead.stop();
  const then = new Date(Date.now() - 15 * 86_400_000);
  for (const file of readdirSync(repo.path(STATE), { recursive: true }))
    utimesSync(repo.path(`${STATE}/${file}`), then, then);
  new Agent(repo, { session: 'later' }).start();
  expect(['ledgers', 'agents/gone'].flatMap((dir) => readdirSync(repo.path(`${STATE}/${dir}`)))).toEqual([]);
});

function planned() {
  const repo = new Repo({ 'a.txt': TEXT, 'b.txt': TEXT, 'free.txt': TEXT });
  const lead = new Agent(repo).start();
  repo.write('dispatch.json', { agents: [agent('a', 'a.txt'), agent('b', 'b.txt')] }).commit();
  lead.runs('lint-briefs run start');
  const spawn = (id, name = `sub-${id}`) => {
    const subagent = new Agent(repo, { name });
    lead.call('Agent', { prompt: repo.read(repo.status(id).brief) }, () => subagent.start() && { agentId: name });
    return subagent;
  };
  return { repo, lead, spawn };
}

test('a subagent started on a brief is that agent', () => {
  const { repo, spawn } = planned();
  const a = spawn('a');
  expect(states(repo)).toEqual(['a working', 'b ready']);
  expect([a.edits('a.txt', 'one', '1'), a.edits('b.txt', 'one', '1')]).toEqual([
    null,
    expect.stringContaining('claim of `a`'),
  ]);
  expect(repo.status('a').changed).toEqual(['a.txt']);
});

test('one that stops without `run done` is asked once, is then stopped, and can be replaced', () => {
  const { repo, spawn } = planned();
  const a = spawn('a');
  expect([a.stop(), a.stop({ stop_hook_active: true })]).toEqual([
    { decision: 'block', reason: expect.stringContaining('run done a') },
    null,
  ]);
  expect(states(repo)).toEqual(['a stopped', 'b ready']);
  const replacement = spawn('a', 'again');
  expect([
    replacement.edits('a.txt', 'one', '1'),
    replacement.runs('lint-briefs run done a'),
    replacement.stop(),
  ]).toEqual([null, null, null]);
  expect(states(repo)).toEqual(['a done', 'b ready']);
});

test('another terminal may write what nobody claims, is protected, and may not end the run', () => {
  const { repo, lead, spawn } = planned();
  const [a, other] = [spawn('a'), new Agent(repo, { session: 'second' }).start()];
  expect(other.edits('free.txt', 'one', '1')).toBeNull();
  expect(other.edits('a.txt', 'one', '1')).toContain('belongs to `a`');
  expect(other.asks('lint-briefs run end')).toContain('another session');
  expect(lead.asks('git restore free.txt')).toMatch(/unsaved work of `session-/);
  a.edits('a.txt', 'one', '1');
  expect(repo.json('run', 'status').others).toMatchObject([{ state: 'working', changed: ['free.txt'] }]);
  lead.stop();
  expect(other.asks('lint-briefs run end')).toBeNull();
});

test('a subagent that dies of an error no longer holds up its lead', () => {
  const { repo, lead, a } = team();
  a.stop();
  lead.send('PostToolUseFailure', { tool_name: 'Agent', tool_input: { prompt: 'Edit b.' }, tool_use_id: 'spawn' });
  expect([lead.asks('git commit -am work'), states(repo)[2]]).toEqual([null, expect.stringMatching(/^b-\w+ stopped/)]);
});

test('a loss stays in the audit, and can be recovered, after a run has started', () => {
  const { repo, a } = team();
  a.runsUnknown(() => repo.write('src/b.txt', TEXT));
  repo.write('dispatch.json', { agents: [agent('c', 'src/c.txt')] }).must('run', 'start');
  expect(repo.json('run', 'audit').lostEarlier).toEqual(['src/b.txt']);
  repo.must('run', 'recover', 'src/b.txt');
  expect([repo.read('src/b.txt'), repo.json('run', 'audit').lostEarlier]).toEqual([
    expect.stringContaining('from b'),
    [],
  ]);
});

test('a teammate with a session of its own can join as the agent that it was started for', () => {
  const { repo, lead } = planned();
  lead.call('Agent', { prompt: repo.read(repo.status('a').brief) }, () => ({ agentId: 'alice@team' }));
  const teammate = new Agent(repo, { session: 'alice' }).start();
  expect([teammate.runs('lint-briefs run join a'), teammate.edits('a.txt', 'one', '1')]).toEqual([null, null]);
});
