import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../dist/lint-briefs.cjs', import.meta.url));
export const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'lint-briefs-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
writeFileSync(join(scratch, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n');

// A bare environment, with a throwaway home. NODE_EXTRA_CA_CERTS alone would add 40 ms to every Node start.
export const env = { PATH: process.env.PATH, HOME: scratch, NO_COLOR: '1', REV_DEP_TELEMETRY_OFF: 'true' };

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', maxBuffer: Infinity });
export const cli = (cwd, ...args) =>
  spawnSync(process.execPath, [BIN, ...args], { cwd, env, encoding: 'utf8', maxBuffer: Infinity });

/** A new repository with one commit of `{path: text}`. */
export function makeRepo(files) {
  const dir = join(mkdtempSync(join(scratch, 'case-')), 'repo');
  mkdirSync(dir);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof text === 'string' ? text : JSON.stringify(text, null, 2));
  }
  git(dir, 'init', '-q', '-b', 'main');
  git(dir, 'add', '-A');
  git(dir, 'commit', '-q', '--allow-empty', '-m', 'start');
  return dir;
}

/** The node_modules that holds these npm packages. Set PEERS to a directory to keep them between runs. */
export function peers(...packages) {
  const dir = process.env.PEERS ?? join(scratch, 'peers');
  const missing = packages.filter((name) => !existsSync(join(dir, 'node_modules', name.replace(/(?<=.)@.*/, ''))));
  if (missing.length) execFileSync('npm', ['install', '--prefix', dir, '--silent', ...missing], { stdio: 'inherit' });
  return join(dir, 'node_modules');
}

/** A seeded source of numbers in [0, 1). */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export const shuffled = (items, random) =>
  items
    .map((item) => [random(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);

/**
 * Times whole processes in turn, after one round to warm the disk cache, and returns each one's median in ms.
 * A case is `{command: [program, ...args], cwd, input?, before?, rounds?, accept?, expect?}`, or `{call}` for a function.
 */
export function alternate(cases, rounds = 11) {
  const times = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round += 1) {
    for (const [
      name,
      { command, call, cwd, input, before, expect, accept = [0, 1], rounds: own = rounds },
    ] of Object.entries(cases)) {
      if (round > own) continue;
      before?.();
      const start = performance.now();
      const result = call ? call() : spawnSync(command[0], command.slice(1), { cwd, env, input, maxBuffer: Infinity });
      if (round) times[name].push(performance.now() - start);
      if (expect && !expect(result)) throw new Error(`${name} printed: ${result.stdout}`);
      if (!call && !accept.includes(result.status))
        throw new Error(`${name} exited ${result.status}: ${result.stderr}`);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, all]) => [name, all.sort((a, b) => a - b)[all.length >> 1]]),
  );
}

/** The most memory that one run of lint-briefs holds, in MiB. */
export function peakMemory(cwd, ...args) {
  const probe = join(scratch, 'peak.cjs');
  writeFileSync(probe, "process.on('exit', () => console.error('\\npeak', process.resourceUsage().maxRSS));");
  const { stderr } = spawnSync(process.execPath, ['-r', probe, BIN, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return Math.round(/peak (\d+)/.exec(stderr)[1] / 1024);
}

/** Prints each median, and its ratio to that of `reference`. */
export function report(title, medians, reference) {
  console.log(`${title} (Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model})`);
  for (const [name, ms] of Object.entries(medians)) {
    console.log(
      `  ${name.padEnd(44)} ${ms.toFixed(1).padStart(9)} ms  ${reference ? `${(ms / medians[reference]).toFixed(2)}x` : ''}`,
    );
  }
}
