import { expect, test } from 'vitest';
import { agent, brief, Repo } from '../support/repo.js';

const agents = [agent('a', 'a.ts'), agent('b', 'b.ts')];

test.each([
  ['Run `git stash` first.', ['error tree-wide-command a']],
  ['Dependencies come from `npm ci`.', ['warning tree-wide-command a']],
  ['Never run `git stash`. Test with `npm test`.', []],
])('the context %j is judged once for all', (context, findings) => {
  expect(brief(new Repo(['a.ts', 'b.ts']).check({ context, agents }))).toEqual(findings);
});

test('a workflow named dispatch.yml is a file like any other', () => {
  const file = '.github/workflows/dispatch.yml';
  const findings = new Repo([file]).check({ agents: [agent('a', '.github/**'), agent('b', file)] });
  expect(brief(findings)).toContain(`error write-overlap a,b ${file}`);
});
