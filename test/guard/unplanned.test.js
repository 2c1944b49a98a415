import { readdirSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, commandsIn, TEXT, team } from '../support/agents.js';
import { Repo, rulesOf } from '../support/repo.js';

describe('beside a peer with unsaved work', () => {
  const { a } = team({ 'package.json': {} });

  test.each([
    'git stash',
    'git reset --hard',
    'git checkout -- .',
    'git restore src',
    'rm -rf src',
    'git restore src/b.txt',
    'mv src/b.txt src/d.txt',
    'git show HEAD:src/b.txt > src/b.txt',
    'sed -i s/one/1/ src/*.txt',
    'git add -A',
    'git commit -am work',
    'git switch other',
    'git pull',
    'npm ci',
  ])('%s is refused, and names the peer', (command) => {
    expect(a.asks(command)).toMatch(/`b-\w+`/);
  });

  test.each([
    'git status && git diff',
    'git stash list',
    'git restore src/a.txt',
    'git stash push -- src/a.txt',
    'git clean -fd',
    'rm src/c.txt',
    'sed -i s/one/1/ src/b.txt',
    'git add src/a.txt && git commit -m work',
    'git switch -c topic',
    'echo note > /tmp/note',
    './tool --all',
  ])('%s passes', (command) => {
    expect(a.asks(command)).toBeNull();
  });
});

test('an agent that is alone is never refused, and leaves no ledger', () => {
  const repo = new Repo({ 'a.txt': TEXT }).write('a.txt', 'typed by the user\n');
  const lead = new Agent(repo).start();
  for (const command of ['git reset --hard', 'git switch other', 'pkill node']) expect(lead.asks(command)).toBeNull();
  expect([lead.writes('a.txt', ''), lead.heard, repo.has('.git/lint-briefs/ledgers')]).toEqual([null, [], false]);
});

test('an agent whose only file holds a peer’s lines too is shown a commit that works', () => {
  const { repo, a } = team();
  a.runs('git restore src/a.txt');
  a.edits('src/b.txt', 'six', 'mine');
  const [advice] = commandsIn(a.asks('git commit -am work')).filter((command) => command.includes('run commit'));
  a.runs(advice);
  expect(repo.git('show', '--format=', 'HEAD').match(/^\+\w.*/gm)).toEqual(['+mine']);
});

test('work that is committed, or undone, no longer stands in the way', () => {
  const { a, b } = team();
  b.runs('git commit -qm b -- src/b.txt');
  expect(a.asks('git stash')).toBeNull();
  b.edits('src/c.txt', 'six', '6');
  expect(a.asks('git stash')).toContain('src/c.txt');
  b.edits('src/c.txt', '6', 'six');
  expect(a.asks('git stash')).toBeNull();
});

test('a lead may drop the work of its subagents once they have finished, and they may never drop its own', () => {
  const { repo, lead, a, b } = team();
  expect(lead.asks('git reset --hard')).not.toBeNull();
  b.stop();
  expect(a.asks('git reset --hard')).toContain('your lead');
  a.stop();
  expect(lead.runs('git reset -q --hard')).toBeNull();
  expect(repo.json('run', 'audit')).toMatchObject({ findings: [], dropped: ['src/a.txt', 'src/b.txt'] });
});

test('what a session did alone is protected from the moment that a second one starts', () => {
  const repo = new Repo({ 'a.txt': TEXT, 'b.txt': TEXT });
  const first = new Agent(repo).start();
  repo.write('a.txt', `${TEXT}from the first\n`);
  const second = new Agent(repo, { session: 'second' }).start();
  expect([second.edits('b.txt', 'one', '1'), second.asks('git stash')]).toEqual([
    null,
    expect.stringContaining('a.txt'),
  ]);
  first.stop();
  expect(second.asks('git stash')).toBeNull();
});

test('a session with no work of its own may commit that of one which is waiting for the user', () => {
  const repo = new Repo({ 'a.txt': TEXT, 'b.txt': TEXT });
  const [first, second] = ['first', 'second'].map((session) => new Agent(repo, { session }).start());
  first.edits('a.txt', 'one', '1');
  expect(second.asks('git commit -am work')).not.toBeNull();
  const present = repo.path('.git/lint-briefs/agents/present');
  for (const id of readdirSync(present)) utimesSync(`${present}/${id}`, new Date(), new Date(Date.now() - 60_000));
  expect([second.asks('git commit -am work'), second.asks('git stash') === null]).toEqual([null, false]);
  second.edits('b.txt', 'one', '1');
  expect(second.asks('git commit -am work')).not.toBeNull();
});

test('two agents may edit one file, and the second is told once', () => {
  const { repo, a, b } = team();
  expect([b.edits('src/a.txt', 'seven', '7'), b.edits('src/a.txt', 'eight', '8')]).toEqual([null, null]);
  expect(b.heard).toEqual([expect.stringMatching(/`a-\w+` has unsaved changes in `src\/a.txt`/)]);
  expect(a.writes('src/a.txt', TEXT)).toContain('erase');
  a.reads('src/a.txt');
  expect([a.writes('src/a.txt', `${repo.read('src/a.txt')}nine\n`), repo.audit()]).toEqual([null, []]);
});

test('only a subagent that can write is greeted', () => {
  const repo = new Repo({ '.claude/agents/critic.md': '---\nname: critic\ntools: Read, Bash\n---\n' });
  const lead = new Agent(repo).start();
  const [writer, ...readers] = ['general-purpose', 'Explore', 'critic'].map((type) =>
    new Agent(repo, { name: type, type }).start(),
  );
  expect(writer.heard).toEqual([expect.stringContaining('git show HEAD:')]);
  expect(writer.heard[0].split(' ').length).toBeLessThan(75);
  expect([lead, ...readers].flatMap(({ heard }) => heard)).toEqual([]);
});

test('an agent hears of its loss once, on its next call, and the advice brings the work back from where it stands', () => {
  const { repo, a, b } = team({}, { name: 'my repo' });
  b.runsUnknown(() => repo.write('src/a.txt', TEXT));
  expect(rulesOf(repo.audit())).toEqual(['lost-update']);
  a.cwd = repo.path('src');
  a.asks('ls');
  a.asks('ls');
  expect([a.heard, b.heard]).toEqual([[expect.stringContaining('run recover a.txt')], []]);
  expect(a.runs(commandsIn(a.heard[0])[0])).toBeNull();
  expect([repo.read('src/a.txt'), repo.audit()]).toEqual([expect.stringContaining('two from a'), []]);
});

test('status shows who is live, what each has changed, and what was refused', () => {
  const { repo, a, b } = team();
  a.asks('git stash');
  b.stop();
  const { agents, refused } = repo.json('run', 'status');
  expect(agents.map(({ id, state, changed }) => `${id.split('-')[0]} ${state} ${changed}`)).toEqual([
    'session working ',
    'a working src/a.txt',
    'b done src/b.txt',
  ]);
  expect(Date.now() - Date.parse(agents[1].lastSeen)).toBeLessThan(60_000);
  expect(refused).toMatchObject([{ agent: agents[1].id, kind: 'discards-work', paths: ['src/b.txt'] }]);
});

test('with nothing on record, the verbs say so', () => {
  const repo = new Repo(['a.txt']);
  expect(repo.must('run', 'status').stdout).toContain('nothing is on record');
  expect(repo.json('run', 'audit')).toMatchObject({ status: 0, scope: { run: false, since: null } });
  expect(repo.json('run', 'recover', 'a.txt')).toMatchObject({ status: 1, outcomes: [{ kind: 'nothing-recorded' }] });
});

test('agents in two worktrees do not stand in each other’s way, until one reaches over', () => {
  const { repo, lead } = team();
  repo.git('worktree', 'add', '-q', '../apart');
  const other = new Agent(repo, { session: 'second', cwd: repo.path('../apart') }).start();
  other.edits('../apart/src/c.txt', 'one', '1');
  expect([other.asks('git reset --hard'), other.asks('git switch -c topic')]).toEqual([null, null]);
  expect(other.asks(`git -C ${repo.dir} reset --hard`)).toContain('src/a.txt');
  expect(lead.asks('git worktree remove --force ../apart')).toContain('is at work');
});

test('with --runs-only, or with the guard lifted, nothing is refused', () => {
  const { repo, a } = team();
  const stash = {
    ...a.identity,
    cwd: repo.dir,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'git stash' },
  };
  expect([
    repo.guard(stash, { flags: ['--runs-only'] }),
    repo.guard(stash, { env: { LINT_BRIEFS_GUARD: 'off' } }),
  ]).toEqual([null, null]);
  expect(repo.guard(stash)).not.toBeNull();
});

test('an edit is its writer’s even while another agent’s program runs', () => {
  const { a, b } = team();
  b.runsUnknown(() => a.edits('src/c.txt', 'one', '1'));
  expect(b.asks('git restore src/c.txt')).toMatch(/`a-\w+`/);
});

test.each([
  ['a recovery', (repo) => repo.must('run', 'recover', 'src/a.txt')],
  ['a stash', (repo) => repo.git('stash', 'pop')],
])('work that has come back from %s is protected again', (_, bringBack) => {
  const { repo, b } = team();
  b.runsUnknown(() => repo.git('stash'));
  b.runsUnknown(() => bringBack(repo));
  expect(b.asks('git restore src/a.txt')).toMatch(/`a-\w+`/);
});

test('a lead hears that the work of a finished subagent is gone', () => {
  const { repo, lead, a, b } = team();
  a.stop();
  b.runsUnknown(() => repo.write('src/a.txt', TEXT));
  b.stop();
  lead.asks('ls');
  expect(lead.heard).toEqual([expect.stringContaining('run recover src/a.txt')]);
});

test('neither an agent’s stash of its own work, nor a commit on another branch, is an error', () => {
  const { repo, a, b } = team();
  a.runs('git stash push -q -- src/a.txt');
  repo.sh('git switch -qc topic && git commit -qam saved && git switch -q main');
  b.asks('ls');
  expect([b.heard, repo.cli('run', 'audit').status]).toEqual([[], 0]);
});

test('a worktree inside the checkout is protected from whatever removes its folder', () => {
  const { repo, lead, a, b } = team();
  for (const one of [a, b]) one.stop();
  repo.git('worktree', 'add', '-q', 'trees/c');
  new Agent(repo, { name: 'c', cwd: repo.path('trees/c') }).start().edits('trees/c/src/c.txt', 'one', '1');
  const refused = ['rm -rf trees', 'git clean -ffd', 'git clean -fd', 'git checkout -- .'].map(
    (command) => !!lead.asks(command),
  );
  expect(refused).toEqual([true, true, false, false]);
});
