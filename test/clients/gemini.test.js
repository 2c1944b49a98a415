import { expect, test } from 'vitest';
import { gemini } from './adapters/gemini.js';
import { play } from './driver/play.js';
import { read, shell, write } from './driver/steps.js';
import { guarded, PAIR, PASSES, says, scenarios } from './scenarios.js';

scenarios(gemini);

const AS_A = { env: { LINT_BRIEFS_AGENT: 'a' } };

test('an agent gets its brief from `run brief`, and must read a changed file whole before it writes it', async () => {
  const repo = guarded(gemini).start({ agents: PAIR });
  const changed = () => repo.write('a.txt', 'one\ntwo\nthree\n') && read('a.txt', [1, 1]);
  const rewrite = write('a.txt', 'new\n');
  const lead = [read('.git/lint-briefs/run/briefs/a.md'), shell('lint-briefs run brief a')];
  const { shown } = await play(
    gemini,
    repo,
    { lead: [...lead, read('a.txt'), changed, rewrite, read('a.txt'), rewrite] },
    AS_A,
  );
  const brief = 'You are the agent `a`';
  expect(shown.lead.slice(0, 2)).toEqual([expect.not.stringContaining(brief), says(brief)]);
  expect(shown.lead.slice(4)).toEqual([says('lint-briefs: '), says('three'), PASSES]);
  expect(repo.read('a.txt')).toBe('new\n');
});

test('a guard that cannot start refuses nothing', async () => {
  const repo = guarded(gemini).start({ agents: PAIR });
  repo.write('.git/lint-briefs/launch.sh', 'echo no node >&2; exit 127');
  await play(gemini, repo, { lead: [write('new.txt', 'new\n')] }, AS_A);
  expect(repo.has('new.txt')).toBe(true);
});

test('`install` is right about where the hook runs', async () => {
  const isGuarded = async (repo, options) =>
    (await play(gemini, repo, { lead: [shell('git stash')] }, options)).shown.lead[0].includes('lint-briefs: ');
  const repo = guarded(gemini, { '.gemini/settings.json': '// Ours.\n{}', 'sub/c.txt': '' }).start({ agents: PAIR });
  expect(await isGuarded(repo)).toBe(true);
  expect(await isGuarded(repo, { cwd: 'sub' })).toBe(false);
  expect(await isGuarded(repo, { settings: { hooksConfig: { enabled: false } } })).toBe(false);
});
