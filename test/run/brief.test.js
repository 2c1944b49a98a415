import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';

test('`run brief` prints a brief for anyone, and `run join` offers it', () => {
  const repo = new Repo(['a.ts', 'b.ts', 'c.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
  for (const id of ['a', 'dispatcher'])
    expect(repo.must('run', 'brief', id).stdout).toBe(repo.read(`.git/lint-briefs/run/briefs/${id}.md`));
  for (const who of [null, 'b', 'stranger']) expect(repo.asksToRun(who, 'lint-briefs run brief a')).toBeNull();
  expect(repo.must('run', 'join', 'a').stdout).toMatch(/briefs\/a\.md; `lint-briefs run brief a` prints it\.\n$/);
  expect(repo.cli('run', 'brief', '../x')).toMatchObject({ status: 2, stderr: expect.stringContaining('no agent') });

  repo.write('more.json', { agents: [agent('c', 'c.ts')] }).must('run', 'start', 'more.json');
  expect(repo.must('run', 'brief', 'dispatcher', 'more.json').stdout).toContain('`c`');
});
