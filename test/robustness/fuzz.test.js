import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  analyseCommand,
  check,
  compile,
  formatText,
  guard,
  hasErrors,
  memoryRepo,
  readManifest,
  viewPlan,
} from '../../dist/index.js';
import { append, readLog } from '../../src/repo/log.ts';
import { agent, Repo, scratchDir } from '../support/repo.js';

const repo = memoryRepo({ 'src/a.ts': '', 'src/b.ts': '', 'package.json': '{"scripts": {"x": "npm run x"}}' });
const soup = (...pieces) =>
  fc
    .array(
      fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 3 })),
      { maxLength: 40, size: 'max' },
    )
    .map((parts) => parts.join(''));

async function judged(file, content, from) {
  const { plan, findings, sources } = await check(await readManifest({ file, content }, { from }), repo);
  formatText(findings, sources);
  viewPlan(plan);
  if (!hasErrors(findings)) compile(plan);
  for (const { location } of findings) expect(Math.min(location.line, location.column)).toBeGreaterThan(0);
  return { plan, findings };
}

test('two agents with one claim, whatever it is, are never clean', async () => {
  const claims = soup(
    'src',
    'a.ts',
    '/',
    '\\',
    '*',
    '**',
    '?',
    '{',
    '}',
    ',',
    '[',
    ']',
    '(',
    ')',
    '.',
    '..',
    ' ',
    '+',
    '@',
    '|',
    '$',
  );
  await fc.assert(
    fc.asyncProperty(claims, async (claim) => {
      const { findings } = await judged(
        'x.json',
        JSON.stringify({ agents: [agent('a', `x${claim}`), agent('b', `x${claim}`)] }),
      );
      expect(findings).not.toEqual([]);
    }),
    { seed: 11, numRuns: 1000 },
  );
});

const MARKDOWN = [
  '\n',
  '\n\n',
  '## Agent: a',
  '## Agent 2',
  '### Task 1',
  '## Wave 1',
  '- owns: ',
  '- after: ',
  '- run: ',
  '**Files:**',
  '- Modify: ',
  '- [ ] T001 [P] ',
  '`src/a.ts`',
  'src/*.ts',
  '```',
  '---',
  '| Agent | Files |\n|--|--|\n',
  '| A | ',
  '├── ',
  'files_modified: [',
  'wave: 1',
  'Depends on Agent 2',
  '<!--',
  '-->',
  '  ',
  '> ',
  '`git stash`',
];
const DATA = [
  '\n',
  '  ',
  '- ',
  'agents:',
  '"agents"',
  'id: a',
  'task: Go',
  'owns: ',
  'after: ',
  'tasks:',
  'allow:',
  '[',
  ']',
  '{',
  '}',
  ':',
  ',',
  '"',
  '&x ',
  '*x',
  '<<: ',
  '!t ',
  '|',
  '# ',
  'null',
  '1.10',
  '? ',
];

test.each([
  ...['markdown', 'gsd', 'speckit', 'superpowers', 'freeform', 'briefs', undefined].map((from) => [from, MARKDOWN]),
  ['yaml', DATA],
  ['json', DATA],
])('the %s reader never crashes, and never calls a plan with no agents clean', async (from, pieces) => {
  await fc.assert(
    fc.asyncProperty(soup(...pieces), async (text) => {
      const { plan, findings } = await judged('plan.md', text, from);
      expect(plan.agents.length > 0 || plan.manifest.finished > 0 || hasErrors(findings)).toBe(true);
    }),
    { seed: 12, numRuns: 500 },
  );
});

const SHELL = [
  ' ',
  ' ',
  '\n',
  ';',
  '|',
  '&&',
  '&',
  '>',
  '<<E\n',
  '\nE\n',
  '"',
  "'",
  '`',
  '$(',
  ')',
  '(',
  '{ ',
  ' }',
  '${x',
  '$x',
  'x=',
  '\\',
  '*',
  '..',
  '[[',
  '$((',
  'for x in',
  '; do ',
  '; done',
  'if ',
  'case ',
  'f() ',
  'git',
  'stash',
  'rm',
  'cd',
  'sed -i',
  'find',
  '-exec',
  'xargs',
  'sh -c',
  'eval',
  'npm run x',
  'python -c',
  'src/a.ts',
];

test('a stash is seen, or the command is reported as unparsed, whatever follows it', () => {
  fc.assert(
    fc.property(soup(...SHELL), (rest) => {
      const kinds = analyseCommand(`git stash\n${rest}`, { view: repo }).map(({ kind }) => kind);
      expect(kinds.includes('reach') || kinds.includes('unparsed')).toBe(true);
    }),
    { seed: 13, numRuns: 4000 },
  );
});

test('whatever else a payload holds, the guard answers, and a write to a sibling’s file is refused', async () => {
  const real = new Repo(['a.ts', 'b.ts']).start({ agents: [agent('a', 'a.ts'), agent('b', 'b.ts')] });
  const keys = fc.constantFrom(
    'session_id',
    'transcript_path',
    'tool_use_id',
    'tool_response',
    'model',
    'toolArgs',
    'workspace_roots',
  );
  await fc.assert(
    fc.asyncProperty(
      fc.dictionary(keys, fc.jsonValue()),
      fc.jsonValue(),
      soup(...SHELL),
      async (noise, input, command) => {
        expect(
          await guard({ ...real.payload('a', 'Edit', { file_path: real.path('b.ts') }), ...noise }, { env: {} }),
        ).toBeDefined();
        expect(await guard({ ...real.payload('a', 'Read', input), ...noise }, { env: {} })).toBeUndefined();
        expect(JSON.stringify((await guard(real.payload('a', 'Bash', { command }), { env: {} })) ?? {})).not.toContain(
          'guard failed',
        );
      },
    ),
    { seed: 14, numRuns: 200 },
  );
});

test('a log that was cut at any byte keeps its whole records, and takes more', () => {
  const dir = scratchDir();
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' }), { minLength: 1 }), fc.nat(), (texts, cut) => {
      const file = `${dir}/${readdirSync(dir).length}`;
      const records = texts.map((text) => ({ type: 'note', text }));
      append(file, records, { create: true });
      const kept = readFileSync(file).subarray(0, 1 + (cut % readFileSync(file).length));
      writeFileSync(file, kept);
      append(file, [{ type: 'last' }]);
      expect(readLog(file)).toEqual([...records.slice(0, kept.filter((byte) => byte === 10).length), { type: 'last' }]);
    }),
    { seed: 15, numRuns: 300 },
  );
});
