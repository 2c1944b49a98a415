import { expect, test } from 'vitest';
import { BIN, Repo } from '../support/repo.js';

const flags = ['--one-writer'];
const edit = (repo, session_id, file = 'a.ts', options = {}) =>
  repo.asksToEdit(null, file, { session_id }, { flags, ...options });
const shell = (repo, session_id, command) => repo.asksToRun(null, command, { session_id }, { flags });
const end = (repo, session_id) => repo.guard({ session_id, cwd: repo.dir, hook_event_name: 'SessionEnd' }, { flags });

test('a lone session notices nothing; a later one reads freely, and writes once the first has ended', () => {
  const repo = new Repo({ 'a.ts': '', '.gitignore': 'dist/' });
  expect([edit(repo, 'first'), shell(repo, 'first', 'git stash'), repo.git('status', '--porcelain')]).toEqual([
    null,
    null,
    '',
  ]);
  expect([shell(repo, 'second', 'git log | head > /tmp/log'), edit(repo, 'second', 'dist/a.js')]).toEqual([null, null]);
  for (const command of ['git checkout other', 'sed -i s/a/b/ a.ts'])
    expect(shell(repo, 'second', command)).toContain('worktree');
  end(repo, 'first');
  expect([edit(repo, 'second'), edit(repo, 'first') === null]).toEqual([null, false]);
});

test('the command in the refusal makes a ready worktree, in which the later session may write', () => {
  const repo = new Repo(
    {
      'a.ts': '',
      '.gitignore': '.env',
      '.worktreeinclude': '.env',
      '.env': 'X',
      'lint-briefs.config.yaml': 'setup: [touch installed]',
    },
    { name: 'my repo' },
  );
  edit(repo, 'first');
  const [, command] = /`(.*?)`/.exec(edit(repo, 'second'));
  expect(shell(repo, 'second', command)).toBeNull();
  const dir = repo.sh(command).stdout.trim();
  expect([repo.has(`${dir}/.env`), repo.has(`${dir}/installed`), edit(repo, 'second', `${dir}/a.ts`)]).toEqual([
    true,
    true,
    null,
  ]);
});

test('the hold of a session that has died, or been silent, lapses', () => {
  const repo = new Repo(['a.ts']);
  const harness = `child_process.spawnSync('sh', ['-c', 'node "$0" guard --one-writer; true', ${JSON.stringify(BIN)}], { stdio: 'inherit' })`;
  repo.spawn('node', ['-e', harness], {
    input: JSON.stringify(repo.payload(null, 'Edit', { file_path: 'a.ts' }, { session_id: 'dead' })),
  });
  expect([edit(repo, 'second'), edit(repo, 'third') === null]).toEqual([null, false]);
  expect(edit(repo, 'third', 'a.ts', { env: { LINT_BRIEFS_IDLE_MINUTES: '0.0002' } })).toBeNull();
});

test('it is the target file’s clone that counts', () => {
  const [here, there] = [new Repo(['a.ts']), new Repo(['a.ts'])];
  expect([edit(here, 'first', there.path('a.ts')), edit(there, 'second') === null]).toEqual([null, false]);
  end(here, 'first');
  expect(edit(there, 'second')).toBeNull();
});
