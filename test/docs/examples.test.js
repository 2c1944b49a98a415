import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Repo, ROOT, rulesOf } from '../support/repo.js';

const rows = [
  ...readFileSync(`${ROOT}examples/README.md`, 'utf8').matchAll(/^\| `([\w-]+)` \|.*\| `([\w-]+)` \|$/gm),
].map((row) => row.slice(1));
const repo = new Repo();
cpSync(`${ROOT}examples`, repo.path('examples'), { recursive: true });

test.each(rows)('%s is reported as %s, and its mended plan is clean', (folder, rule) => {
  const errors = repo.findings('check', `examples/${folder}/broken.md`).filter(({ severity }) => severity === 'error');
  expect(rulesOf(errors)).toEqual([rule]);
  expect(repo.findings('check', `examples/${folder}/mended.md`)).toEqual([]);
});
