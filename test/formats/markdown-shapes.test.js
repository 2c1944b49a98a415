import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check, memoryRepo, readManifest } from '../../dist/index.js';
import { brief, errorsOf, Repo } from '../support/repo.js';

const TREE = { 'src/a.ts': '', 'src/b.ts': '', 'src/c.ts': '' };
const repo = memoryRepo(TREE);
const findingsOf = async (file, content) => (await check(await readManifest({ file, content }), repo)).findings;
const indented = (lead, text) => text.replace(/^(?=.)/gm, lead);
const fenced = (text, fence = '```') => `${fence}\n${text}${fence}\n\n`;

// A shape is a function of the second agent's file. The first agent always has src/a.ts.
const FIRST = '## Agent: one\n- owns: `src/a.ts`\n\nFix the rounding.\n\n';
const second = (file) => `## Agent: two\n- owns: \`${file}\`\n\nFix the tax.\n`;
const keys = (list) => (file) => `${FIRST}## Agent: two\n${list.replace('FILE', file)}\n\nFix the tax.\n`;
const between = (text) => (file) => `${FIRST}${text}\n\n${second(file)}`;
const SAMPLE = '## Agent: sample\n- owns: `src/a.ts`\n';

const MANIFESTS = {
  'setext headings': (file) => (FIRST + second(file)).replace(/^## (.*)/gm, '$1\n---'),
  'indented and closed headings': (file) => (FIRST + second(file)).replace(/^## .*/gm, '  $& ##'),
  'emphasis in headings': (file) => (FIRST + second(file)).replace(/Agent: (\w+)/g, '**Agent:** `$1`'),
  'a BOM and CRLF': (file) => `\ufeff${FIRST}${second(file)}`.replaceAll('\n', '\r\n'),
  'a loose list of stars': keys('* reads: `src/c.ts`\n\n* owns: `FILE`'),
  'a numbered list': keys('1) reads: `src/c.ts`\n2) owns: `FILE`'),
  'a nested list': keys('- owns:\n  - `src/c.ts`\n  - `FILE`'),
  'a loose nested list': keys('- owns:\n\n    + src/c.ts\n\n    + FILE'),
  'a wrapped item': keys('- owns: `src/c.ts`,\n  `FILE`'),
  'a lazily wrapped item': keys('- owns: `src/c.ts`,\n`FILE`'),
  'a comment between keys': keys('- reads: `src/c.ts`\n<!-- agreed -->\n- owns: `FILE`'),
  'a comment after a claim': keys('- owns: `FILE` <!-- not `src/a.ts` -->'),
  'a sample in a tilde fence': between(fenced(`\`\`\`\n${SAMPLE}`, '~~~')),
  'a sample in a long fence': between(fenced(fenced(SAMPLE), '`````')),
  'a sample in an indented fence': between(indented('   ', fenced(SAMPLE))),
  'a sample in a fence in a list': between(`1. Like this:\n\n${indented('   ', fenced(SAMPLE))}`),
  'a sample in indented code': between(indented('    ', SAMPLE)),
  'a sample in a comment': between(`<!--\n\n${SAMPLE}\n-->`),
  'a sample in a block quote': between(indented('> ', SAMPLE)),
  'a fence that ends with its block quote': between('> ```\n> NaN'),
  'a fence marker in a comment': between('<!--\n```\n-->'),
  'a comment marker in a fence': between(fenced('<!--\n')),
  'a comment marker in a code span': between('A note opens with `<!--`.'),
  'three backticks as a code span': between('```round``` is at fault.'),
  'a thematic break': between('---'),
};

const HEAD = '| Agent | Task | Files |\n|---|---|---|\n| A | Fix the rounding | `src/a.ts` |\n';
const table = (file, task = 'Fix the tax') => `${HEAD}| B | ${task} | \`${file}\` |\n`;
const lanes = (text) => (file) => `## Agent A\n\nOwns: \`src/a.ts\`\n\n## Agent B\n\n${text.replace('FILE', file)}\n`;

const FREE_FORM = {
  'a table without outer pipes': (file) => table(file).replace(/^\| ?| ?\|$/gm, ''),
  'a table with aligned columns': (file) => table(file).replace('|---|---|---|', '|:-|:-:|-:|'),
  'an escaped pipe': (file) => table(file, 'Fix `x \\| y` as in \\| `src/a.ts`'),
  'an empty cell': (file) => table(file, ''),
  'line breaks in a cell': (file) => `${HEAD}| B | Fix the tax | src/c.ts<br>${file} |\n`,
  'a table in a list item': (file) => `- The split:\n\n${indented('  ', table(file))}`,
  'a table that interrupts a paragraph': (file) => `The split:\n${table(file)}`,
  'a table with CRLF': (file) => table(file).replaceAll('\n', '\r\n'),
  'an old table in a comment': (file) => `<!--\n\n${table('src/a.ts')}\n-->\n\n${table(file)}`,
  'a sample table in a tilde fence': (file) => fenced(table('src/a.ts'), '~~~') + table(file),
  'setext headings': (file) => lanes('Owns: `FILE`')(file).replace(/^## (.*)/gm, '$1\n---'),
  'a wrapped paragraph': lanes('**Owns:** `src/c.ts`,\n`FILE`'),
  'a nested list': lanes('- Files:\n  - `src/c.ts`\n  - `FILE`'),
};

const T1 = '## Phase 1\n\n- [ ] T001 [P] Add a discount to src/a.ts\n';
const t2 = (file) => `- [ ] T002 [P] Validate the counts in ${file}\n`;

const SPEC_KIT = {
  'a loose list of stars': (file) => `${T1}\n${t2(file)}`.replaceAll('- [', '* ['),
  'a wrapped task': (file) => T1 + t2(`\n  ${file}`),
  'a lazily wrapped task': (file) => T1 + t2(`\n${file}`),
  'a heading in a fence between tasks': (file) => `${T1}\n${indented('  ', fenced('# output\n', '~~~'))}${t2(file)}`,
  'a task in a comment': (file) => `${T1}<!--\n- [ ] T009 [P] Tidy src/a.ts\n-->\n${t2(file)}`,
};

describe.each([
  ['a manifest', 'dispatch.md', 'one,two', MANIFESTS],
  ['a free-form plan', 'PLAN.md', 'agent-a,agent-b', FREE_FORM],
  ['a spec-kit task list', 'tasks.md', 'T001,T002', SPEC_KIT],
])('%s', (_, name, agents, shapes) => {
  const errors = async (text) => brief(errorsOf(await findingsOf(name, text)));

  test.each(Object.entries(shapes))('with %s has an error only if two agents share a file', async (_, shape) => {
    expect(await errors(shape('src/a.ts'))).toEqual([`error write-overlap ${agents} src/a.ts`]);
    expect(await errors(shape('src/b.ts'))).toEqual([]);
  });
});

test('the command points at the claim, past a BOM, CRLF, a fence and a wrapped item', () => {
  const text = `${FIRST}${fenced(SAMPLE, '~~~')}Agent: two\n---\n- owns: src/c.ts,\n  src/a.ts\n\nFix the tax.\n`;
  const findings = new Repo(TREE).check(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'dispatch.md');
  expect(findings).toMatchObject([{ rule: 'write-overlap', location: { line: 14, column: 3 } }]);
});

const SENTENCE = 'Totals are kept in cents.';
const HEADING = `## Wave 2\n${SAMPLE}`;
const NEUTRAL = [
  (n) => `${SENTENCE}\n\n`.repeat(n),
  (n) => `${`${SENTENCE}\n`.repeat(n)}\n`,
  (n) => `${`- ${SENTENCE}\n`.repeat(n)}\n`,
  (n) => `1. ${SENTENCE}\n\n   - cents\n\n`.repeat(n),
  (n) => `${`> ${SENTENCE}\n`.repeat(n)}\n`,
  (n) => fenced(`${`${SENTENCE}\n\n`.repeat(n)}${HEADING}<!--\n`),
  (n) => fenced(`${`${SENTENCE}\n\n`.repeat(n)}\`\`\`\n${HEADING}`, '~~~~'),
  (n) => `<!--\n${`${SENTENCE}\n\n`.repeat(n)}${HEADING}\`\`\`\n-->\n\n`,
];
// At most three gaps of three blocks of 11 KB.
const gap = fc
  .array(fc.tuple(fc.nat(NEUTRAL.length - 1), fc.constantFrom(1, 2, 40, 150, 290)), { maxLength: 3 })
  .map((blocks) => blocks.map(([kind, n]) => `For context:\n\n${NEUTRAL[kind](n)}`).join(''));

test.each([
  ['dispatch.md', 'one,two', [FIRST, `${second('src/a.ts')}\n`]],
  ['PLAN.md', 'agent-a,agent-b', ['A', 'B'].map((id) => `## Agent ${id}\n\nOwns: \`src/a.ts\`\n\n`)],
])('neutral Markdown around the sections of %s changes no finding', async (name, agents, [one, two]) => {
  await fc.assert(
    fc.asyncProperty(gap, gap, gap, async (before, middle, after) => {
      const findings = await findingsOf(name, `# Release\n\n${before}${one}${middle}${two}${after}`);
      expect(brief(findings)).toEqual([`error write-overlap ${agents} src/a.ts`]);
      const line = `# Release\n\n${before}${one}${middle}${two.slice(0, two.indexOf('src/'))}`.split('\n').length;
      expect(findings[0].location.line).toBe(line);
    }),
    { seed: 1, numRuns: 20, endOnFailure: true },
  );
});
