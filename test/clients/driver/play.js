import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync } from 'node:fs';
import { env, HOME, scratchDir } from '../../support/repo.js';
import { requireIsolation } from './isolation.js';
import { mockModel } from './model.js';

function newHome() {
  const home = scratchDir();
  mkdirSync(`${home}/tmp`);
  copyFileSync(`${HOME}/.gitconfig`, `${home}/.gitconfig`);
  return home;
}

/** Runs a client to its end, and then ends whatever it has left in its process group. */
async function runClient(client, world, { args = [], env: more, cwd = '.', seconds = 80, ...options }) {
  requireIsolation();
  const [dir, home] = [world.repo.path(cwd), options.home ?? newHome()];
  const { argv, env: own } = client.launch({ ...world, ...options, home });
  const common = { HOME: home, TMPDIR: `${home}/tmp`, PWD: dir, SHELL: '/bin/bash', LANG: 'C.UTF-8', TERM: 'dumb' };
  const child = spawn(argv[0], [...argv.slice(1), ...args], {
    cwd: dir,
    env: { ...env, ...common, ...own, ...more },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const output = [child.stdout, child.stderr].map(async (stream) => Buffer.concat(await stream.toArray()).toString());
  const end = () => {
    try {
      process.kill(-child.pid, 'SIGKILL');
    } catch {
      // Nothing was left.
    }
  };
  const timer = setTimeout(end, seconds * 1000);
  const [status] = await once(child, 'exit').finally(() => clearTimeout(timer));
  end();
  const [stdout, stderr] = await Promise.all(output);
  if (status !== 0)
    throw new Error(`${client.name} ended with ${status}:\n${stderr.slice(-2000)}${stdout.slice(-2000)}`);
  return { stdout, stderr, home };
}

/** Runs a command of a client that needs no model. Pass the `home` of the result to what follows. */
export function manage(client, repo, args, home) {
  function launch(world) {
    const { argv, env: own } = client.launch(world);
    return { argv: argv.slice(0, 1), env: own };
  }
  return runClient({ ...client, launch }, { repo, url: 'http://127.0.0.1:9' }, { args, home });
}

/**
 * Plays `scripts`, a list of steps for each agent, in a real client that starts on the one named `lead`.
 * `options` are `args`, `env`, `cwd`, `home`, `seconds`, the user's `settings`, and those of the client's `launch`.
 * In the result, `shown[who][n]` is what the model saw after that step, and `requests` have their times in `at`.
 */
export async function play(client, repo, scripts, options = {}) {
  const shown = Object.fromEntries(Object.keys(scripts).map((who) => [who, []]));

  /** Yields an agent's answers, and is given each request that follows. */
  async function* act(who, opening) {
    let request = opening;
    for (const scripted of scripts[who] ?? []) {
      const step = typeof scripted === 'function' ? await scripted(request.shown, request) : scripted;
      const steps = [step].flat().map((one) => (one.path ? { ...one, path: repo.path(one.path) } : one));
      if (typeof step === 'string') request = yield step;
      else if (!client.tools.spawn && steps[0].kind === 'spawn') await Promise.all(steps.map(inOwnProcess));
      else {
        request = yield steps.map((one) => (one.kind === 'tool' ? one : client.tools[one.kind](one)));
        for (const calls of client.followUps?.(steps, request.shown) ?? []) request = yield calls;
      }
      shown[who].push(request.shown);
    }
  }

  const actors = new Map();
  const model = await mockModel(async (request) => {
    if (!actors.has(request.who)) actors.set(request.who, act(request.who, request));
    return (await actors.get(request.who).next(request)).value ?? 'Done.';
  });
  const world = { repo, url: model.url, prompt: '@@lead@@' };
  // Where hooks cannot tell subagents apart, each agent is a process of its own.
  const inOwnProcess = ({ who, prompt }) =>
    runClient(client, world, { ...options, prompt, env: { ...options.env, LINT_BRIEFS_AGENT: who } });
  try {
    return { ...(await runClient(client, world, options)), shown, requests: model.requests };
  } finally {
    model.close();
    // biome-ignore lint/correctness/noUnsafeFinally: a fault in a script is why the client failed
    if (model.failures.length) throw model.failures[0];
  }
}
