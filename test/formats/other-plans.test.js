import { describe, expect, test } from 'vitest';
import { pathsIn } from '../../src/formats/prose/paths.ts';
import { brief, errorsOf, Repo } from '../support/repo.js';

const claimsOf = (plan) => Object.fromEntries(plan.agents.map(({ id, files }) => [id, files]));
const errors = (repo, ...args) => brief(errorsOf(repo.findings(...args)));

test.each([
  ['Edit `src/a.ts:10-20` (new) and src/b.ts.', ['src/a.ts', 'src/b.ts']],
  ['Move old/a.py → new/a.py', ['old/a.py', 'new/a.py']],
  ['Call `user.save()` and `Array.from` in Next.js at /api/users', []],
  ['See https://example.com/a.html, e.g. v1.2.3', []],
  [
    'Edit app/[id]/(shop)/page.tsx, Dockerfile and firestore.rules',
    ['app/[id]/(shop)/page.tsx', 'Dockerfile', 'firestore.rules'],
  ],
])('the paths in %j', (text, paths) => expect(pathsIn(text).map(({ path }) => path)).toEqual(paths));

describe('GSD', () => {
  const plan = (wave, files, more = '') =>
    `---\nphase: 01\nwave: ${wave}\nfiles_modified: [${files}]\n${more}must_haves: not: valid: YAML\n---\n<objective>Do it</objective>\n`;
  const phase = (...plans) => new Repo(Object.fromEntries(plans.map((text, n) => [`p/01-0${n + 1}-PLAN.md`, text])));

  test('plans of one wave collide, whatever depends_on says', () => {
    const repo = phase(
      plan(0, 'src/a.ts'),
      plan(0, 'src/a.ts, src/b.ts', 'depends_on: ["01-01"]\n'),
      plan(0.5, 'src/a.ts'),
    );
    expect(errors(repo, 'p')).toEqual(['error write-overlap 01-01,01-02 src/a.ts']);
    expect(repo.cli('p').stdout).toContain('GSD phase, 3 agents');
  });

  test('a gap closure runs after the rest', () => {
    expect(errors(phase(plan(1, 'a.ts'), plan(1, 'a.ts', 'gap_closure: true\n')), 'p')).toEqual([]);
  });

  test('a path only in <files> is unclaimed', () => {
    expect(brief(phase(`${plan(1, 'src/a.ts')}<files>src/a.ts, src/c.ts</files>`).findings('p'))).toEqual([
      'warning unclaimed-path 01-01 src/c.ts',
    ]);
  });
});

describe('spec-kit', () => {
  const repo = new Repo({
    'tasks.md': `## Phase 1
- [x] T001 [P] Create the model in src/user.py
- [ ] T002 [P] Add a field to src/user.py per contracts/api.yaml
- [ ] **T003** [P] [US1] Add GET /users/{id} to \`src/user.py\`
- [ ] T004 Wire it up in src/user.py
- [ ] T005b [P] Document it in docs/users.md
## Phase 2
- [ ] T006 [P] Extend docs/users.md
`,
  });

  test('only consecutive [P] tasks under one heading collide, at their own lines', () => {
    const findings = repo.findings('tasks.md');
    expect(brief(findings)).toEqual(['error write-overlap T002,T003 src/user.py']);
    expect(findings[0].location.line).toBe(4);
  });

  test('--fix leaves it alone, and init makes a manifest that can be mended', () => {
    const before = repo.read('tasks.md');
    expect(repo.cli('tasks.md', '--fix').status).toBe(1);
    expect(repo.read('tasks.md')).toBe(before);
    repo.must('init', '--from-plan', 'tasks.md');
    expect(errors(repo, 'dispatch.yaml')).toEqual(['error write-overlap T002,T003 src/user.py']);
    repo.must('dispatch.yaml', '--fix');
  });
});

test('a superpowers plan is sequential, and --parallel finds its waves', () => {
  const task = (n, lines) =>
    `### Task ${n}: Work\n\n**Files:**\n${lines.map((line) => `- ${line}\n`).join('')}\nDo it.\n\n`;
  const repo = new Repo({
    'plan.md': task(1, ['Create: `a.py`']) + task(2, ['Modify: `b.py:10-20` (the loop)']) + task(3, ['Modify: `a.py`']),
  });
  expect(repo.findings('plan.md')).toEqual([]);
  expect(repo.json('plan', 'plan.md', '--parallel').waves).toEqual([['task-1', 'task-2'], ['task-3']]);
});

describe('free-form', () => {
  test.each([
    [
      'labelled lists',
      '## Agent 1: API\n**Owns:**\n- `api/a.ts` (new)\n\n**Do not touch:**\n- `web/b.ts`\n\n## Agent 2: Web\nFILES TO MODIFY: web/b.ts, web/c.ts\n',
      { 'agent-1': ['api/a.ts'], 'agent-2': ['web/b.ts', 'web/c.ts'] },
    ],
    [
      'a table',
      '| Track | Files |\n|---|---|\n| A | `a.ts`, `b.ts` |\n| B | `c.ts` |\n',
      { 'track-a': ['a.ts', 'b.ts'], 'track-b': ['c.ts'] },
    ],
    [
      'a table with no word for an agent',
      '| Spec | Owned files | Shared files |\n|---|---|---|\n| auth + login | `a.ts` | `s.ts` |\n| cart | `c.ts` | |\n',
      { 'auth-login': ['a.ts', 's.ts'], cart: ['c.ts'] },
    ],
    [
      'a tree',
      '## Lane A\nScope:\n```\nsrc/\n├── a.ts\n└── ui/\n    └── b.ts\n```\n## Lane B\nScope: `c.ts`\n',
      { 'lane-a': ['src/a.ts', 'src/ui/b.ts'], 'lane-b': ['c.ts'] },
    ],
    [
      'another machine’s paths',
      '## Worker 1\nFiles: `/Users/kim/code/app/src/a.ts`\n## Worker 2\nFiles: `src/b.ts`\n',
      { 'worker-1': ['src/a.ts'], 'worker-2': ['src/b.ts'] },
    ],
    [
      'a remark that names the owner',
      '## Agent 1\nFiles:\n- `a.ts` - owned by Agent 1\n- `b.ts` - owned by Agent 2\n## Agent 2\nFiles: `b.ts`\n',
      { 'agent-1': ['a.ts'], 'agent-2': ['b.ts'] },
    ],
    [
      'a file that everyone updates',
      'Each agent updates STATUS.md.\n## Agent 1\nFiles: `a.ts`\n## Agent 2\nFiles: `b.ts`\n',
      { 'agent-1': ['STATUS.md', 'a.ts'], 'agent-2': ['STATUS.md', 'b.ts'] },
    ],
    [
      'a table of files under any numbered word',
      '## Deliverable 1: API\n| File | Purpose |\n|---|---|\n| `a.ts` | Routes |\n## Deliverable 2: Web\n| File | Purpose |\n|---|---|\n| `b.ts` | Pages |\n',
      { 'deliverable-1': ['a.ts'], 'deliverable-2': ['b.ts'] },
    ],
    [
      'a scope in prose above the list of files',
      '## Agent 1\n### Scope\nAlign versions across `api/`, and `web/`.\n### Files\n- `api/a.json`\n- `web/a.json`\n## Agent 2\nFiles: `web/b.ts`\n',
      { 'agent-1': ['api/a.json', 'web/a.json'], 'agent-2': ['web/b.ts'] },
    ],
    [
      'steps, one of which ends in "to file:"',
      '## Track A\n- [ ] Update `quote` in `src/a.ts`:\n  - Log the hash to file: `log.json`\n## Track B\n- [ ] Update `src/b.ts`\n',
      { 'track-a': ['src/a.ts'], 'track-b': ['src/b.ts'] },
    ],
    [
      'a heading hidden by nested fences',
      '## Agent 1\nFiles: `a.ts`\n```\n```ts\n```\n```\n## Agent 2\nFiles: `b.ts`\n```\n',
      { 'agent-1': ['a.ts'], 'agent-2': ['b.ts'] },
    ],
  ])('%s', (_, text, claims) => expect(claimsOf(new Repo().plan(text, 'notes.md'))).toEqual(claims));

  const two = (first, second, rest = '') =>
    `## Agent 1\nFiles: \`a.ts\`\n${first}\n## Agent 2\nFiles: \`a.ts\`\n${second}\n${rest}`;
  test.each([
    ['nothing', two('', ''), 1],
    ['Depends on', two('', '**Depends on:** Agent 1'), 2],
    ['everything else', two('', '**Depends on:** everything else'), 2],
    ['a need to coordinate', two('### Dependencies\n- May need to coordinate with Agent 2', ''), 1],
    ['a schedule', two('', '', '## Order\n### Phase 1\n- Agent 1\n### Phase 2\n- Agent 2\n'), 2],
  ])('ordered by %s', (_, text, waves) => expect(new Repo().plan(text, 'notes.md').waves).toHaveLength(waves));

  test('a document with no agents is never clean', () => {
    expect(brief(new Repo().check('# Notes\n\nEdit `a.ts`.\n', 'notes.md'))).toEqual(['error invalid-manifest']);
  });
});
