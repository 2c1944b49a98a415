// What must hold in every client, as far as it tells callers apart.
import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';
import { play } from './driver/play.js';
import { edit, meeting, read, shell, spawn, write } from './driver/steps.js';

export const says = (text) => expect.stringContaining(text);
export const PASSES = expect.not.stringContaining('lint-briefs:');
export const PAIR = [agent('a', ['a.txt', 'new.txt']), agent('b', 'b.txt')];

/** A repository with the client's hook committed. */
export function guarded(client, files) {
  const repo = new Repo({ 'a.txt': 'old\n', 'b.txt': 'old\n', ...files });
  repo.must('install', client.hooks);
  return repo.commit();
}

const verb = (words) => shell(`lint-briefs run ${words}`);

export function scenarios(client) {
  const hasSubagents = !!client.tools.spawn;

  test('a planned run: a claim holds, a refusal reaches the model, and the audit is clean', async () => {
    const repo = guarded(client).start({ agents: PAIR });
    const { shown } = await play(client, repo, {
      lead: [shell('git stash'), ...(hasSubagents ? [shell('echo lead >> a.txt')] : []), spawn('a'), spawn('b')],
      a: [
        verb('join a'),
        read('a.txt'),
        edit('a.txt', 'old', 'by a'),
        write('new.txt', 'new\n'),
        read('b.txt'),
        edit('b.txt', 'old', 'by a'),
        shell('echo a >> b.txt'),
        verb('done a'),
      ],
      b: [verb('join b'), shell('echo by b > b.txt'), verb('done b')],
    });
    const outside = says('outside the claim of `a`');
    expect(shown.a).toEqual([
      says('You are `a`'),
      says('old'),
      PASSES,
      PASSES,
      PASSES,
      outside,
      outside,
      says('is done'),
    ]);
    expect(shown.lead[0]).toMatch(/lint-briefs: .*git stash/);
    if (hasSubagents) expect(shown.lead[1]).toContain('which `a` owns');
    expect(['a.txt', 'new.txt', 'b.txt'].map(repo.read)).toEqual(['by a\n', 'new\n', 'by b\n']);
    expect(repo.status('a')).toMatchObject({ state: 'done', changed: ['a.txt', 'new.txt'] });
    expect(repo.audit()).toEqual([]);
  });

  test('a worktree run, to its merge', async () => {
    const repo = guarded(client).start({
      isolation: 'worktree',
      agents: PAIR.map((one) => ({ ...one, owns: `${one.id}.txt` })),
    });
    const work = (id, { dir } = repo.status(id)) => [
      verb(`join ${id}`),
      shell(`echo stray >> ${repo.path(`${id}.txt`)}`),
      read(`${dir}/${id}.txt`),
      edit(`${dir}/${id}.txt`, 'old', `by ${id}`),
      shell(`git -C ${dir} commit -qam ${id}`),
      verb(`done ${id}`),
    ];
    const { shown } = await play(client, repo, {
      lead: [[spawn('a'), spawn('b')], verb('integrate'), verb('audit'), verb('end')],
      a: work('a'),
      b: work('b'),
    });
    for (const id of ['a', 'b'])
      expect(shown[id].slice(1)).toEqual([says('lint-briefs:'), says('old'), PASSES, PASSES, says('is done')]);
    expect(shown.lead.slice(1)).toEqual([says('Merged `b`'), says('No findings'), says('The run has ended')]);
    expect(['a', 'b'].map((id) => repo.git('show', `main:${id}.txt`))).toEqual(['by a', 'by b']);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test.runIf(hasSubagents)('with no plan, a subagent may not stash its sibling’s edit', async () => {
    const [repo, edited, tried] = [guarded(client), meeting(), meeting()];
    const { shown, requests } = await play(client, repo, {
      lead: [[spawn('a'), spawn('b')], shell('git stash && git stash pop')],
      a: [read('a.txt'), edit('a.txt', 'old', 'by a'), edited.reach(shell('true')), tried.await('Done.')],
      b: [edited.await(shell('git stash')), tried.reach('Done.')],
    });
    expect(shown.b[0]).toMatch(/lint-briefs: .*a\.txt/s);
    expect(JSON.stringify(requests.find(({ who }) => who === 'b').body)).toContain('lint-briefs: ');
    // The work of subagents that have ended is their lead's.
    expect(shown.lead[1]).toContain('Dropped refs/stash');
    expect(repo.read('a.txt')).toBe('by a\n');
    expect(repo.audit()).toEqual([]);
  });
}
