// The agents of the race benchmark. Each is a generator, and another may run wherever it yields.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { finishTurn, guard, runStatus } from '../dist/index.js';
import { env, shuffled } from './support.mjs';

export const PAGES = Array.from({ length: 8 }, (_, n) => `pages/p${n}.txt`);
const MOST_AGENTS = 6;

export const pageText = () =>
  `version v1\n${Array.from({ length: MOST_AGENTS }, (_, n) => `\n## Section ${n}\n\nText ${n} is to come.\n`).join('')}`;

/** Three to six agents with up to three pages each; sometimes a sweep, and sometimes one wants a baseline. */
export function randomPlan(random) {
  const upTo = (n) => Math.floor(random() * n);
  const scripts = Array.from({ length: 3 + upTo(MOST_AGENTS - 2) }, (_, n) => {
    const [stray, ...pages] = shuffled(PAGES, random).slice(0, 2 + upTo(3));
    return { id: `a${n}`, pages, stray, find: `Text ${n} is to come.`, line: `Written by a${n}.` };
  });
  if (random() < 0.4) scripts[0] = { id: 'sweep', pages: PAGES, find: 'version v1', line: 'version v2' };
  if (random() < 0.25) scripts[1].baseline = true;
  return scripts;
}

const ALLOW = ['sweep-overlap', 'write-overlap'].map((rule) => ({ rule, reason: 'Left to race.' }));

export const toManifest = (scripts, unchecked) => ({
  agents: scripts.map(({ id, pages, find, line, baseline }) => ({
    id,
    ...(id === 'sweep'
      ? { task: 'Bump the version everywhere.', owns: 'pages/*.txt', find, replace: line }
      : { task: `${baseline ? 'Establish a baseline. ' : ''}Fix your section.`, owns: pages }),
    ...(unchecked && { allow: ALLOW }),
  })),
});

/**
 * Unchecked: everyone starts at once, and the hook only records. Fixed: there is no hook, and agents follow their
 * briefs. Guarded: they start at once, stash, stray from their claims, and retry a refused write as it stands.
 */
export async function* act({ id, pages, stray, find, line, baseline }, world) {
  const { cwd, mode } = world;
  const options = { env: mode === 'unchecked' ? { LINT_BRIEFS_GUARD: 'off' } : {} };

  /** Makes one tool call. Returns the reason if it is refused. */
  async function call(tool_name, tool_input, work) {
    const hook = (hook_event_name) =>
      mode === 'fixed'
        ? undefined
        : guard(
            {
              session_id: 's',
              tool_use_id: 't',
              agent_id: id,
              agent_type: id,
              cwd,
              hook_event_name,
              tool_name,
              tool_input,
            },
            options,
          );
    const refusal = (await hook('PreToolUse'))?.hookSpecificOutput.permissionDecisionReason;
    world.refusals += Number(!!refusal);
    if (refusal) return refusal;
    work();
    await hook('PostToolUse');
  }
  const git = (...args) =>
    call('Bash', { command: `git ${args.join(' ')}` }, () => spawnSync('git', args, { cwd, env }));

  async function* awaitTurn() {
    while ((await runStatus({ cwd })).agents.find((agent) => agent.id === id).state !== 'ready') yield;
  }

  async function* edit(page) {
    const file_path = `${cwd}/${page}`;
    let content;
    const read = () =>
      call('Read', { file_path }, () => {
        content = readFileSync(file_path, 'utf8').replace(find, line);
      });
    await read();
    for (;;) {
      yield;
      const refusal = await call('Write', { file_path, content }, () => writeFileSync(file_path, content));
      if (!refusal) return world.edits.push({ id, page, line });
      if (refusal.includes('not yet the turn')) yield* awaitTurn();
      else if (refusal.includes('Read it again')) await read();
      else return;
    }
  }

  if (mode === 'fixed') yield* awaitTurn();
  for (const page of mode === 'guarded' && stray ? [stray, ...pages] : pages) {
    yield* edit(page);
    yield;
  }
  if (baseline && mode === 'fixed') await git('show', `HEAD:${pages[0]}`);
  else if (baseline && !(await git('stash'))) {
    yield;
    yield;
    await git('stash', 'pop');
  }
  yield* awaitTurn();
  await finishTurn(id, { cwd, force: mode === 'unchecked' });
}
