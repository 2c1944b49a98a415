import { chmodSync, existsSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, TEXT, team } from '../support/agents.js';
import { agent, Repo } from '../support/repo.js';

/** Two subagents with no manifest, each with an `id` as the verbs know it. */
function pair(files = {}, prepare = () => {}) {
  const repo = new Repo({ 's.txt': TEXT, ...files });
  prepare(repo);
  const [lead, a, b] = [undefined, 'a', 'b'].map((name) => new Agent(repo, { name, type: name }).start());
  const ids = repo.json('run', 'status').agents.map(({ id }) => id);
  for (const one of [a, b]) one.id = ids.find((id) => id.startsWith(`${one.name}-`));
  return { repo, lead, a, b };
}

const signed = (patch) => patch.split('\n').filter((line) => /^[+-](?![+-]{2})/.test(line));
const diffOf = (repo, ...ids) => signed(repo.must('run', 'diff', ...ids).stdout);
const kinds = (result) => result.outcomes.map(({ kind }) => kind);
const atHead = (repo, file) => repo.spawn('git', ['show', `HEAD:${file}`]).stdout;
const hook = (repo, name, script) => {
  repo.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(repo.path(`.git/hooks/${name}`), 0o755);
};

describe('lines in one file', () => {
  test('neighbouring lines go to their own writers, in either order', () => {
    const { repo, a, b } = pair();
    a.edits('s.txt', 'two', 'by a');
    b.edits('s.txt', 'three', 'by b');
    expect([diffOf(repo, a.id), diffOf(repo, b.id)]).toEqual([
      ['-two', '+by a'],
      ['-three', '+by b'],
    ]);
    repo.must('run', 'commit', b.id, '-m', 'Subject', '-m', 'Body');
    expect([atHead(repo, 's.txt'), repo.git('log', '-1', '--format=%B')]).toEqual([
      TEXT.replace('three', 'by b'),
      'Subject\n\nBody',
    ]);
    expect(kinds(repo.json('run', 'commit', b.id))).toEqual(['no-work']);
    repo.must('run', 'commit', a.id);
    expect([repo.git('status', '--porcelain'), repo.audit()]).toEqual(['', []]);
    expect(repo.git('reflog', '-1', '--format=%gs')).toBe(`commit: Work of ${a.id}`);
  });

  test('functions that begin and end alike stay whole', () => {
    const fn = (name) => `/**\n * Does ${name}.\n */\nfunction ${name}() {\n  return;\n}\n\n`;
    const { repo, a, b } = pair({ 'm.js': `${fn('first')}// end\n` });
    a.edits('m.js', '// end', `${fn('ofA')}// end`);
    b.edits('m.js', fn('ofA'), fn('ofB') + fn('ofA'));
    repo.must('run', 'commit', b.id);
    expect(atHead(repo, 'm.js')).toBe(`${fn('first')}${fn('ofB')}// end\n`);
    repo.must('run', 'undo', a.id);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('an edit of another’s line waits for that one’s commit, and holds up its undo', () => {
    const { repo, a, b } = pair();
    a.edits('s.txt', 'two', 'by a');
    b.edits('s.txt', 'by a', 'by a, then b');
    const [commit, undo] = [repo.json('run', 'commit', b.id), repo.json('run', 'undo', a.id)];
    expect(commit).toMatchObject({ status: 1, outcomes: [{ kind: 'commit-rests', others: [a.id], together: [] }] });
    expect(undo).toMatchObject({ status: 1, outcomes: [{ kind: 'undo-rests', others: [b.id] }] });
    expect([repo.git('rev-list', '--count', 'HEAD'), repo.git('diff', '--cached')]).toEqual(['1', '']);
    expect(diffOf(repo, b.id)).toEqual(['-by a', '+by a, then b']);
    repo.must('run', 'commit', a.id);
    expect(atHead(repo, 's.txt')).toBe(TEXT.replace('two', 'by a'));
    repo.must('run', 'commit', b.id);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('two that rest on each other go together', () => {
    const { repo, a, b } = pair();
    a.edits('s.txt', 'two', 'by a');
    b.edits('s.txt', 'six', 'by b');
    a.edits('s.txt', 'by b', 'b then a');
    b.edits('s.txt', 'by a', 'a then b');
    expect(repo.cli('run', 'commit', a.id).stdout).toContain(`run commit ${a.id} ${b.id}\``);
    repo.must('run', 'commit', a.id, b.id);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('a person’s lines are `outside`', () => {
    const repo = new Repo({ 's.txt': TEXT, 'dispatch.json': { agents: [agent('a', 's.txt')] } });
    repo.write('s.txt', TEXT.replace('two', 'by hand')).must('run', 'start');
    new Agent(repo, { name: 'a', type: 'a' }).start().edits('s.txt', 'six', 'by a');
    repo.must('run', 'commit', 'a');
    expect([atHead(repo, 's.txt'), repo.git('log', '-1', '--format=%s')]).toEqual([
      TEXT.replace('six', 'by a'),
      'Fix the rounding',
    ]);
    expect(diffOf(repo, 'outside')).toEqual(['-two', '+by hand']);
  });

  test('work that comes back from a stash or a recovery is still its writer’s', () => {
    const { repo, a, b } = team();
    const id = repo.json('run', 'status').agents.find(({ changed }) => changed.includes('src/a.txt')).id;
    b.runsUnknown(() => repo.git('stash'));
    expect(diffOf(repo, id)).toEqual([]);
    b.runsUnknown(() => repo.git('stash', 'pop'));
    expect(diffOf(repo, id)).toEqual(['-two', '+two from a']);
    b.runsUnknown(() => repo.write('src/a.txt', TEXT.replace('seven', 'stale')));
    repo.must('run', 'recover', 'src/a.txt');
    a.edits('src/a.txt', 'four', 'more');
    expect(diffOf(repo, id)).toEqual(['-two', '+two from a', '-four', '+more']);
  });

  test('a part that was committed by hand is left out', () => {
    const { repo, a, b } = pair();
    a.edits('s.txt', 'two', 'by a');
    b.edits('s.txt', 'four', 'by b');
    a.edits('s.txt', 'eight', 'a again');
    repo.spawn('git', ['apply', '--cached'], { input: repo.must('run', 'diff', b.id).stdout });
    repo.git('commit', '-m', 'By hand');
    expect([diffOf(repo, b.id), diffOf(repo, a.id)]).toEqual([[], ['-two', '+by a', '-eight', '+a again']]);
  });
});

describe('kinds of file', () => {
  const PNG = Buffer.from([0x89, 0, 1, 2, 255]);
  function varied() {
    const { repo, a, b } = pair({ 'old.txt': TEXT, 'gone.txt': 'bye\n', 'run.sh': 'true\n', 'logo.png': PNG });
    a.runs('mv old.txt "new näme.txt" && rm gone.txt && chmod +x run.sh');
    a.runsUnknown(() => {
      repo
        .write('logo.png', Buffer.concat([PNG, PNG]))
        .write('deep/empty', '')
        .write('open.txt', 'no end');
      symlinkSync('s.txt', repo.path('link'));
    });
    b.edits('run.sh', 'true', 'false');
    return { repo, a, b };
  }

  test('the patch applies, and gives what the commit does', () => {
    const { repo, a } = varied();
    expect(repo.spawn('git', ['apply', '--cached'], { input: repo.must('run', 'diff', a.id).stdout }).stderr).toBe('');
    const tree = repo.git('write-tree');
    repo.git('reset', '-q');
    repo.must('run', 'commit', a.id);
    expect(repo.git('rev-parse', 'HEAD^{tree}')).toBe(tree);
    expect([repo.git('status', '--porcelain'), signed(repo.git('diff'))]).toEqual(['M run.sh', ['-true', '+false']]);
  });

  test('undo and recover', () => {
    const { repo, a, b } = varied();
    const [{ paths }] = repo.json('run', 'undo', a.id).outcomes;
    expect([repo.git('status', '--porcelain'), statSync(repo.path('run.sh')).mode & 0o111]).toEqual(['M run.sh', 0]);
    b.edits('run.sh', 'false', 'later');
    expect([repo.audit(), a.asks('ls'), a.heard.join()]).toEqual([[], null, expect.not.stringContaining('recover')]);
    repo.must('run', 'recover', ...paths);
    expect([readlinkSync(repo.path('link')), readFileSync(repo.path('logo.png')).length]).toEqual(['s.txt', 10]);
    expect([repo.has('gone.txt'), repo.read('run.sh'), statSync(repo.path('run.sh')).mode & 0o100]).toEqual([
      false,
      'later\n',
      0o100,
    ]);
    repo.must('run', 'commit', a.id);
    expect(repo.git('status', '--porcelain')).toBe('M run.sh');
  });

  test.each([
    ['kept as they are', () => {}, '\r\n'],
    ['converted by core.autocrlf', (repo) => repo.git('config', 'core.autocrlf', 'true'), '\n'],
    ['converted by an attribute', (repo) => repo.write('.gitattributes', '* text eol=crlf\n'), '\n'],
  ])('line ends that are %s', (_, configure, stored) => {
    const crlf = TEXT.replaceAll('\n', '\r\n');
    const { repo, a, b } = pair({}, (fresh) => {
      configure(fresh);
      fresh.write('w.txt', crlf).commit();
    });
    a.edits('w.txt', 'two', 'by a');
    b.edits('w.txt', 'six', 'by b');
    repo.must('run', 'commit', a.id);
    expect(atHead(repo, 'w.txt')).toBe(TEXT.replace('two', 'by a').replaceAll('\n', stored));
    repo.must('run', 'undo', b.id);
    expect(repo.read('w.txt')).toBe(crlf.replace('two', 'by a'));
  });

  test.each(['ln -sfn s.txt link', 'rm link', 'mv link moved', 'git rm -q link', 'rm folder'])(
    '`%s` is a change of the link',
    (command) => {
      const { repo, a } = pair({ 'to/f': 'f\n' }, (fresh) => {
        fresh.sh('ln -s to/f link; ln -s to folder');
        fresh.commit();
      });
      a.runs(command);
      repo.must('run', 'commit', a.id);
      expect([repo.git('status', '--porcelain'), repo.read('to/f')]).toEqual(['', 'f\n']);
    },
  );

  const SWAPS = ['rm f; rm -r d', 'mkdir f; echo n > f/n; echo d > d'];

  test('a file that became a folder, and the reverse, is undone and recovered', () => {
    const { repo, a } = pair({ f: 'f\n', 'd/e/x': 'x\n' });
    for (const command of SWAPS) a.runs(command);
    repo.write('f/theirs', '');
    expect(kinds(repo.json('run', 'undo', a.id))).toEqual(['undo-rests']);
    repo.remove('f/theirs');
    const { paths } = repo.json('run', 'undo', a.id).outcomes[0];
    expect(repo.git('status', '--porcelain')).toBe('');
    repo.must('run', 'recover', ...paths);
    expect([repo.read('d'), repo.read('f/n')]).toEqual(['d\n', 'n\n']);
  });

  test('a file rests on the deletion that made room for it', () => {
    const { repo, a, b } = pair({ f: 'f\n', 'd/e/x': 'x\n' });
    a.runs(SWAPS[0]);
    b.runs(SWAPS[1]);
    expect([repo.json('run', 'commit', b.id).outcomes, repo.json('run', 'undo', a.id).outcomes]).toMatchObject([
      [{ kind: 'commit-rests', paths: ['d', 'f/n'], others: [a.id] }],
      [{ kind: 'undo-rests', paths: ['d/e/x', 'f'], others: [b.id] }],
    ]);
    for (const { id } of [a, b]) repo.must('run', 'commit', id);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test.each([
    ['core.autocrlf', (repo) => repo.git('config', 'core.autocrlf', 'true')],
    ['text=auto', (repo) => repo.write('.git/info/attributes', '* text=auto\n')],
  ])('a file that was committed with CRLF keeps them under %s', (_, prepare) => {
    const { repo, a } = pair({ 'w.txt': 'one\r\ntwo\r\n' }, prepare);
    a.edits('w.txt', 'two', 'by a');
    repo.must('run', 'commit', a.id);
    expect([atHead(repo, 'w.txt'), repo.git('status', '--porcelain')]).toEqual(['one\r\nby a\r\n', '']);
  });

  test.each(['--skip-worktree', '--assume-unchanged'])('a file under %s stays out of commits, and marked', (mark) => {
    const { repo, a } = pair({ local: 'key\n' }, (fresh) => {
      fresh.git('update-index', mark, 'local');
      fresh.write('local', 'secret\n');
    });
    a.edits('local', 'secret\n', 'secret\nby a\n');
    a.edits('s.txt', 'two', 'by a');
    repo.must('run', 'commit', a.id, 'outside');
    expect([atHead(repo, 'local'), repo.git('status', '--porcelain')]).toEqual(['key\n', '']);
  });

  test('a file in conflict is neither committed nor undone', () => {
    const { repo, a } = pair({ c: 'c\n' });
    a.runsUnknown(() => repo.sh('echo 1 > c; git stash; echo 2 > c; git commit -am two; ! git stash pop'));
    for (const verb of ['commit', 'undo']) expect(kinds(repo.json('run', verb, a.id))).toEqual(['work-opaque']);
    expect(repo.git('status', '--porcelain')).toBe('UU c');
  });

  test('an ignored file is in no patch and no commit', () => {
    const { repo, a } = pair({ '.gitignore': '.env\n' });
    a.writes('.env', 'KEY=1\n');
    expect([repo.must('run', 'diff', a.id).stdout, repo.cli('run', 'commit', a.id).status]).toEqual(['', 1]);
  });
});

describe('commit', () => {
  function edited(files) {
    const both = pair({ 'b.txt': TEXT, ...files });
    both.a.edits('s.txt', 'two', 'by a');
    both.b.edits('s.txt', 'six', 'by b');
    both.b.edits('b.txt', 'six', 'by b');
    return both;
  }

  test('what others have staged stays staged, and cannot undo the commit', () => {
    const { repo, a, b } = edited();
    repo.spawn('git', ['apply', '--cached'], { input: repo.must('run', 'diff', b.id).stdout });
    repo.must('run', 'commit', a.id);
    expect(signed(repo.git('diff', '--cached'))).toEqual(['-six', '+by b', '-six', '+by b']);
    expect(repo.git('diff')).toBe('');
  });

  test('an undo takes the lines out of the index too', () => {
    const { repo, a } = edited();
    repo.git('add', 's.txt');
    repo.must('run', 'undo', a.id);
    expect(signed(repo.git('diff', '--cached'))).toEqual(['-six', '+by b']);
  });

  test('a hook that stashes and resets sees only the commit, its branch and the installed packages', () => {
    const { repo, a } = edited({ '.gitignore': 'node_modules/\n' });
    repo.write('node_modules/tool/ok', '');
    const checks = 'test -e node_modules/tool/ok; ! grep "by b" s.txt; test "$(git branch --show-current)" = main';
    hook(repo, 'pre-commit', `set -e; ${checks}; git add -A; git checkout -- .; git clean -fdxq`);
    hook(repo, 'commit-msg', 'echo "Checked: yes" >> "$1"');
    repo.must('run', 'commit', a.id, '-m', 'Subject\n\n');
    expect(repo.git('show', '--format=%B', '--name-only')).toMatch(/^Subject\s+Checked: yes\s+s\.txt$/);
    expect([repo.read('b.txt'), repo.has('node_modules/tool/ok')]).toEqual([TEXT.replace('six', 'by b'), true]);
  });

  test('a hook that fails changes nothing', () => {
    const { repo, a } = edited();
    hook(repo, 'pre-commit', 'git reset -q --hard; echo "lint failed"; exit 1');
    const before = repo.git('status', '--porcelain=v2', '--branch');
    for (const options of [[], ['--branch', 'side']])
      expect(repo.json('run', 'commit', a.id, ...options)).toMatchObject({
        status: 1,
        outcomes: [{ kind: 'commit-refused', said: 'lint failed' }],
      });
    expect([repo.git('status', '--porcelain=v2', '--branch'), repo.git('branch')]).toEqual([before, '* main']);
  });

  test('what a hook reformats reaches the working tree', () => {
    const { repo, a, b } = edited();
    hook(repo, 'pre-commit', 'sed s/by.a/BY_A/ s.txt > t && mv t s.txt && git add s.txt');
    expect(kinds(repo.json('run', 'commit', a.id))).toEqual(['committed', 'hook-changed']);
    expect([repo.read('s.txt'), repo.git('diff', '--cached')]).toEqual([
      TEXT.replace('two', 'BY_A').replace('six', 'by b'),
      '',
    ]);
    expect(diffOf(repo, a.id)).toEqual([]);
    repo.must('run', 'commit', b.id);
    expect([repo.git('status', '--porcelain'), repo.audit()]).toEqual(['', []]);
  });

  test('what others have staged outlasts a hook that reformats the file', () => {
    const { repo, a } = edited();
    repo.git('add', 's.txt');
    hook(repo, 'pre-commit', 'sed s/by.a/BY_A/ s.txt > t && mv t s.txt && git add s.txt');
    repo.must('run', 'commit', a.id);
    expect(signed(repo.git('diff', '--cached'))).toEqual(['-six', '+by b']);
  });

  test.each([
    ['commit', TEXT, 'by a'],
    ['undo', TEXT.replace('two', 'by a'), 'two'],
  ])('%s keeps a line that only the index has in its place', (verb, staged, second) => {
    const { repo, a } = edited();
    const object = repo.spawn('git', ['hash-object', '-w', '--stdin'], { input: staged.replace('three', 'mine') });
    repo.git('update-index', '--cacheinfo', `100644,${object.stdout.trim()},s.txt`);
    repo.must('run', verb, a.id);
    expect(repo.git('show', ':s.txt')).toBe(TEXT.replace('two\nthree', `${second}\nmine`).trim());
  });

  test('a hook that is not committed yet runs, and stays out of the commit', () => {
    const { repo, a } = edited();
    repo.write('.husky/_/.gitignore', '*').write('lefthook.yml', '');
    repo.write('.gitignore', 'node_modules/\n').write('node_modules/tool/ok', '');
    repo.write('.husky/_/pre-commit', '#!/bin/sh\n[ ! -f .husky/pre-commit ] || sh -e .husky/pre-commit\n');
    chmodSync(repo.path('.husky/_/pre-commit'), 0o755);
    repo.git('config', 'core.hooksPath', '.husky/_');
    repo.write('.husky/pre-commit', 'exit 1\n');
    expect(kinds(repo.json('run', 'commit', a.id))).toEqual(['commit-refused']);
    repo.write('.husky/pre-commit', 'test -f lefthook.yml; git add -A\n');
    repo.must('run', 'commit', a.id);
    expect(repo.git('show', '--format=', '--name-only')).toBe('s.txt');
  });

  test('the worktree’s own settings apply', () => {
    const { repo, a } = edited({ 'far/x': 'x\n' });
    repo.sh('git sparse-checkout set --sparse-index near; git config --worktree user.email here@example.com');
    hook(repo, 'pre-commit', 'git add -A');
    repo.must('run', 'commit', a.id);
    expect(repo.git('show', '--format=%ae', '--name-only')).toBe('here@example.com\n\ns.txt');
  });

  test('the fix of a hook that then fails becomes the agent’s work, so that the next try passes', () => {
    const { repo, a, b } = edited();
    hook(repo, 'pre-commit', 'sed s/by.a/BY_A/ s.txt > t && mv t s.txt && git diff --quiet');
    expect(kinds(repo.json('run', 'commit', a.id))).toEqual(['commit-refused', 'hook-fixed']);
    expect([diffOf(repo, a.id), repo.git('diff', '--cached')]).toEqual([['-two', '+BY_A'], '']);
    for (const { id } of [a, b]) repo.must('run', 'commit', id);
    expect([repo.git('status', '--porcelain'), repo.audit()]).toEqual(['', []]);
  });

  test.each([
    ['sed s/six/SIX/ s.txt > t; mv t s.txt', ['hook-fix-conflicts']],
    ['git show HEAD:s.txt > s.txt', []],
    ['rm s.txt; echo more >> b.txt', []],
  ])('a failing hook cannot harm the working tree with `%s`', (script, more) => {
    const { repo, a } = edited();
    const before = repo.git('diff');
    hook(repo, 'pre-commit', `${script}; exit 1`);
    expect([kinds(repo.json('run', 'commit', a.id)), repo.git('diff')]).toEqual([['commit-refused', ...more], before]);
  });

  test('the next commit clears away the checkout of one that was killed in its hook', async () => {
    const { repo, a } = edited();
    hook(repo, 'pre-commit', `pwd > '${repo.dir}/.git/t'; mv '${repo.dir}/.git/t' '${repo.dir}/.git/tree'; sleep 60`);
    const killed = repo.background(['run', 'commit', a.id]);
    await expect.poll(() => repo.has('.git/tree'), { timeout: 60_000 }).toBe(true);
    process.kill(-killed.child.pid, 'SIGKILL');
    await killed;
    hook(repo, 'pre-commit', 'true');
    repo.must('run', 'commit', a.id);
    expect([existsSync(repo.read('.git/tree').trim()), readdirSync(repo.path('.git/lint-briefs')).join()]).toEqual([
      false,
      expect.not.stringContaining('commit-'),
    ]);
  });

  test('a commit that comes first is kept', () => {
    const { repo, a } = edited();
    const other = `unset GIT_DIR GIT_INDEX_FILE; git -C '${repo.dir}' commit -qnm other b.txt`;
    hook(repo, 'pre-commit', `rm '${repo.dir}/.git/hooks/pre-commit'; ${other}`);
    repo.must('run', 'commit', a.id, '-m', 'ours');
    expect([repo.git('log', '--format=%s'), repo.git('status', '--porcelain')]).toEqual([
      'ours\nother\nwork',
      'M s.txt',
    ]);
  });

  test('--branch leaves HEAD and the index alone, and takes only what is new the next time', () => {
    const { repo, a } = edited();
    repo.must('run', 'commit', a.id, '--branch', 'of-a');
    a.edits('s.txt', 'eight', 'a again');
    repo.must('run', 'commit', a.id, '--branch', 'of-a');
    expect(signed(repo.git('show', '--format=', 'of-a'))).toEqual(['-eight', '+a again']);
    expect([repo.git('rev-list', '--count', 'HEAD'), repo.git('diff', '--cached')]).toEqual(['1', '']);
    expect(repo.cli('run', 'commit', a.id, '--branch', 'a..b').status).toBe(2);
  });

  test('on a detached HEAD, before a first commit, and not during a merge', () => {
    const { repo, a, b } = edited();
    repo.git('checkout', '-q', '--detach');
    repo.must('run', 'commit', a.id);
    expect(['HEAD', 'main'].map((name) => repo.git('rev-list', '--count', name))).toEqual(['2', '1']);
    repo.write('.git/MERGE_HEAD', repo.git('rev-parse', 'main'));
    expect(kinds(repo.json('run', 'commit', b.id))).toEqual(['git-busy']);

    const fresh = new Repo({}, { commit: false });
    const [, one] = [undefined, 'a', 'b'].map((name) => new Agent(fresh, { name, type: name }).start());
    one.writes('new.txt', 'new\n');
    fresh.must('run', 'commit', fresh.json('run', 'status').agents.find(({ changed }) => changed.length).id);
    expect([fresh.git('ls-tree', '--name-only', 'HEAD'), fresh.git('status', '--porcelain')]).toEqual(['new.txt', '']);
  });

  test('an id that is not on record is an error', () => {
    const { repo, a } = edited();
    expect(repo.cli('run', 'diff', `${a.id}x`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${a.id}?`),
    });
  });
});

describe('in a run', () => {
  function started(top = {}) {
    const repo = new Repo({ 'a.txt': TEXT, 'b.txt': TEXT });
    repo.start({ ...top, agents: [agent('a', 'a.txt'), agent('b', 'b.txt')] });
    return { repo, a: new Agent(repo, { name: 'a', type: 'a' }).start() };
  }

  test('an agent may commit and undo only its own lines', () => {
    const { a } = started();
    const commands = ['diff b', 'commit a -m "b"', 'undo a', 'commit b', 'commit a b', 'undo b'];
    expect(commands.filter((words) => a.asks(`lint-briefs run ${words}`))).toEqual(commands.slice(3));
  });

  test('the verbs work after its end', () => {
    const { repo, a } = started();
    a.edits('a.txt', 'two', 'by a');
    repo.must('run', 'end');
    repo.must('run', 'undo', 'a');
    expect(repo.read('a.txt')).toBe(TEXT);
    repo.must('run', 'recover', 'a.txt');
    repo.must('run', 'commit', 'a');
    expect([atHead(repo, 'a.txt'), repo.git('status', '--porcelain')]).toEqual([TEXT.replace('two', 'by a'), '']);
  });

  test('a worktree’s patch has its commits and the rest', () => {
    const { repo } = started({ isolation: 'worktree' });
    const { dir } = repo.status('a');
    repo.write(`${dir}/a.txt`, TEXT.replace('two', 'by a')).commit(dir).write(`${dir}/new.txt`, 'new\n');
    expect(diffOf(repo, 'a')).toEqual(['-two', '+by a', '+new']);
    expect(kinds(repo.json('run', 'undo', 'a'))).toEqual(['work-apart']);
  });

  test('the report has the work, the notes as text, the refusals and the findings, and outlives the run', () => {
    const { repo, a } = started();
    a.edits('a.txt', 'two', 'by a');
    a.asks('git stash');
    repo.must('run', 'done', 'a', '--note', 'See `a_b`.\n# <img src=x> @all');
    repo.must('run', 'end');
    repo.write('b.txt', 'later\n');
    const report = repo.must('run', 'report').stdout;
    expect(report).toContain('### `a`: done\n\nTask: Fix the rounding.\n\nChanged 1 file:\n\n- `a.txt`');
    expect(report).toContain('> Note: See `a_b`. \\# \\<img src=x\\> @\u200ball');
    expect(report).toMatch(/```mermaid\ngantt\n[^`]* 1\. a :done, [^`]* refused a :milestone/);
    expect(report).toMatch(/Refused calls\n\n- `a`: .*stash.*Findings\n\n.*unfinished-agent/s);
    expect([repo.dir, 'unclaimed-change'].filter((text) => report.includes(text))).toEqual([]);
  });
});

test('with no manifest: a report, and no undo of a live peer’s work', () => {
  const { repo, lead, a, b } = pair();
  a.edits('s.txt', 'two', 'by a');
  expect(repo.must('run', 'report').stdout).toContain(`### \`${a.id}\`: working\n\nChanged 1 file:`);
  expect([a, b, lead].map((one) => !!one.asks(`lint-briefs run undo ${a.id}`))).toEqual([false, true, true]);
  a.stop();
  expect(lead.asks(`lint-briefs run undo ${a.id}`)).toBe(null);
});

test('a brief says what is shared, and follows a grant and a release', () => {
  const repo = new Repo(['a.txt', 'b.txt', 'c.txt', 'log.txt']);
  repo.start({ agents: ['a', 'b'].map((id) => agent(id, `${id}.txt`, { shares: 'log.txt' })) });
  repo.must('run', 'grant', 'a', 'c.txt');
  repo.must('run', 'release', 'a', 'a.txt');
  expect(repo.read(repo.status('a').brief)).toMatch(/later:\n\n- `c.txt`\n\nOthers edit these[^\n]*\n\n- `log.txt`\n/);
});
