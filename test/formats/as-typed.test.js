import { describe, expect, test } from 'vitest';
import { check, memoryRepo, readManifest } from '../../dist/index.js';
import { brief, Repo } from '../support/repo.js';

const TREE = Object.fromEntries(
  ['src/a.ts', 'src/b.ts', 'docs/guide.md', 'docs/guide (old).md', "docs/what's new.md", 'app/[id]/page.tsx'].map(
    (file) => [file, ''],
  ),
);
const repo = memoryRepo(TREE);
const findingsOf = async (file, content) => (await check(await readManifest({ file, content }), repo)).findings;
const COLLISION = 'error write-overlap one,two src/a.ts';

// The tasks say "create", so a claim that is misread would pass for a new file.
const TASK = 'Create the feature.';
const SPELLINGS = {
  'dispatch.md': (one, two) => `## Agent: one\n- owns: ${one}\n\n${TASK}\n\n## Agent: two\n- owns: ${two}\n\n${TASK}\n`,
  'dispatch.yaml': (...claims) =>
    `agents:\n${claims.map((claim, n) => `  - id: ${['one', 'two'][n]}\n    task: ${TASK}\n    owns: ${JSON.stringify(claim)}\n`).join('')}`,
  'dispatch.json': (...claims) =>
    `${JSON.stringify({ agents: claims.map((owns, n) => ({ id: ['one', 'two'][n], task: TASK, owns })) }, null, 2)}\n`,
};

describe.each(Object.entries(SPELLINGS))('a claim in %s', (name, spell) => {
  test.each([
    '"src/a.ts"',
    "'src/a.ts'",
    '“src/a.ts”',
    '`src/a.ts`',
    '**`src/a.ts`**',
    '[the cart](src/a.ts)',
    'src/a.ts:10',
    'src/a.ts:10-20',
    'src/a.ts#L10-L20',
    'src/a.ts (new)',
    'src/a.ts (rounding, nothing else)',
    'src/a.ts - rounding only',
    'src/b.ts and src/a.ts',
    'src/b.ts,\n  src/a.ts',
    'src/b.ts\n  src/a.ts',
  ])('typed as %j is read', async (claim) => {
    expect(brief(await findingsOf(name, spell('src/a.ts', claim)))).toEqual([COLLISION]);
    expect(await findingsOf(name, spell('docs/guide.md', claim))).toEqual([]);
  });

  test.each([
    '`docs/guide (old).md`',
    "docs/what's new.md",
    'app/[id]/page.tsx',
    'app/(shop)/page.tsx',
    'docs/New Notes.md',
  ])('to the odd but real name %s is taken as it is', async (claim) => {
    expect(await findingsOf(name, spell('docs/guide.md', claim))).toEqual([]);
    expect(brief(await findingsOf(name, spell(claim, claim)))).toEqual([
      `error write-overlap one,two ${claim.replaceAll('`', '')}`,
    ]);
  });
});

const fenced = (text, name) => `\`\`\`${name.split('.')[1]}\n${text}\`\`\`\n`;
const PASTED = {
  'in its code fence': fenced,
  'in a fence with chat around it': (text, name) => `Here is the plan:\n\n${fenced(text, name)}\nShall I start?\n`,
  'under a title': (text) => `Release plan\n\n${text}`,
  'under a heading': (text) => `# Release plan\n\n${text}`,
  'with non-breaking spaces': (text) => text.replaceAll(' ', '\u00a0'),
};

describe.each(Object.entries(SPELLINGS))('%s, pasted', (name, spell) => {
  const real = new Repo(TREE);

  test.each(Object.entries(PASTED))('%s is read, and --fix adds one line to it', (_, paste) => {
    const text = paste(spell('src/a.ts', 'src/a.ts'), name);
    const findings = real.check(text, name);
    expect(brief(findings)).toEqual([COLLISION]);
    expect(findings[0].location.line).toBe(text.split('\n').findLastIndex((line) => line.includes('src/a.ts')) + 1);
    real.must('check', name, '--fix');
    const mended = real.read(name);
    expect([mended.replace(/^.*after.*one.*\n/m, ''), real.findings('check', name)]).toEqual([text, []]);
  });
});

test.each(['docs/guide (old).md', 'docs/guide (old) notes.md'])('the parentheses in %s are no remark', (file) => {
  const manifest = `## Agent: one\n- owns: ${file} (intro)\n\nFix it.\n\n## Agent: two\n- owns: \`${file}\`\n\nFix it.\n`;
  expect(new Repo([file]).check(manifest, 'dispatch.md')).toMatchObject([{ rule: 'write-overlap', paths: [file] }]);
});
