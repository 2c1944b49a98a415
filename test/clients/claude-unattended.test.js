import { cpSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, env, Repo, ROOT, scratchDir, sweep } from '../support/repo.js';
import { claude } from './adapters/claude.js';
import { manage, play } from './driver/play.js';
import { edit, read, shell, spawn, tool } from './driver/steps.js';
import { guarded, PAIR, PASSES, says } from './scenarios.js';

const verb = (words) => shell(`lint-briefs run ${words}`);
const blocksOf = (brief) => [...brief.matchAll(/^```sh\n([^`]*)\n```$/gm)].map(([, block]) => block);

test('with the permissions that status gives, agents follow their briefs to the merge with no prompt', async () => {
  const repo = guarded(claude, { 'v.txt': 'v1\n', 'package.json': { scripts: { test: 'echo port $PORT' } } });
  const agents = [
    sweep('a', 'v*.txt', { isolation: 'worktree', run: ['npm test && npm test', 'git status'] }),
    agent('b', 'b.txt'),
  ];
  repo.start({ agents, gates: ['npm test'] });
  const { permissions } = repo.json('run', 'status');
  const [a, b] = ['a', 'b'].map((id) => ({ ...repo.status(id), text: repo.read(repo.status(id).brief) }));
  expect(repo.read(a.brief.replace(/a\.md$/, 'dispatcher.md'))).toContain(JSON.stringify({ permissions }, null, 2));
  const commit = /`(git -C \S+ add .*?)`/.exec(a.text)[1].replace('<path> …', 'v.txt');
  const [commands, ...searches] = blocksOf(a.text);
  const { shown } = await play(
    claude,
    repo,
    {
      lead: [
        [spawn('a', { prompt: a.text }), spawn('b', { prompt: b.text })],
        shell('npm test'),
        verb('integrate'),
        verb('audit'),
      ],
      a: [
        read(`${a.dir}/v.txt`),
        edit(`${a.dir}/v.txt`, 'v1', 'v2'),
        ...[...commands.split('\n'), ...searches, commit].map((one) => shell(one)),
        verb('done a'),
      ],
      b: [read('b.txt'), edit('b.txt', 'old', 'new'), shell('git add b.txt && git commit -m b'), verb('done b')],
    },
    { permissions: ['--permission-mode', 'manual', '--settings', JSON.stringify({ permissions })] },
  );
  expect(shown.a.slice(2)).toEqual([
    says(`port ${a.env.PORT}`),
    says('lint-briefs/a'),
    says('no output'),
    says('v.txt'),
    says('1 file changed'),
    says('is done'),
  ]);
  expect(shown.b.slice(2)).toEqual([says('1 file changed'), says('is done')]);
  expect(shown.lead.slice(1)).toEqual([says('port'), says('Merged `a`'), says('No findings')]);
});

test('a built-in type is no agent of the plan, and a subagent in Claude’s own worktree works there and cannot join', async () => {
  const repo = guarded(claude).start({ agents: [agent('explore', 'a.txt'), agent('b', 'b.txt')] });
  const { shown } = await play(claude, repo, {
    lead: [
      spawn('x', { type: 'Explore' }),
      spawn('y', { isolation: 'worktree' }),
      spawn('z', { isolation: 'worktree', prompt: repo.read(repo.status('b').brief) }),
    ],
    x: [shell('echo x >> a.txt')],
    y: [verb('join b'), shell('echo y >> b.txt')],
  });
  expect([shown.x[0], ...shown.y, shown.lead[2]]).toEqual([
    says('before joining'),
    says('without `isolation`'),
    PASSES,
    says('without `isolation`'),
  ]);
  expect(['a.txt', 'b.txt'].map(repo.read)).toEqual(['old\n', 'old\n']);
});

describe('the plugin', () => {
  const options = { args: ['--plugin-dir', ROOT], env: { PATH: env.PATH.replace(/^[^:]*:/, '') } };
  const RESIDENT = '.git/lint-briefs/agents/resident';
  const killServer = (repo) =>
    process.kill(
      Number.parseInt(repo.read(`${RESIDENT}/${readdirSync(repo.path(RESIDENT)).find(Number)}`), 10),
      'SIGKILL',
    );

  test('brings the skill and the command, and guards a run from a subdirectory with no hook in the project', async () => {
    const repo = new Repo({ 'a.txt': 'old\n', 'b.txt': 'old\n', 'sub/c.txt': '', 'dispatch.json': { agents: PAIR } });
    const { shown, requests } = await play(
      claude,
      repo,
      {
        lead: [
          tool('Skill', { skill: 'lint-briefs:lint-briefs' }),
          verb('start ../dispatch.json'),
          () => spawn('a', { prompt: repo.read(repo.status('a').brief) }),
        ],
        a: [shell('echo a >> ../a.txt'), shell('echo a >> ../b.txt'), verb('done a')],
      },
      { args: [...options.args, '--add-dir', repo.dir, '--allowedTools', 'Skill'], env: options.env, cwd: 'sub' },
    );
    expect(shown.lead.slice(0, 2)).toEqual([says('Dispatching agents'), expect.not.stringContaining('No guard')]);
    expect(shown.a).toEqual([PASSES, says('outside the claim of `a`'), says('is done')]);
    expect(JSON.stringify(requests[0].body.tools)).not.toContain('mcp__');
    expect(repo.status('a').changed).toEqual(['a.txt']);
  });

  test('installs from the packed package’s marketplace, and then reads imports and guards', async () => {
    const repo = new Repo({
      'a.js': '',
      'b.js': '',
      'both.test.js': "import './a.js';\nimport './b.js';\n",
      'dispatch.json': { agents: [agent('a', 'a.js'), agent('b', 'b.js')] },
    });
    // As `npm install -g` lays it out, with its dependencies inside.
    const dir = scratchDir();
    repo.sh(`cd ${dir} && npm pack --silent --ignore-scripts ${ROOT} && tar xzf *.tgz`);
    for (const name of ['oxc-parser', '@oxc-parser'])
      cpSync(`${ROOT}node_modules/${name}`, `${dir}/package/node_modules/${name}`, { recursive: true });
    const { home } = await manage(claude, repo, ['plugin', 'marketplace', 'add', `${dir}/package`]);
    await manage(claude, repo, ['plugin', 'install', 'lint-briefs@lint-briefs'], home);
    const { shown } = await play(
      claude,
      repo,
      {
        lead: [shell('lint-briefs check'), shell('echo lead >> b.js'), spawn('a')],
        a: [shell('echo a >> a.js'), shell('git stash')],
      },
      { home, env: options.env },
    );
    expect(shown.lead[0]).toContain('[shared-test]');
    expect(shown.a).toEqual([PASSES, says('lint-briefs:')]);
  });

  test('beside a project’s hook each call is judged once, and a command hook takes over from a dead server', async () => {
    const repo = guarded(claude).start({ agents: PAIR });
    const afterDeath = async () => {
      killServer(repo);
      await new Promise((resume) => setTimeout(resume, 200));
      return shell('git reset --hard');
    };
    const { shown } = await play(claude, repo, { lead: [shell('git stash'), afterDeath] }, options);
    expect(shown.lead).toEqual([says('lint-briefs: `git stash`'), says('lint-briefs: `git reset')]);
    expect(repo.json('run', 'status').refused).toHaveLength(2);
  });
});
