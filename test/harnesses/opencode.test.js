import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';

const FILE = '.opencode/plugins/lint-briefs.js';

test('the plugin holds no path of this machine, and one that was edited is neither replaced nor removed', () => {
  const repo = new Repo();
  expect(repo.must('install', 'opencode').stdout).toContain('Self-test passed');
  const source = repo.read(FILE);
  expect(source).not.toMatch(/\/dist\/|\/tmp\//);
  expect(repo.must('install', 'opencode').stdout).toContain('runs the guard already');
  expect(repo.start({ agents: [agent('a', 'a.ts')] }).must('run', 'start').stdout).not.toContain('No guard');
  repo.write(FILE, `// Mine.\n${source}`);
  for (const verb of ['install', 'uninstall']) expect(repo.cli(verb, 'opencode').status).toBe(2);
  expect(repo.read(FILE)).toContain('Mine');
  repo.write(FILE, source).must('uninstall', 'opencode');
  expect(repo.has(FILE)).toBe(false);
});

/** Runs a script with the plugin's `hooks`, in which a session named `lead/x` is a subagent of `lead`. */
function drive(script, ...flags) {
  const repo = new Repo(['a.ts']);
  repo.must('install', 'opencode', ...flags);
  const input = `${repo.commit().read(FILE)}
    const get = async ({ path: { id } }) => ({ data: { parentID: /(.+)\\//.exec(id)?.[1], agent: 'general' } });
    const hooks = await LintBriefs({ directory: process.cwd(), client: { session: { get } } });
    const begins = (sessionID) => hooks['chat.message']({ sessionID }, { parts: [] });
    const rests = (sessionID) => hooks.event({ event: { type: 'session.idle', properties: { sessionID } } });
    const edits = () => process.getBuiltinModule('node:fs').writeFileSync('a.ts', 'unsaved work\\n');
    const stashes = (sessionID) => hooks['tool.execute.before']({ tool: 'bash', sessionID }, { args: { command: 'git stash' } })
      .then(() => console.log('passed'), () => console.log('refused'));
    ${script}`;
  const { stdout, stderr } = repo.spawn(process.execPath, ['--input-type=module'], { input });
  expect(stderr).toBe('');
  return stdout.trim().split('\n');
}

test('a subagent’s subagent may not stash the lead’s work, except with --runs-only', () => {
  const script = `await begins('s'); edits(); await begins('s/a'); await begins('s/a/b'); await stashes('s/a/b');`;
  expect([drive(script), drive(script, '--runs-only')]).toEqual([['refused'], ['passed']]);
});

test('a session at work is a peer of the next in its process, and one at rest gives way to it', () => {
  const next = `await begins('t'); await stashes('t');`;
  expect(drive(`await begins('s'); edits(); ${next}`)).toEqual(['refused']);
  expect(drive(`await begins('s'); edits(); rests('s'); ${next}`)).toEqual(['passed']);
});
