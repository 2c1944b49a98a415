import { describe, expect, test } from 'vitest';
import { agent, brief, Repo } from '../support/repo.js';

const FILES = { 'a.js': '', 'a.test.js': "import './a.js';\n", 'pkg/b.js': '', '.gitignore': 'dist/\n' };
const author = (id, owns) => agent(id, owns, { task: 'Create the module.' });

describe.each(['shared', 'worktree'])('empty-turn: %s', (isolation) => {
  function finish(repo, id, ...files) {
    const { dir } = repo.status(id);
    for (const file of files) repo.write(`${dir}/${file}`, `// by ${id}\n`);
    if (isolation === 'worktree' && files.length) repo.commit(dir);
    repo.must('run', 'done', id);
  }

  test('reports an idle writer, and a file that never appeared', () => {
    const agents = [agent('a', 'a.js'), agent('idle', 'pkg/b.js'), author('half', ['x.js', 'y.js'])];
    const repo = new Repo(FILES).start({ isolation, agents });
    finish(repo, 'a', 'a.js');
    finish(repo, 'idle');
    finish(repo, 'half', 'x.js');
    const expected = ['warning empty-turn idle', 'warning empty-turn half y.js'];
    expect(brief(repo.audit())).toEqual(expected);
    repo.must('run', 'integrate');
    expect(brief(repo.audit())).toEqual(expected);
  });

  test('spares a reader, a released or ignored file, and a failed or skipped turn', () => {
    const agents = [
      { id: 'reader', task: 'Review it.', op: 'read-only', reads: 'pkg/b.js' },
      author('a', ['x.js', 'y.js']),
      author('builder', 'dist/out.js'),
      author('failed', 'z.js'),
      { ...author('skipped', 'w.js'), after: 'failed' },
    ];
    const repo = new Repo(FILES).start({ isolation, agents });
    repo.must('run', 'release', 'a', 'y.js');
    finish(repo, 'a', 'x.js');
    for (const id of ['reader', 'builder']) finish(repo, id);
    repo.must('run', 'done', 'failed', '--failed');
    repo.must('run', 'done', 'skipped', '--force');
    expect(brief(repo.audit())).toEqual(['error unfinished-agent failed']);
  });
});

test.each([
  ['echo "at f (file://$PWD/a.test.js:3:1)"', 'a a.test.js'],
  ['echo "./a.js(3,1): error"; echo "b.js:7: wrong"', 'a,b a.js,pkg/b.js'],
  ['echo "PASS a.test.js"; echo "FAIL pkg/b.js."', 'b pkg/b.js'],
  ['echo "data.js and /elsewhere/a.js"', ''],
])('a failed gate names the owners of the files in its output: %s', (script, expected) => {
  const repo = new Repo(FILES).start({ gates: `${script}; false`, agents: [agent('a', 'a.js'), agent('b', 'pkg/')] });
  const finding = repo.audit().find(({ rule }) => rule === 'gate-failed');
  expect(brief([finding])).toEqual([`error gate-failed ${expected}`.trim()]);
  for (const id of finding.agents) expect(finding.message).toContain(`\`${id}\` (`);
});
