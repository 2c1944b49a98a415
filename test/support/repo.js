import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = `${ROOT}dist/lint-briefs.cjs`;
export const HOME = process.env.TEST_HOME;
// Nothing is inherited: inside a commit hook, GIT_* variables would aim every test at this checkout.
export const env = { PATH: `${HOME}/bin${delimiter}${process.env.PATH}`, HOME, TMPDIR: `${HOME}/tmp`, NO_COLOR: '1' };

let calls = 0;

export const scratchDir = () => mkdtempSync(`${HOME}/case-`);

/** A real git repository, and the built command run in it. */
export class Repo {
  /** `files` maps paths to text or JSON; a list of paths gets one line each. */
  constructor(files = {}, { name = 'repo', commit = true } = {}) {
    this.dir = `${scratchDir()}/${name}`;
    mkdirSync(this.dir);
    this.git('init', '-q', '-b', 'main');
    for (const [path, content] of Array.isArray(files)
      ? files.map((path) => [path, '// one\n'])
      : Object.entries(files))
      this.write(path, content);
    if (commit) this.commit();
  }

  static shop(into = '.') {
    const repo = new Repo({}, { commit: false });
    cpSync(`${ROOT}examples/shop`, repo.path(into), { recursive: true });
    return repo.commit();
  }

  path = (file) => resolve(this.dir, file);
  has = (file) => existsSync(this.path(file));
  read = (file) => readFileSync(this.path(file), 'utf8');
  git = (...args) => execFileSync('git', args, { cwd: this.dir, env, encoding: 'utf8', stdio: 'pipe' }).trim();

  write(file, content) {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(
      this.path(file),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
    return this;
  }

  remove(file) {
    rmSync(this.path(file), { recursive: true });
    return this;
  }

  commit(dir = this.dir) {
    this.git('-C', dir, 'add', '-A');
    this.git('-C', dir, 'commit', '-q', '--allow-empty', '-m', 'work');
    return this;
  }

  spawn(program, args, { cwd = '.', input, env: more } = {}) {
    return spawnSync(program, args, {
      cwd: this.path(cwd),
      env: { ...env, ...more },
      input,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
  }

  sh = (script, options) => this.spawn('sh', ['-ec', script], options);

  /** The last argument may be options for the process. */
  cli(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    const result = this.spawn(process.execPath, [BIN, ...args], options);
    expect(result.stderr).not.toMatch(/internal error|^\s+at .*:\d+/m);
    return result;
  }

  /** Starts the command in a process group of its own, and does not wait for it. */
  background(args, input = '') {
    const child = spawn(process.execPath, [BIN, ...args], { cwd: this.dir, env, detached: true });
    child.stdin.on('error', () => {}).end(input);
    let stdout = '';
    child.stdout.on('data', (chunk) => {
      stdout += chunk;
    });
    child.stderr.resume();
    return Object.assign(new Promise((done) => child.on('close', (status) => done({ status, stdout }))), { child });
  }

  must(...args) {
    const result = this.cli(...args);
    expect(result.status, `${args.join(' ')}\n${result.stdout}${result.stderr}`).toBe(0);
    return result;
  }

  json(...args) {
    const result = this.cli(...args, '--format', 'json');
    expect([0, 1], result.stderr).toContain(result.status);
    return { ...JSON.parse(result.stdout), status: result.status };
  }

  findings(...args) {
    const { findings, status } = this.json(...args);
    expect(status).toBe(Number(findings.some(({ severity }) => severity === 'error')));
    return findings;
  }

  check = (manifest, name = 'dispatch.json') => this.write(name, manifest).findings('check', name);
  plan = (manifest, name = 'dispatch.json') => this.write(name, manifest).json('plan', name);
  audit = () => this.findings('run', 'audit');
  status = (id) => this.json('run', 'status').agents.find((one) => one.id === id);

  start(manifest, ...options) {
    this.write('dispatch.json', manifest)
      .commit()
      .must('run', 'start', 'dispatch.json', ...options);
    return this;
  }

  /** A Claude Code payload from a subagent of the type `who`, or from the main thread. */
  payload(who, tool_name, tool_input, fields = {}) {
    const identity = who ? { agent_id: `id-${who}`, agent_type: who } : {};
    return {
      session_id: 's1',
      cwd: this.dir,
      hook_event_name: 'PreToolUse',
      tool_use_id: 't1',
      ...identity,
      tool_name,
      tool_input,
      ...fields,
    };
  }

  /** The guard's reply to a payload, or null. */
  guard(payload, { flags = [], ...options } = {}) {
    const { stdout } = this.must('guard', ...flags, {
      ...options,
      input: typeof payload === 'string' ? payload : JSON.stringify(payload),
    });
    return stdout ? JSON.parse(stdout) : null;
  }

  /** The reason for a refusal, or null. */
  hook(who, tool, input, fields, options) {
    const reply = this.guard(this.payload(who, tool, input, fields), options);
    if (reply) expect(reply.hookSpecificOutput.permissionDecision).toBe('deny');
    return reply?.hookSpecificOutput.permissionDecisionReason ?? null;
  }

  asksToEdit = (who, file, fields, options) =>
    this.hook(who, 'Edit', { file_path: this.path(file), old_string: 'a', new_string: 'b' }, fields, options);
  asksToWrite = (who, file, fields) => this.hook(who, 'Write', { file_path: this.path(file), content: '' }, fields);
  asksToRun = (who, command, fields, options) => this.hook(who, 'Bash', { command }, fields, options);
  reads = (who, file) => this.hook(who, 'Read', { file_path: this.path(file) }, AFTER);

  /** A call between its two hooks. It goes ahead whatever the guard says. Returns what ends it. */
  begins(who, tool, input) {
    const fields = { tool_use_id: `t${++calls}` };
    this.guard(this.payload(who, tool, input, fields), { env: { LINT_BRIEFS_GUARD: 'off' } });
    return () => this.guard(this.payload(who, tool, input, { ...fields, ...AFTER }));
  }

  calls(who, tool, input, act) {
    const end = this.begins(who, tool, input);
    act();
    end();
    return this;
  }

  /** `act` stands for what the command does, unless that is to run. */
  runs = (who, command, act = () => this.sh(command)) => this.calls(who, 'Bash', { command }, act);

  edits(who, file, content) {
    const input = {
      file_path: this.path(file),
      old_string: this.has(file) ? this.read(file) : '',
      new_string: content,
    };
    return this.calls(who, 'Edit', input, () => this.write(file, content));
  }

  writes = (who, file, content) =>
    this.calls(who, 'Write', { file_path: this.path(file), content }, () => this.write(file, content));
}

export const AFTER = { hook_event_name: 'PostToolUse' };
export const agent = (id, owns, more) => ({ id, task: 'Fix the rounding.', owns, ...more });
export const sweep = (id, owns, more) => ({
  id,
  task: 'Bump the version everywhere.',
  owns,
  find: 'v1',
  replace: 'v2',
  ...more,
});

/** Findings as short lines, so that a test can assert all of them. */
export const brief = (findings) =>
  findings.map(({ severity, rule, agents, paths }) =>
    `${severity} ${rule} ${agents} ${paths}`.replace(/ +/g, ' ').trim(),
  );
export const rulesOf = (findings) => findings.map(({ rule }) => rule);
export const errorsOf = (findings) => findings.filter(({ severity }) => severity === 'error');
