import { expect, test } from 'vitest';
import { agent, brief, Repo } from '../support/repo.js';

function withSubmodule() {
  const repo = new Repo(['a.txt']);
  repo.git('submodule', 'add', '-q', new Repo(['s.js']).dir, 'sub');
  return repo.commit();
}

test('a worktree waits until a predecessor’s edit inside a submodule is committed', () => {
  const repo = withSubmodule().start({
    agents: [agent('s', 'sub/s.js'), agent('w', 'a.txt', { isolation: 'worktree', after: 's' })],
  });
  expect(repo.read(repo.status('s').brief)).toContain('git -C sub show HEAD:');
  repo.write('sub/s.js', 'new\n').must('run', 'done', 's');
  expect(repo.status('w').problem).toContain('uncommitted changes to `sub`');
  expect(repo.commit('sub').commit().status('w').state).toBe('ready');
});

test('a claim inside a submodule is no job for a worktree', () => {
  const findings = withSubmodule().check({ isolation: 'worktree', agents: [agent('w', 'sub/s.js')] });
  expect(brief(findings)).toEqual(['warning stale-base w sub']);
});
