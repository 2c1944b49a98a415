import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Agent, TEXT } from '../support/agents.js';
import { agent, brief, Repo, sweep } from '../support/repo.js';

const FILES = { 'a.txt': TEXT, 'b.txt': TEXT, 'c.txt': TEXT, 'lib/x.txt': TEXT, 'lib/y.txt': TEXT };
const AGENTS = [agent('a', ['a.txt', 'lib/']), agent('b', 'b.txt'), agent('c', 'c.txt')];
const started = (more) => new Repo(FILES).start({ agents: AGENTS, ...more });
const kinds = ({ outcomes }) => outcomes.map(({ kind }) => kind);
const blocked = (repo) =>
  repo.json('run', 'status').blocked.map(({ agent, holders, paths }) => `${agent} ${holders} ${paths}`);
const states = (repo) => repo.json('run', 'status').agents.map(({ state }) => state);

/** Starts a waiting grant, and returns once it is in the queue. */
async function queue(repo, id, path) {
  const ended = repo.background(['run', 'grant', id, path, '--wait', '--timeout', '40']);
  while (!repo.json('run', 'status').blocked.some(({ agent, queued }) => agent === id && queued)) await pause(50);
  return { ended };
}

describe('release', () => {
  test('takes a file out of a pattern, and the work there stays its writer’s', () => {
    const repo = started();
    const [a, b] = ['a', 'b'].map((name) => new Agent(repo, { name, type: name }).start());
    a.edits('lib/x.txt', 'two', 'by a');
    expect(a.asks('lint-briefs run release b b.txt')).toContain('`run release a`');
    expect(a.runs('lint-briefs run release a lib/x.txt')).toBeNull();
    expect(a.edits('lib/x.txt', 'three', 'late')).toContain('outside the claim');
    expect(a.edits('lib/y.txt', 'two', 'by a')).toBeNull();
    repo.must('run', 'grant', 'b', 'lib/x.txt');
    expect(b.edits('lib/x.txt', 'eight', 'by b')).toBeNull();
    expect(b.asks('git restore lib/x.txt')).toContain('before your turn');
    repo.must('run', 'start');
    expect(a.edits('lib/x.txt', 'three', 'late')).toContain('`b` is at work there');
    repo.must('run', 'done', 'a', '--changed', 'lib/x.txt', 'lib/y.txt');
    repo.must('run', 'done', 'b', '--changed', 'lib/x.txt');
    expect(brief(repo.audit())).toEqual(['error unfinished-agent c']);
  });

  test('in a worktree, too, earlier work is no unclaimed change', () => {
    const repo = started({ isolation: 'worktree', agents: AGENTS.slice(0, 1) });
    const { dir } = repo.status('a');
    repo.write(`${dir}/lib/x.txt`, 'by a\n').commit(dir).must('run', 'release', 'a', 'lib/');
    repo.write(`${dir}/lib/y.txt`, 'late\n').commit(dir).must('run', 'done', 'a');
    expect(brief(repo.audit())).toEqual(['error unclaimed-change a lib/y.txt']);
  });

  test('a source takes its test along, and can be granted again', () => {
    const repo = new Repo({ 'x.js': '', 'x.test.js': "import './x.js';\n" }).start({ agents: [agent('a', 'x.js')] });
    expect(repo.json('run', 'release', 'a', 'x.js').outcomes).toMatchObject([{ tests: ['x.test.js'] }]);
    expect(repo.asksToEdit('a', 'x.test.js')).toContain('outside the claim');
    repo.must('run', 'grant', 'a', 'x.js');
    expect(repo.asksToEdit('a', 'x.test.js')).toBeNull();
  });

  test('a sweep no longer answers for the file', () => {
    const repo = new Repo({ 'x.txt': 'v1\n', 'y.txt': 'v1\n' }).start({ agents: [sweep('s', '*.txt')] });
    repo.write('x.txt', 'v2\n').must('run', 'release', 's', 'y.txt');
    repo.must('run', 'done', 's');
    expect(repo.audit()).toEqual([]);
  });

  test('releases nothing if one path is not held', () => {
    const repo = started();
    expect(repo.json('run', 'release', 'a', 'a.txt', 'b.txt')).toMatchObject({
      status: 1,
      outcomes: [{ kind: 'release-unheld', paths: ['b.txt'] }],
    });
    expect(kinds(repo.json('run', 'release', 'a', 'lib/', '!lib/x.txt'))).toEqual(['release-invalid']);
    expect(repo.asksToEdit('a', 'a.txt')).toBeNull();
  });
});

describe('a refused grant', () => {
  test('is shown until it is settled, and both sides hear of it once', () => {
    const repo = started();
    const [a, b] = ['a', 'b'].map((name) => new Agent(repo, { name, type: name }).start());
    expect(repo.cli('run', 'grant', 'b', 'lib/x.txt').stdout).toContain('run grant b lib/x.txt --wait');
    expect(repo.must('run', 'status').stdout).toContain('b is blocked on a for lib/x.txt');
    for (const file of ['a.txt', 'lib/y.txt']) a.reads(file);
    expect(a.heard.filter((text) => text.includes('run release a lib/x.txt'))).toHaveLength(1);
    repo.must('run', 'release', 'a', 'lib/x.txt');
    expect(blocked(repo)).toEqual([]);
    b.reads('b.txt');
    expect(b.heard.at(-1)).toContain('run grant b lib/x.txt');
  });

  test('is settled by the end of either turn, or withdrawn', () => {
    const repo = started();
    for (const [id, path] of [
      ['b', 'a.txt'],
      ['c', 'b.txt'],
      ['c', 'lib/x.txt'],
    ])
      repo.cli('run', 'grant', id, path);
    expect(kinds(repo.json('run', 'release', 'c', 'lib/x.txt'))).toEqual(['withdrawn']);
    expect(blocked(repo)).toEqual(['b a a.txt', 'c b b.txt']);
    repo.must('run', 'done', 'b');
    expect(blocked(repo)).toEqual([]);
  });

  test('wakes the dispatcher', async () => {
    const repo = started();
    const waiting = repo.background(['run', 'status', '--wait', '--timeout', '40']);
    const began = Date.now();
    await pause(2000);
    repo.cli('run', 'grant', 'b', 'a.txt');
    expect((await waiting).stdout).toContain('b is blocked on a');
    expect(Date.now() - began).toBeLessThan(30_000);
  });

  test('does not wait for what no turn’s end would free', () => {
    const repo = started({ dispatcher: { afterwards: 'NEWS.md' } });
    expect(kinds(repo.json('run', 'grant', 'b', 'NEWS.md', '--wait'))).toEqual(['grant-reserved']);
    expect(blocked(repo)).toEqual(['b dispatcher NEWS.md']);
  });
});

describe('grant --wait', () => {
  test('serves the first to come', async () => {
    const repo = started();
    const [c, b] = [await queue(repo, 'c', 'lib/x.txt'), await queue(repo, 'b', 'lib/x.txt')];
    // The first in the queue is slow to wake.
    c.ended.child.kill('SIGSTOP');
    repo.must('run', 'release', 'a', 'lib/x.txt');
    await pause(1000);
    c.ended.child.kill('SIGCONT');
    expect((await c.ended).status).toBe(0);
    expect(blocked(repo)).toEqual(['b c lib/x.txt']);
    repo.must('run', 'done', 'c');
    expect(await b.ended).toMatchObject({ status: 0, stdout: expect.stringContaining('may now change') });
  });

  test('a waiter that has died holds nobody up', async () => {
    const repo = started();
    const { ended } = await queue(repo, 'c', 'a.txt');
    ended.child.kill('SIGKILL');
    await ended;
    repo.must('run', 'done', 'a');
    expect(kinds(repo.json('run', 'grant', 'b', 'a.txt'))).toEqual(['granted']);
  });

  test('times out, and stays on record', () => {
    const repo = started();
    const result = repo.json('run', 'grant', 'b', 'a.txt', '--wait', '--timeout', '1');
    expect(result).toMatchObject({
      status: 1,
      outcomes: [{ kind: 'grant-collides', next: { kind: 'wait-timed-out' } }],
    });
    expect(repo.json('run', 'status').blocked).toMatchObject([{ agent: 'b', queued: false }]);
  });

  test('the agent that closes a circle is told at once, and its next step opens it', async () => {
    const repo = started();
    const [a, b] = [await queue(repo, 'a', 'b.txt'), await queue(repo, 'b', 'c.txt')];
    const { lines, outcomes } = repo.json('run', 'grant', 'c', 'a.txt', '--wait');
    expect(outcomes[0].next.circle.map(({ agent }) => agent)).toEqual(['c', 'a', 'b']);
    expect(lines.at(-1)).toContain('run release c c.txt');
    expect(repo.must('run', 'status').stdout.match(/in a circle/g)).toHaveLength(1);
    repo.must('run', 'release', 'c', 'c.txt');
    expect((await b.ended).status).toBe(0);
    expect(repo.json('run', 'status').circles).toEqual([]);
    repo.must('run', 'done', 'b');
    expect((await a.ended).status).toBe(0);
  });

  test('a circle may lead through a wait for a place', () => {
    const { outcomes } = started({ concurrency: 1 }).json('run', 'grant', 'a', 'b.txt', '--wait');
    expect(outcomes[0].next.circle.map(({ reason }) => reason)).toEqual(['files', 'place']);
  });
});

describe('concurrency', () => {
  test.each(['shared', 'worktree'])('holds the third agent back: %s', (isolation) => {
    const repo = started({ concurrency: 2, isolation });
    expect(states(repo)).toEqual(['ready', 'ready', 'waiting']);
    expect(repo.must('run', 'status').stdout).toContain('waits for a free place');
    expect(repo.must('run', 'done', 'a', '--failed').stdout).toContain('Ready now: `c`');
  });

  test('a reopened agent takes only the place of one that has not started', () => {
    const repo = started({ concurrency: 1 });
    repo.must('run', 'done', 'a');
    repo.must('run', 'reopen', 'a');
    expect(states(repo)).toEqual(['ready', 'waiting', 'waiting']);
    repo.must('run', 'done', 'a');
    repo.must('run', 'join', 'b');
    expect(kinds(repo.json('run', 'reopen', 'a'))).toContain('places-taken');
  });

  test('counts each plan apart', () => {
    const repo = started({ concurrency: 1, agents: AGENTS.slice(0, 2) });
    repo.write('other.json', { concurrency: 1, agents: AGENTS.slice(2) }).must('run', 'start', 'other.json');
    expect(states(repo)).toEqual(['ready', 'waiting', 'ready']);
  });

  test.each([
    [0, 'must be at least 1'],
    [1.5, 'must be a whole number'],
    ['many', 'must be a whole number'],
  ])('cannot be %s', (concurrency, words) => {
    expect(new Repo(FILES).check({ concurrency, agents: AGENTS })).toMatchObject([
      { rule: 'invalid-manifest', message: expect.stringContaining(words) },
    ]);
  });
});
