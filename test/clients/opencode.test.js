import { expect, test } from 'vitest';
import { PATCHES } from './adapters/codex.js';
import { opencode } from './adapters/opencode.js';
import { play } from './driver/play.js';
import { edit, meeting, read, shell, spawn, tool } from './driver/steps.js';
import { guarded, PAIR, PASSES, says, scenarios } from './scenarios.js';

scenarios(opencode);

test('subagents are known by the briefs that they start on, and a GPT model’s patches are judged', async () => {
  const repo = guarded(opencode).start({ agents: PAIR });
  const patch = (file) => tool('apply_patch', { patchText: PATCHES.edit(edit(file, 'old', 'new')).input });
  const onBrief = (id) => spawn(id, { prompt: `Read ${repo.status(id).brief}.` });
  const scripts = { lead: [[onBrief('a'), onBrief('b')]], a: [patch('a.txt'), patch('b.txt')] };
  const { shown } = await play(opencode, repo, scripts, { model: 'openai/gpt-5.4' });
  expect(shown.a).toEqual([PASSES, says('outside the claim of `a`')]);
  expect([repo.read('a.txt'), repo.status('a').state]).toEqual(['new\n', 'stopped']);
});

test('the guard starts only at the start and the end of an agent that is alone', async () => {
  const [repo, launcher] = [guarded(opencode), '.git/lint-briefs/launch.sh'];
  repo.write(launcher, `printf x >>"$0.count"\n${repo.read(launcher)}`);
  await play(
    opencode,
    repo,
    { lead: [read('a.txt'), edit('a.txt', 'old', 'new'), shell('git stash')] },
    { cwd: '.opencode' },
  );
  expect([repo.read(`${launcher}.count`), repo.read('a.txt')]).toEqual(['xx', 'old\n']);
  expect(repo.json('run', 'status').agents.filter(({ state }) => state === 'working')).toEqual([]);
});

test('an agent hears that a script has erased its work', async () => {
  const repo = guarded(opencode, { 'reset.cjs': "require('fs').writeFileSync('a.txt', 'old\\n');" });
  const [edited, erased] = [meeting(), meeting()];
  const { shown } = await play(opencode, repo, {
    lead: [[spawn('a'), spawn('b')]],
    a: [read('a.txt'), edit('a.txt', 'old', 'the work of a'), edited.reach(read('b.txt')), erased.await(shell('true'))],
    b: [edited.await(shell('node reset.cjs')), erased.reach('Done.')],
  });
  expect(shown.a.slice(2).join()).toContain('run recover a.txt');
});
