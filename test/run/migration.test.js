import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AFTER, brief, Repo } from '../support/repo.js';

// In the stored run, `a` and `c` made an edit each and are done, and `d` is ready to follow `c`.
// `b` is at work, and erased the edit of `a` with `git checkout -- a.txt`. b.txt was uncommitted at the start.
const STORED = JSON.parse(readFileSync(new URL('format-1.json', import.meta.url), 'utf8'));
const OPEN = '.git/lint-briefs/run';
const ENDED = '.git/lint-briefs/ended';
const LOST = 'error lost-update a,b a.txt';

function stored(folder, files, { committed, uncommitted } = STORED) {
  const repo = new Repo(committed);
  const values = { root: repo.dir, head: repo.git('rev-parse', 'HEAD'), now: Date.now() };
  for (const [file, text] of Object.entries(uncommitted)) repo.write(file, text);
  for (const [file, text] of Object.entries(files)) {
    const path = `${folder}/${file}`;
    repo.write(
      path,
      text.replace(/\{\{(\w+)\}\}/g, (_, name) => values[name]),
    );
    // The modes that 0.1 left, whatever the umask is here.
    chmodSync(repo.path(path), file.startsWith('snapshots/') ? 0o600 : 0o644);
  }
  for (const dir of ['.', 'snapshots', 'briefs']) chmodSync(repo.path(`${folder}/${dir}`), 0o755);
  return repo;
}

const open = () => stored(OPEN, STORED.open);
const endedAt = (time) => `${ENDED}/${new Date(time).toISOString().replaceAll(':', '')}`;
const ended = (folder = endedAt(Date.now())) => stored(folder, { ...STORED.open, ...STORED.ended });
const lost = (repo) => brief(repo.audit().filter(({ rule }) => rule === 'lost-update'));
const shown = (repo, id, file) => repo.must('run', 'show', id, file).stdout;

/** The files that another user can reach and read. A private folder hides all that is in it. */
function exposed(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.mode & 0o044 ? [path] : [];
  return stats.mode & 0o055 ? readdirSync(path).flatMap((name) => exposed(`${path}/${name}`)) : [];
}

describe('an open run of format 1', () => {
  test('keeps its lost update, with who caused it, and the edit can be put back', () => {
    const repo = open();
    const findings = repo.audit();
    expect(brief(findings)).toEqual([LOST, 'error unfinished-agent b', 'error unfinished-agent d']);
    expect(findings[0].message).toMatch(/`from a`.*`b`/);
    repo.must('run', 'recover', 'a.txt');
    expect([repo.read('a.txt'), lost(repo)]).toEqual(['a\nfrom a\n', []]);
  });

  test('keeps its turns, notes, refusals, briefs and baselines', () => {
    const repo = open();
    const { agents } = repo.json('run', 'status');
    expect(agents.map(({ id, state }) => `${id} ${state}`)).toEqual(['a done', 'b working', 'c done', 'd ready']);
    expect(repo.read(agents[3].brief)).toContain('You are the agent `d`');
    expect(repo.must('run', 'status').stdout).toMatch(/Totals are in cents.*b +working.*Refused.*b, .*`a\.txt`/s);
    expect([shown(repo, 'b', 'b.txt'), shown(repo, 'c', 'c.txt'), shown(repo, 'd', 'c.txt')]).toEqual([
      'b\nuncommitted\n',
      'c\n',
      'c\nfrom c\n',
    ]);
  });

  test('is still guarded, and new edits are recorded beside the old', () => {
    const repo = open();
    expect(repo.asksToEdit('b', 'c.txt')).toContain('c.txt');
    expect(repo.asksToEdit('d', 'c.txt')).toBeNull();
    repo.edits('d', 'c.txt', 'from d\nc\nfrom c\n').must('run', 'done', 'd');
    repo.write('c.txt', 'c\nfrom c\n').asksToRun('b', 'ls', AFTER);
    expect(lost(repo)).toEqual([LOST, 'error lost-update d c.txt']);
    repo.must('run', 'recover', 'a.txt', 'c.txt');
    expect([repo.read('a.txt'), repo.read('c.txt')]).toEqual(['a\nfrom a\n', 'from d\nc\nfrom c\n']);
  });

  test('shows the loss of an edit that was recorded before the upgrade and erased after it', () => {
    const repo = open();
    repo.git('checkout', '--', 'c.txt');
    expect(lost(repo)).toEqual([LOST, 'error lost-update c c.txt']);
  });

  test('is rewritten in place, and private', () => {
    const repo = open();
    expect(exposed(repo.path(OPEN))).toContain(repo.path(`${OPEN}/plan.json`));
    repo.must('run', 'status');
    expect([JSON.parse(repo.read(`${OPEN}/plan.json`)).version, exposed(repo.path(OPEN))]).toEqual([2, []]);
  });

  test('is whole when several guards are the first to open it', async () => {
    const repo = open();
    const call = JSON.stringify(repo.payload('b', 'Edit', { file_path: repo.path('b.txt') }));
    const replies = await Promise.all(Array.from({ length: 4 }, () => repo.background(['guard'], call)));
    expect([replies, lost(repo)]).toEqual([Array(4).fill({ status: 0, stdout: '' }), [LOST]]);
  });

  test('can be ended at once, and its lost edit put back afterwards', () => {
    const repo = open();
    expect(repo.must('run', 'end').stdout).toContain('`b` and `d` had not finished');
    expect([repo.has(OPEN), exposed(repo.path(ENDED)), repo.asksToEdit('b', 'c.txt')]).toEqual([false, [], null]);
    repo.must('run', 'recover', 'a.txt');
    expect(repo.read('a.txt')).toBe('a\nfrom a\n');
  });
});

describe('an ended run of format 1', () => {
  test('serves show and recover, becomes private, and stays ended', () => {
    const repo = ended();
    expect([shown(repo, 'b', 'b.txt'), shown(repo, 'd', 'c.txt')]).toEqual(['b\nuncommitted\n', 'c\nfrom c\n']);
    repo.must('run', 'recover', 'a.txt');
    expect([repo.read('a.txt'), exposed(repo.path(ENDED))]).toEqual(['a\nfrom a\n', []]);
    expect(repo.json('run', 'status').plans).toEqual([]);
  });

  test('does not get in the way of the next run, which deletes it after 14 days', () => {
    const folder = endedAt(Date.now() - 15 * 86_400_000);
    const repo = ended(folder);
    repo.must('run', 'start');
    expect([repo.status('a').state, lost(repo)]).toEqual(['ready', []]);
    repo.must('run', 'end');
    expect(repo.has(folder)).toBe(false);
  });
});

describe('an open run of format 2', () => {
  // `a` is done, and a script of `b` erased its edit. `b` was refused c.txt, and granted free.txt. `d` waits for `c`.
  const second = JSON.parse(readFileSync(new URL('format-2.json', import.meta.url), 'utf8'));
  const openSecond = () => stored(OPEN, second.open, second).write(`${OPEN}/calls/.keep`, '');

  test('keeps its loss, turns, notes, refusals, grants and gates', () => {
    const repo = openSecond();
    expect(repo.must('run', 'status').stdout).toMatch(
      /dispatch.json.*Totals are in cents.*d +waiting +for c.*Refused.*`c\.txt`/s,
    );
    expect([repo.asksToEdit('b', 'free.txt'), repo.asksToEdit('c', 'NEWS.md')]).toEqual([
      null,
      expect.stringContaining('the dispatcher’s'),
    ]);
    expect(repo.cli('run', 'audit').stderr).toContain('Gate 1/1: test -f a.txt');
    expect(lost(repo)).toEqual(['error lost-update a a.txt']);
    repo.must('run', 'recover', 'a.txt');
    expect(repo.read('a.txt')).toBe('a\nfrom a\n');
  });

  test('judges grants and further plans by its claims, and takes in its edited manifest', () => {
    const repo = openSecond().write('migrations/002_tags.sql', '');
    const asked = ['migrations/002_notes.sql', 'free.txt', 'plan.txt', 'migrations/003_notes.sql'];
    expect(asked.map((path) => repo.cli('run', 'grant', 'c', path).status)).toEqual([1, 1, 1, 0]);
    const joins = (owns) =>
      repo.write('two.json', { agents: [{ id: 'e', task: 'Fix it.', owns }] }).json('run', 'start', 'two.json').ok;
    expect([joins('free.txt'), joins('e.txt'), repo.json('run', 'start', 'dispatch.json').outcomes[0].kind]).toEqual([
      false,
      true,
      'replanned',
    ]);
    expect([JSON.parse(repo.read(`${OPEN}/plan.json`)).version, lost(repo)]).toEqual([
      3,
      ['error lost-update a a.txt'],
    ]);
  });
});
