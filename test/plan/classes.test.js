import { expect, test } from 'vitest';
import { classifyWording } from '../../dist/index.js';
import { Repo } from '../support/repo.js';

test.each([
  ['sweep', 'Rename fetchUser to loadUser across the codebase'],
  ['sweep', 'Update any remaining references to the old package name'],
  ['sweep', 'Format all files'],
  ['sweep', 'Run the linter and fix all warnings'],
  ['targeted', 'Fix the off-by-one error on line 40'],
  ['targeted', 'Replace every `var` in this file'],
  ['targeted', 'Review the parser and fix what you find'],
  ['authoring', 'Create a settings page in app/settings.tsx'],
  ['authoring', 'Rewrite the README'],
  ['read-only', 'Audit the handlers for missing checks, and write a report'],
  ['read-only', 'Manual testing: verify that the chart loads'],
])('%s: %s', (op, text) => expect(classifyWording(text).op).toBe(op));

test.each([
  ['sweep', { task: 'Have a look.', owns: 'src/*.ts', find: 'x' }],
  ['sweep', { task: 'Tidy up.', owns: 'src/', run: 'npx prettier --write src' }],
  ['targeted', { task: 'Review it.', owns: 'src/a.ts' }],
  ['authoring', { task: 'Fix it.', owns: 'src/new.ts' }],
  ['read-only', { task: 'Review the sources.', owns: 'REVIEW.md' }],
  ['sweep', { tasks: ['Review it.', { text: 'Bump it.', owns: 'src/*.ts', find: 'x' }] }],
])('structure outweighs wording: %s for %j', (op, spec) => {
  const [agent] = new Repo(['src/a.ts', 'src/b.ts']).plan({ agents: [{ id: 'a', ...spec }] }).agents;
  expect(agent.op).toBe(op);
  expect(agent.tasks.map(({ reason }) => reason)).not.toContain('');
});
