import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { ToolError } from '../../base/errors.ts';
import { forwardSlashes } from '../../base/paths.ts';
import { childEnv, git } from '../../repo/git.ts';
import type { Extension, Hooks } from '../harness.ts';
import { harnessesWith } from '../registry.ts';

/** The process by which a subagent of some type asks the guard about a command. */
export type Asker = (
  cwd: string,
  agentType: string,
  command: string,
) => { program: string; args: string[]; input: string };

export const askHook =
  ({ sample }: Hooks, hook: string): Asker =>
  (...call) => ({ program: 'sh', args: ['-c', hook], input: JSON.stringify(sample(...call)) });

export const askExtension =
  ({ trial }: Extension, source: string): Asker =>
  (...call) => ({
    program: process.execPath,
    args: ['--input-type=module'],
    input: trial(`data:text/javascript,${encodeURIComponent(source)}`, ...call),
  });

/** Calls the guard as a harness would, against a run in a throwaway repository. Throws unless it works. */
export function selfTest(ask: Asker, executable: string): void {
  const cwd = forwardSlashes(realpathSync(mkdtempSync(`${tmpdir()}/lint-briefs-self-test-`)));
  const { LINT_BRIEFS_GUARD: _, ...inherited } = childEnv();
  const project = Object.fromEntries(
    harnessesWith('projectVariable').map(({ projectVariable }) => [projectVariable, cwd]),
  );
  const settings = { cwd, env: { ...inherited, ...project }, encoding: 'utf8' } as const;
  // For a harness that does not say who calls.
  const env = { ...settings.env, LINT_BRIEFS_AGENT: 'one' };
  try {
    git(cwd, ['init', '--quiet']);
    const agents = ['one', 'two'].map((id) => ({ id, task: 'Write it.', owns: `${id}.txt` }));
    writeFileSync(`${cwd}/dispatch.json`, JSON.stringify({ agents }));
    const started = spawnSync(process.execPath, [executable, 'run', 'start'], settings);
    const [own, others] = agents.map(({ owns }) => {
      const { program, args, input } = ask(cwd, 'one', `touch ${owns}`);
      return spawnSync(program, args, { ...settings, env, input });
    });
    if (own?.status === 0 && !own.stdout && others?.stdout.includes('"deny"')) return;
    const cause = own?.error
      ? 'there is no `sh` on PATH'
      : (started.status ? started.stderr : own?.stderr || own?.stdout) ||
        'a write to another agent’s file was let through';
    throw new ToolError(`the hook is installed, but failed its self-test: ${cause.trim()}`);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
