import { chmodSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, TEXT, team } from '../support/agents.js';
import { agent, Repo } from '../support/repo.js';

function pair(isolation, files = {}) {
  const repo = new Repo({ 'src/a/a.go': TEXT, 'src/b/b.go': TEXT, 'README.md': TEXT, ...files });
  repo.start({ isolation, agents: [agent('a', 'src/a/', { uses: 'port' }), agent('b', 'src/b/', { uses: 'port' })] });
  const [a, b] = ['a', 'b'].map((name) => new Agent(repo, { name, type: name, cwd: repo.status(name).dir }));
  for (const one of [a, b]) one.edits(`${one.cwd}/src/${one.name}/${one.name}.go`, 'one', '1');
  return { repo, a, b, lead: new Agent(repo) };
}

describe('in a worktree', () => {
  const { repo, a, b } = pair('worktree');
  repo.git('worktree', 'add', '-q', '-b', 'spare', '../spare');
  const blanks = {
    OWN: repo.status('a').env.PORT,
    THEIRS: repo.status('b').env.PORT,
    SPARE: repo.path('../spare'),
    PEER: b.cwd,
  };
  const verdict = (command) => a.asks(command.replace(/OWN|THEIRS|SPARE|PEER/g, (name) => blanks[name]));

  test.each([
    'git push -f',
    'git push --force-with-lease origin HEAD:lint-briefs/a',
    'git push origin --delete old',
    'git branch -D spare old',
    'git branch -u origin/topic',
    'git fetch origin pull/1/head:review',
    'git worktree remove --force SPARE && git worktree prune',
    'cd SPARE && git checkout main -- README.md',
    'kill $(lsof -ti :OWN)',
    'fuser -k $PORT/tcp',
    'npx kill-port OWN',
    'PORT=4100 ./serve & sleep 1; lsof -ti tcp:4100 | xargs kill',
    'gofmt -w .',
    'echo x > probe.go; go test; rm probe.go',
    'git clone ../x vendor && cd vendor && git config a.b c; cd ..; rm -rf vendor',
  ])('%s passes', (command) => expect(verdict(command)).toBeNull());

  test.each([
    'git push -f origin main',
    'git push origin :lint-briefs/b',
    'git branch -f lint-briefs/b HEAD',
    'git branch -D "$NAME"',
    'git update-ref refs/heads/main HEAD',
    'git worktree remove PEER',
    'cd SPARE && git stash',
    'kill $(lsof -ti :THEIRS)',
    'npx kill-port OWN 3000',
    'pkill -f "OWN|node"',
    'rm probe.go; echo x > probe.go',
  ])('%s is refused', (command) => expect(verdict(command)).not.toBeNull());

  test('what a formatter changed outside the claim is reported at the end of the turn', () => {
    repo.write(`${a.cwd}/README.md`, 'formatted\n').commit(a.cwd);
    expect(repo.json('run', 'done', 'a').outcomes).toContainEqual({
      kind: 'changed-outside-claim',
      agent: 'a',
      paths: ['README.md'],
    });
  });
});

test('a plain commit passes unless a peer has staged something, and only its own may be amended', () => {
  const { a, b } = pair('shared');
  expect([
    a.runs('git add src/a && git commit -qm a'),
    a.asks('git commit --amend -m better'),
    b.asks('git commit --amend') === null,
  ]).toEqual([null, null, false]);
  b.runs('git add src/b');
  expect([a.asks('git commit -m a'), b.runs('git add -A && git commit -qm b')]).toEqual([
    expect.stringContaining('staged'),
    null,
  ]);
});

test.each([
  ['in a run', () => pair('shared')],
  ['with no manifest', team],
])('%s, a peer cannot stage between the two halves of a commit', (_, make) => {
  const { a, b, repo } = make();
  const [mine, theirs] = repo.has('src/a') ? ['src/a/a.go', 'src/b/b.go'] : ['src/a.txt', 'src/b.txt'];
  a.call('Bash', { command: `git add ${mine} && ./test && git commit -m a` }, () => {
    expect(b.asks(`git add ${theirs}`)).toContain('again in a moment');
  });
  expect(b.asks(`git add ${theirs}`)).toBeNull();
});

test('a commit hook’s config bans commits only once the hook is installed', () => {
  const { repo, a } = pair('shared', { '.pre-commit-config.yaml': 'repos: []\n' });
  const commit = 'git commit -m a -- src/a';
  expect(a.asks(commit)).toBeNull();
  repo.write('.git/hooks/pre-commit', '#!/bin/sh\nexec pre-commit hook-impl\n');
  chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
  expect([a.asks(commit), a.asks(commit.replace('-m', '-nm'))]).toEqual([expect.stringContaining('pre-commit'), null]);
});

test('an agent may remove what its own program left, and not what another’s did', () => {
  const { repo, a, b } = pair('shared');
  a.runsUnknown(() => repo.write('out/a.txt', 'x'));
  expect([b.asks('rm -rf out') === null, a.asks('rm -rf out'), a.asks('rm out/a.txt')]).toEqual([false, null, null]);
});

test('only the dispatcher may clear the index’s lock, once it is stale', () => {
  const { repo, a, lead } = pair('shared');
  const clear = 'rm -f .git/index.lock';
  repo.write('.git/index.lock', '');
  expect(lead.asks(clear)).not.toBeNull();
  utimesSync(repo.path('.git/index.lock'), 0, 0);
  expect([a.asks(clear), lead.asks(clear)]).toEqual([expect.stringContaining('dispatcher'), null]);
});

test('with no manifest, an agent may stop its own server while a peer has one too', () => {
  const { a, b } = team();
  a.call('Bash', { command: 'PORT=4100 ./serve', run_in_background: true });
  b.call('Bash', { command: './serve --port 4200', run_in_background: true });
  expect([4100, 4200, 3000].map((port) => !!a.asks(`kill $(lsof -ti :${port})`))).toEqual([false, true, true]);
});

describe('what is behind a name', () => {
  const { repo, a } = pair('shared');
  for (const [name, value] of Object.entries({
    undo: 'reset --hard',
    again: 'undo',
    wipe: '!f() { rm "$1"; }; f',
    loop: 'loop',
    st: 'status',
    diff: 'stash',
  }))
    repo.git('config', `alias.${name}`, value);

  test.each([
    'git undo',
    'git again',
    'cd src/a && git wipe src/b/b.go',
    'rtk git stash',
    'rtk proxy gofmt -w .',
    'doppler run --config dev -- npm ci',
    'direnv exec . rm src/b/b.go',
    'rustfmt --edition 2021 src/b/b.go',
  ])('%s is refused', (command) => expect(a.asks(command)).not.toBeNull());

  test.each([
    'git st',
    'git loop',
    'git diff',
    'git wipe src/a/a.go',
    'rtk git status',
    'man git stash',
    'ssh host git reset --hard',
    'tool install a README.md',
    'tool ask "git stash"',
    'gofmt -w --style fancy --rules-file README.md src/a/a.go',
  ])('%s passes', (command) => expect(a.asks(command)).toBeNull());
});

test('an agent may restore a file that its own program changed, or that it has committed itself', () => {
  const { repo, a, b } = pair('shared');
  a.runsUnknown(() => repo.write('README.md', 'formatted\n'));
  expect([b.asks('git restore README.md') === null, a.asks('git restore README.md')]).toEqual([false, null]);
  a.runs('git commit -qm a -- src/a');
  a.edits('src/a/a.go', 'two', '2');
  expect(a.asks('git restore src/a/a.go')).toBeNull();
});
