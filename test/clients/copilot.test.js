import { describe, expect, test } from 'vitest';
import { copilot, copilotWithGpt } from './adapters/copilot.js';
import { play } from './driver/play.js';
import { shell, spawn } from './driver/steps.js';
import { guarded, PAIR, says, scenarios } from './scenarios.js';

describe('with a Claude model', () => scenarios(copilot));
describe('with a GPT model', () => scenarios(copilotWithGpt));

test('a subagent’s own subagent is no member, and one that stops early is asked to end its turn', async () => {
  const repo = guarded(copilot).start({ agents: PAIR });
  const { shown } = await play(copilot, repo, {
    lead: [spawn('a')],
    a: [shell('lint-briefs run join a'), spawn('helper'), 'Finished.', shell('lint-briefs run done a')],
    helper: [shell('touch other.txt')],
  });
  expect([...shown.helper, ...shown.a.slice(2)]).toEqual([says('run join'), says('run done a'), says('is done')]);
});

test('in a folder that it does not trust, the hook does not run', async () => {
  const repo = guarded(copilot).start({ agents: PAIR });
  await play(copilot, repo, { lead: [shell('echo lead > a.txt')] }, { trusted: false });
  expect(repo.read('a.txt')).toBe('lead\n');
});
