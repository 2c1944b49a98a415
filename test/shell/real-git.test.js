import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyseCommand, check, openRepo, readManifest } from '../../dist/index.js';
import { commandTable } from '../../src/shell/table.ts';
import { agent, Repo } from '../support/repo.js';

/** A tree in which a sibling has staged, unstaged and untracked work. */
function busyRepo() {
  const repo = new Repo(['mine.txt', 'staged.txt', 'theirs.txt']);
  repo.sh(
    'git checkout -qb other; echo x > extra.txt; git add .; git commit -qm x; git checkout -q main; git tag v1; echo 2 >> mine.txt; git commit -qam 2; git branch spare',
  );
  repo.sh(
    'echo mine >> mine.txt; echo work >> staged.txt; git add staged.txt; echo work >> theirs.txt; echo new > new.txt',
  );
  return repo;
}

const SIBLING =
  'cat staged.txt theirs.txt new.txt; ls; git diff --cached -- staged.txt theirs.txt new.txt; git symbolic-ref HEAD; git stash list; git config --local -l; git rev-parse other spare v1; git merge-base --is-ancestor main@{1} HEAD';
const original = busyRepo();
const before = original.git('rev-parse', 'HEAD');
const siblingsView = (repo) => repo.spawn('sh', ['-c', `${SIBLING.replace('main@{1}', before)}; echo $?`]).stdout;

test.each([
  'stash',
  'stash push -- theirs.txt',
  'stash list',
  'stash create',
  'reset',
  'reset --hard',
  'reset --soft HEAD~1',
  'reset -- mine.txt',
  'reset -- staged.txt',
  'checkout -- .',
  'checkout -- mine.txt',
  'checkout -- theirs.txt',
  'checkout -f',
  'checkout -b new',
  'switch spare',
  'restore mine.txt',
  'restore --staged .',
  'restore -W -S staged.txt',
  'clean -f',
  'clean -n',
  'add -A',
  'add -u',
  'add -n .',
  'add mine.txt',
  'rm -f theirs.txt',
  'rm --cached -f staged.txt',
  'mv theirs.txt moved.txt',
  'commit -m x',
  'commit -am x',
  'commit -m x -- mine.txt',
  'commit -m x -i mine.txt',
  'commit --amend -m x',
  'commit --dry-run',
  'rebase --autostash other',
  'branch fresh',
  'branch -D other',
  'branch -f spare other',
  'branch -m renamed',
  'tag v2',
  'tag -d v1',
  'update-ref -d refs/heads/other',
  'symbolic-ref HEAD refs/heads/spare',
  'config a.b c',
  'config --get user.name',
  'remote add up /nowhere',
  'remote -v',
  'read-tree HEAD',
  'checkout-index -af',
  'sparse-checkout set none',
  'status',
  'diff',
  'log -1',
  'show HEAD:theirs.txt',
  'blame mine.txt',
  'grep work',
  'describe --tags',
  'worktree list',
  'reflog',
  'merge-tree main other',
])('git %s is refused exactly if it really disturbs the sibling', async (args) => {
  const repo = new Repo();
  repo.remove('.git');
  cpSync(original.dir, repo.dir, { recursive: true });
  const content = JSON.stringify({
    agents: [agent('a', 'mine.txt', { run: `git ${args}` }), agent('b', ['staged.txt', 'theirs.txt', 'new.txt'])],
  });
  const { findings } = await check(await readManifest({ file: 'x.json', content }), await openRepo(repo.dir));
  const view = siblingsView(repo);
  repo.spawn('git', args.split(' '));
  expect(findings.some(({ rule }) => rule.includes('command'))).toBe(siblingsView(repo) !== view);
});

test('the table has a row for every porcelain command of this git', async () => {
  const known = new Set(commandTable([])('git').flatMap(({ run }) => run.split(' ')[1].split('|')));
  const porcelain = original.git('--list-cmds=list-mainporcelain,list-ancillarymanipulators').split('\n');
  expect(porcelain.filter((name) => !known.has(name))).toEqual([]);
  expect(analyseCommand('git gc --prune=now', { view: await openRepo(original.dir) })).toMatchObject([
    { reach: 'repo' },
  ]);
});
