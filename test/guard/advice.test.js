import { describe, expect, test } from 'vitest';
import { Agent, commandsIn, TEXT } from '../support/agents.js';
import { agent, Repo } from '../support/repo.js';

const FILES = Object.fromEntries(
  ['a/one', 'a/two', 'a/old', 'a/it’s here', 'b/one', 'b/two'].map((name) => [`src/${name}.txt`, TEXT]),
);

/** Both agents have changed, staged and new files, and `a` has renamed one. */
function busy(isPlanned, cwd) {
  const repo = new Repo(FILES, { name: 'my repo' });
  if (isPlanned) repo.start({ agents: [agent('a', 'src/a/'), agent('b', 'src/b/')] });
  const [a, b] = ['a', 'b'].map((name) => new Agent(repo, { name, type: name }).start());
  for (const [one, more] of [
    [b, ''],
    [a, ' && git mv old.txt moved.txt && echo mine >> "it’s here.txt"'],
  ])
    one.runs(
      `cd src/${one.name} && echo mine >> one.txt && echo mine >> two.txt && echo mine > new.txt && git add two.txt${more}`,
    );
  a.cwd = repo.path(cwd);
  return { repo, a };
}

const peersWork = (repo) => repo.sh('cat src/b/*; git status --porcelain src/b; git ls-tree -r HEAD src/b').stdout;
const own = (repo) =>
  repo
    .git('-c', 'core.quotePath=false', 'status', '--porcelain', 'src/a')
    .replace(/["\n]|src\/a\//g, ' ')
    .replace(/ +/g, ' ')
    .trim();
const message = (repo) => repo.git('log', '-1', '--format=%B');

// Each row: where `a` stands, its command, and what must hold once it has followed the advice.
const ROWS = [
  [
    '.',
    'git add -A && git commit -s -m "fix: it’s done"',
    (repo) => expect([own(repo), message(repo)]).toEqual(['', expect.stringMatching(/^fix: it’s done\n\nSigned-off/)]),
  ],
  [
    'src/a',
    'git commit -am "$(cat <<\'END\'\nSubject\n\nA body, 100% \\n.\nEND\n)"',
    (repo) => expect([own(repo), message(repo)]).toEqual(['?? new.txt', 'Subject\n\nA body, 100% \\n.']),
  ],
  ['src', 'git add a/new.txt && git commit -m New', (repo) => expect(own(repo)).toBe('M it’s here.txt M one.txt')],
  ['.', 'git commit --amend --no-edit', (repo) => expect(repo.git('log', '--format=%s')).toMatch(/^Follow-up\nwork/)],
  ['.', 'git commit -F - <<END\nText\nEND', (repo) => expect(own(repo)).not.toContain('two.txt')],
  ['.', 'GIT_INDEX_FILE=/tmp/index git commit -m Private', (repo) => expect(message(repo)).toBe('Private')],
  ['src/b', 'git add -A', (repo) => expect(own(repo)).toContain('A new.txt')],
  ['..', 'git -C "my repo" add -u', (repo) => expect(own(repo)).toContain('?? new.txt')],
  ['src', 'git reset', (repo) => expect(repo.git('diff', '--cached', '--name-only')).toBe('src/b/two.txt')],
  ['src', 'git reset --hard', (repo) => expect(own(repo)).toBe('?? new.txt')],
  ['.', 'git checkout -- .', (repo) => expect(repo.read('src/a/one.txt')).toBe(TEXT)],
  ['src', 'git clean -fd', (repo) => expect(repo.has('src/a/new.txt')).toBe(false)],
  ['src/a', 'git stash', (repo) => expect(repo.read('src/a/one.txt')).toContain('mine')],
  ['src/a', 'cd .. && sed -i s/mine/ours/ */*.txt', (repo) => expect(repo.read('src/a/new.txt')).toBe('ours\n')],
];

describe.each([
  ['in a run', true],
  ['with no manifest', false],
])('%s', (_, isPlanned) => {
  test.each(ROWS)(
    'in %s, the advice on %j passes, succeeds, and leaves the peer’s work alone',
    (cwd, command, check) => {
      const { repo, a } = busy(isPlanned, cwd);
      const before = peersWork(repo);
      const refusal = a.asks(command);
      const [advice, ...more] = commandsIn(refusal ?? '');
      expect([advice, more], refusal).toEqual([expect.any(String), []]);
      expect(a.runs(advice), refusal).toBeNull();
      expect(peersWork(repo)).toBe(before);
      check(repo);
    },
  );
});

test('the grant that a refusal offers works from where the caller stands', () => {
  const { repo, a } = busy(true, 'src/a');
  const write = 'echo 1 > ../free.txt; echo 2 > ../../notes.txt';
  expect(a.runs(commandsIn(a.asks(write))[0])).toBeNull();
  expect([a.runs(write), repo.read('notes.txt')]).toEqual([null, '2\n']);
});

test('no advice restores a file over the work of an earlier agent', () => {
  const repo = new Repo(FILES).start({
    agents: [agent('first', 'src/a/one.txt'), agent('a', 'src/a/one.txt', { after: 'first' }), agent('b', 'src/b/')],
  });
  repo.edits('first', 'src/a/one.txt', 'from the first\n').must('run', 'done', 'first');
  expect(repo.asksToRun('a', 'git reset --hard')).toContain('git show HEAD:src/a/one.txt');
});
