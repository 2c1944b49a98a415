import { expect, test } from 'vitest';
import { agent, brief, Repo } from '../support/repo.js';

const repo = new Repo(['src/a.js']);
const many = (length, owns) => ({ agents: Array.from({ length }, (_, n) => agent(`a${n}`, owns(n))) });
const HEAD = '## Agent: a\n- owns: `src/a.js`\n\n';

function capped(name, manifest) {
  const env = { NODE_OPTIONS: '--max-old-space-size=256' };
  return JSON.parse(repo.write(name, manifest).cli(name, '--format', 'json', { env }).stdout).findings;
}

test.each([
  ['a.md', HEAD + 'word '.repeat(220_000), 'larger than 1 MB'],
  ['a.yaml', `context: ${'word '.repeat(900_000)}`, 'larger than 4 MB'],
  ['b.json', '['.repeat(100_000), 'deeper than 64'],
  ['b.md', `## Agent: a\n- owns:\n${'>'.repeat(50_000)} x`, 'deeper than 64'],
  ['c.md', `## Agent: a\n- owns:\n  ${'- '.repeat(50_000)}x`, 'deeper than 64'],
  ['c.json', many(2001, (n) => `${n}.js`), 'more than 2000 agents'],
  ['d.json', many(1, () => '{a,b}'.repeat(30)), 'more than 1024 patterns'],
  ['e.json', many(1, () => 'a*'.repeat(6)), 'more than 5 stars'],
  ['f.json', many(2000, (n) => `**/x${n}*/*.js`), 'pairs of patterns'],
])('%s is refused for its size', (name, manifest, reason) => {
  expect(capped(name, manifest)).toMatchObject([
    { rule: 'invalid-manifest', message: expect.stringContaining(reason) },
  ]);
});

test.each([
  ['g.md', HEAD + 'Edit `src/a.js` now.\n'.repeat(48_000)],
  ['h.md', `${HEAD}Fix ${'`'.repeat(200_000)} and ${'→'.repeat(200_000)}\n`],
  ['tasks.md', `## ${'['.repeat(400_000)}\n- [ ] T001 Fix src/a.js${':'.repeat(400_000)} x\n`],
  ['g.json', many(2000, (n) => `src/m${n}-*.js`)],
])('%s is just within the limits', (name, manifest) => {
  expect(brief(capped(name, manifest).filter(({ severity }) => severity === 'error'))).toEqual([]);
});

test.each(['?'.repeat(60_000), `src/${'*a'.repeat(40)}*`])('a removal by an outsized pattern is refused', (pattern) => {
  expect(capped('i.json', { agents: [agent('a', 'b.js', { run: `rm ${pattern}` })] })).toMatchObject([
    { rule: 'command-outside-claim' },
  ]);
});
