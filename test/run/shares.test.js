import { describe, expect, test } from 'vitest';
import { Agent, TEXT } from '../support/agents.js';
import { agent, brief, Repo, sweep } from '../support/repo.js';

const FILES = { 'a.txt': TEXT, 'b.txt': `${TEXT}v1\n`, 'log.js': TEXT };
const sharer = (id, more) => agent(id, `${id}.txt`, { shares: 'log.js', ...more });

function sharing() {
  const repo = new Repo(FILES).start({ agents: [sharer('a'), sharer('b')] });
  const [a, b] = ['a', 'b'].map((name) => new Agent(repo, { name, type: name }).start());
  return { repo, a, b };
}

describe('check', () => {
  test.each([
    ['another sharer', [sharer('b')], []],
    ['a sharer that owns a pattern around the file', [agent('b', '*.js', { shares: 'log.js', op: 'authoring' })], []],
    ['a sweep that only shares the file', [sweep('b', 'b.txt', { shares: 'log.js' })], []],
    ['an owner', [agent('b', 'log.js')], ['error write-overlap a,b log.js']],
    ['an owner that shares a pattern', [agent('b', 'log.js', { shares: '*.js' })], ['error write-overlap a,b log.js']],
    ['a sharer that deletes', [sharer('b', { deletes: 'log.js' })], ['error write-overlap a,b log.js']],
    ['a sweep', [sweep('b', ['log.*', 'b.txt'])], ['error sweep-overlap b,a log.js']],
    ['a sharer in a worktree', [sharer('b', { isolation: 'worktree' })], ['warning merge-conflict a,b log.js']],
  ])('a sharer beside %s', (_, others, expected) => {
    expect(brief(new Repo(FILES).check({ agents: [sharer('a'), ...others] }))).toEqual(expected);
  });

  test('Markdown has the keys, and the plan shows them', () => {
    const section = (id) => `## Agent: ${id}\n- shares: \`log.js\`\n\nAdd a function.\n`;
    const repo = new Repo(FILES);
    expect(repo.check(`---\nconcurrency: 2\n---\n${['a', 'b', 'c'].map(section).join('\n')}`, 'dispatch.md')).toEqual(
      [],
    );
    expect(repo.json('plan')).toMatchObject({ concurrency: 2, waves: [['a', 'b', 'c']] });
    expect(repo.must('plan').stdout).toMatch(/3 agents, 2 at once[\s\S]*shares {2}log\.js/);
  });

  test('the test of a shared source is shared too', () => {
    const repo = new Repo({ 'util.js': 'export const x = 1;\n', 'util.test.js': "import { x } from './util.js';\n" });
    const agents = ['a', 'b', 'c'].map((id) => ({ id, task: 'Add a function.', shares: 'util.js' }));
    expect(repo.check({ agents })).toEqual([]);
    repo.start({ agents });
    for (const id of ['a', 'b', 'c']) expect(repo.asksToEdit(id, 'util.test.js')).toBeNull();
    expect(repo.asksToRun('a', 'rm util.test.js')).toContain('which you share with `b` and `c`');
  });

  test('a hot file and a shared test offer the key, which clears them', () => {
    const test = "import './a.js';\nimport './b.js';\n";
    const repo = new Repo({ 'a.js': '', 'b.js': '', 'both.test.js': test, 'CHANGELOG.md': TEXT });
    const findings = repo.check({ agents: [agent('a', ['a.js', 'CHANGELOG.md']), agent('b', 'b.js')] });
    expect(findings.map(({ rule, help }) => `${rule} ${help.includes('`shares`')}`)).toEqual([
      'shared-file true',
      'shared-test true',
    ]);
    const shares = ['CHANGELOG.md', 'both.test.js'];
    expect(repo.check({ agents: ['a', 'b'].map((id) => agent(id, `${id}.js`, { shares })) })).toEqual([]);
  });
});

describe('in a run', () => {
  test('start warns that there is no guard', () => {
    const repo = new Repo(FILES).write('dispatch.json', { agents: [sharer('a'), sharer('b')] });
    expect(repo.must('run', 'start').stderr).toContain('only the guard makes `shares` safe');
  });

  test('edits pass, a whole write needs a fresh read, and the audit is silent', () => {
    const { repo, a, b } = sharing();
    b.reads('log.js');
    expect(a.edits('log.js', 'two', 'by a')).toBeNull();
    expect(b.writes('log.js', TEXT)).toContain('has changed since you last read it');
    expect(b.asks('cp b.txt log.js')).toContain('has changed since you last read it');
    expect(b.runs('echo "by b" >> log.js')).toBeNull();
    b.reads('log.js');
    expect(b.writes('log.js', `${repo.read('log.js')}more by b\n`)).toBeNull();
    for (const id of ['a', 'b']) repo.must('run', 'done', id, '--changed', 'log.js');
    expect(repo.audit()).toEqual([]);
  });

  test('nothing else may touch a sibling’s lines, even once it has finished', () => {
    const { repo, a, b } = sharing();
    a.edits('log.js', 'two', 'by a');
    b.edits('log.js', 'eight', 'by b');
    b.edits('b.txt', 'two', 'by b');
    repo.must('run', 'done', 'a');
    for (const command of [
      'rm log.js',
      'git mv -f log.js b.txt',
      'git restore log.js',
      'git show HEAD:log.js > log.js',
      'npx prettier --write log.js',
      'git add log.js',
      'git commit -am work',
    ])
      expect(b.asks(command), command).toMatch(/(?:`a` in `log\.js`, which you share|you share with `a`)/);
    expect(b.asks('git stash')).not.toMatch(/(?:restore|commit)[^`]*log\.js/);
    expect(repo.json('run', 'show', 'b', 'log.js', '--restore').outcomes).toEqual([
      { kind: 'restore-shared', path: 'log.js', agents: ['a'] },
    ]);
    expect(b.asks('git restore b.txt')).toBeNull();
  });

  test('an agent may restore or format a file that holds only its own lines', () => {
    const { a } = sharing();
    a.edits('log.js', 'two', 'by a');
    for (const command of ['git restore log.js', 'npx prettier --write log.js']) expect(a.asks(command)).toBeNull();
  });

  test('an edit that its writer took back is not reported for a sibling’s between', () => {
    const { repo, a, b } = sharing();
    a.edits('a.txt', 'two', 'by a');
    a.edits('log.js', 'two', 'by a');
    b.edits('log.js', 'eight', 'by b');
    a.edits('log.js', 'by a', 'two');
    repo.must('run', 'done', 'a', '--changed', 'a.txt');
    repo.must('run', 'done', 'b', '--changed', 'log.js');
    expect(repo.audit()).toEqual([]);
  });

  test('a stale write that nothing refused is a lost update', () => {
    const repo = new Repo(FILES).start({ agents: [sharer('a'), sharer('b')] });
    repo.edits('a', 'log.js', `${TEXT}function floor() {}\n`).writes('b', 'log.js', `function ceil() {}\n${TEXT}`);
    for (const id of ['a', 'b']) repo.must('run', 'done', id);
    expect(brief(repo.audit())).toEqual(['error lost-update a,b log.js']);
  });

  test('a sharer that did nothing has an empty turn', () => {
    const { repo, a, b } = sharing();
    b.reads('log.js');
    a.edits('log.js', 'two', 'by a');
    for (const id of ['a', 'b']) repo.must('run', 'done', id);
    expect(brief(repo.audit())).toEqual(['warning empty-turn b']);
  });

  test('with no hook, the audit believes each sharer', () => {
    const repo = new Repo(FILES).start({ agents: [sharer('a'), sharer('b')] });
    repo.write('log.js', `by a\n${TEXT}by b\n`);
    for (const id of ['a', 'b']) repo.must('run', 'done', id, '--changed', 'log.js');
    expect(repo.audit()).toEqual([]);
  });

  test('a grant collides with the sharers', () => {
    const repo = new Repo({ ...FILES, 'c.txt': TEXT }).start({
      agents: [sharer('a'), sharer('b'), agent('c', 'c.txt')],
    });
    expect(repo.cli('run', 'grant', 'c', 'log.js').status).toBe(1);
    expect(repo.json('run', 'status').blocked).toMatchObject([{ agent: 'c', holders: ['a', 'b'] }]);
  });
});
