import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, endRun, grant, hasErrors, openRepo, readManifest, startRun } from '../../dist/index.js';
import { agent, Repo, sweep } from '../support/repo.js';

const FILES = {
  'src/cart.js': "import './tax.js';\n// v1\n",
  'src/tax.js': '// v1\n',
  'src/user.js': '// v1\n',
  'src/mail.js': '',
  'src/old.js': '',
  'lib/uses-old.js': "import '../src/old.js';\n",
  'docs/guide.md': 'v1\n',
  'docs/faq.md': '',
  'migrations/001_start.sql': '',
  'test/checkout.test.js': "import '../src/cart.js';\nimport '../src/tax.js';\n",
  'test/user.test.js': "import '../src/user.js';\nimport '../src/mail.js';\n",
};
const SOURCES = Object.keys(FILES).filter((path) => !path.startsWith('test/'));
const PATHS = [
  ...SOURCES,
  'docs/',
  'src/*.js',
  'src/new.js',
  'review.md',
  'migrations/002_a.sql',
  'migrations/002_b.sql',
  'migrations/003_c.sql',
  '.git/config',
];

const path = fc.constantFrom(...PATHS);
const work = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ op: fc.constant('targeted'), owns: fc.array(path, { minLength: 1, maxLength: 2 }) }),
  },
  fc.record({ op: fc.constant('sweep'), owns: fc.tuple(path), find: fc.constant('v1') }),
  fc.record({ op: fc.constant('read-only'), owns: fc.constant([]), reads: fc.constantFrom(...SOURCES) }),
  fc.constant({ op: 'targeted', owns: [], deletes: 'src/old.js' }),
);
const sometimes = (value) =>
  fc.option(value, { nil: undefined, freq: 2 }).chain((one) => fc.constantFrom(one, undefined));
const member = fc.record({
  work,
  follows: fc.nat(3),
  isolation: sometimes(fc.constant('worktree')),
  allow: sometimes(
    fc.constantFrom('write-overlap', 'shared-test', 'sequence-collision').map((rule) => [{ rule, reason: 'Meant.' }]),
  ),
});
const manifests = fc
  .record({ members: fc.array(member, { minLength: 2, maxLength: 4 }), lead: sometimes(path) })
  .map(({ members, lead }) => ({
    dispatcher: lead && { owns: lead },
    agents: members.map(({ work: own, follows, ...rest }, n) => ({
      id: `a${n}`,
      task: 'Fix it.',
      ...own,
      ...rest,
      after: follows < n - 1 ? `a${follows}` : undefined,
    })),
  }));

test('a grant is accepted exactly when the manifest that holds it would be', async () => {
  const { dir } = new Repo(FILES);
  const repo = await openRepo(dir);
  const judge = async (manifest) =>
    check(await readManifest({ file: 'dispatch.json', content: JSON.stringify(manifest) }), repo);
  const errorsIn = (findings) =>
    [...new Set(findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule))].sort();
  const seen = new Set();
  const requests = fc.array(fc.tuple(fc.nat(3), path), { minLength: 6, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(manifests, requests, async (first, asked) => {
      const { plan, findings } = await judge(first);
      fc.pre(!hasErrors(findings));
      await startRun(plan, repo);
      let manifest = first;
      try {
        for (const [n, wanted] of asked) {
          const asker = manifest.agents[n % manifest.agents.length];
          const wider = {
            ...manifest,
            agents: manifest.agents.map((one) =>
              one === asker ? { ...one, owns: [...new Set([...one.owns, wanted])] } : one,
            ),
          };
          const errors = errorsIn((await judge(wider)).findings);
          const { ok, outcomes } = await grant(asker.id, [wanted], { cwd: dir });
          expect(ok, `${asker.id} asks for ${wanted}: ${errors} ${JSON.stringify(outcomes)}`).toBe(!errors.length);
          for (const rule of errorsIn(outcomes[0].findings ?? [])) seen.add(rule);
          if (ok) manifest = wider;
        }
      } finally {
        await endRun({ cwd: dir });
      }
    }),
    { seed: Number(process.env.SEED ?? 13), numRuns: Number(process.env.RUNS ?? 60), endOnFailure: true },
  );
  expect([...seen].sort()).toEqual([
    'broken-import',
    'operation-mismatch',
    'read-write-overlap',
    'sequence-collision',
    'shared-test',
    'sweep-overlap',
    'write-overlap',
  ]);
});

const granting = (repo, ...args) => repo.json('run', 'grant', ...args).outcomes;

test('a number stays taken once its file exists, its agent has finished, and the plan has been taken in again', () => {
  const repo = new Repo(FILES).start({ agents: [agent('a', 'migrations/002_a.sql'), agent('b', 'docs/faq.md')] });
  repo.write('migrations/002_a.sql', 'a').must('run', 'done', 'a');
  repo.must('run', 'start');
  expect(granting(repo, 'b', 'migrations/002_b.sql')).toMatchObject([
    { kind: 'grant-collides', findings: [{ rule: 'sequence-collision' }] },
  ]);
  expect(granting(repo, 'b', 'migrations/003_b.sql', 'migrations/002_a.sql')).toMatchObject([{ kind: 'granted' }]);
});

test('a granted source brings its test, which then stays with that agent', () => {
  const repo = new Repo(FILES).start({ agents: [agent('a', 'docs/guide.md'), agent('b', 'docs/faq.md')] });
  expect(granting(repo, 'a', 'src/cart.js')).toEqual([
    { kind: 'granted', agent: 'a', claims: ['src/cart.js'], tests: ['test/checkout.test.js'] },
  ]);
  expect(repo.asksToEdit('a', 'test/checkout.test.js')).toBeNull();
  expect(granting(repo, 'b', 'test/checkout.test.js')).toMatchObject([{ findings: [{ rule: 'write-overlap' }] }]);
  expect(granting(repo, 'b', 'src/tax.js')).toMatchObject([{ findings: [{ rule: 'shared-test' }] }]);
  repo.must('run', 'done', 'a');
  expect(granting(repo, 'b', 'src/tax.js')).toMatchObject([{ kind: 'granted', tests: ['test/checkout.test.js'] }]);
});

test('what `check` only warns of is granted with that warning', () => {
  const repo = new Repo(FILES).start({
    isolation: 'worktree',
    agents: [agent('a', 'docs/guide.md'), agent('b', 'docs/faq.md')],
  });
  expect(granting(repo, 'a', 'docs/faq.md')).toMatchObject([
    { kind: 'granted' },
    { kind: 'grant-warning', finding: { rule: 'merge-conflict' } },
  ]);
});

test('an edited manifest may not give away what has been granted, and its briefs list the grant', () => {
  const agents = [agent('a', 'docs/guide.md'), agent('b', 'lib/uses-old.js')];
  const repo = new Repo(FILES).start({ agents });
  repo.must('run', 'grant', 'a', 'docs/faq.md');
  repo.write('dispatch.json', { agents: [...agents, sweep('c', 'docs/faq.md')] });
  expect(repo.json('run', 'start')).toMatchObject({ ok: false, outcomes: [{ kind: 'plan-collides' }] });
  repo.write('dispatch.json', { agents: [...agents, agent('c', 'docs/faq.md', { after: 'a' })] }).must('run', 'start');
  expect(repo.read(repo.status('a').brief)).toContain('docs/faq.md');
});
