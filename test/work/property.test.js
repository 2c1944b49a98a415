import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commitWork, diffWork, recover, runStatus, Session, undoWork } from '../../dist/index.js';
import { Repo } from '../support/repo.js';

const FILES = ['one.js', 'two.js', 'new.js'];
const START = 'function a() {\n  return 1;\n}\n\nfunction b() {\n  return 2;\n}\n\nfunction c() {\n  return 3;\n}\n';

const steps = fc.array(
  fc.record({
    who: fc.nat(2),
    file: fc.constantFrom(...FILES),
    at: fc.nat(30),
    cut: fc.constantFrom(0, 0, 1, 1, 2, 99),
    // Lines that stand everywhere make a change's place ambiguous.
    lines: fc.array(fc.constantFrom('fresh', 'fresh', '}', '', '  return 1;'), { maxLength: 3 }),
    isEdit: fc.boolean(),
    commits: fc.constantFrom(false, false, false, false, true),
  }),
  { minLength: 4, maxLength: 14, size: 'max' },
);

/** Three subagents in one tree, whose calls go through the library's guard. */
async function crew() {
  const repo = new Repo({ 'one.js': START, 'two.js': START.trimEnd() });
  const [session, cwd] = [new Session(), repo.dir];
  const send = (who, hook_event_name, fields) => {
    const identity = who === undefined ? {} : { agent_id: `n${who}`, agent_type: `n${who}` };
    return session.judge({ session_id: 's', cwd, hook_event_name, ...identity, ...fields });
  };
  await send(undefined, 'SessionStart');
  for (const who of [0, 1, 2]) await send(who, 'SubagentStart');
  const ids = (await runStatus({ cwd })).agents.flatMap(({ id, lead }) => (lead ? id : [])).sort();

  async function play({ who, file, at, cut, lines, isEdit, commits }, n) {
    const old = repo.has(file) ? repo.read(file) : undefined;
    const next = (old ?? '').split('\n');
    next.splice(
      at % (next.length + 1),
      cut,
      ...lines.map((line, k) => (line === 'fresh' ? `by${who}_${n}_${k}();` : line)),
    );
    const [text, deletes] = [next.join('\n'), cut === 99 && !lines.length && old !== undefined];
    const edit = { tool_name: 'Edit', tool_input: { file_path: repo.path(file), old_string: old, new_string: text } };
    const tool = isEdit && old && !deletes ? edit : { tool_name: 'Bash', tool_input: { command: './tool' } };
    await send(who, 'PreToolUse', { ...tool, tool_use_id: `c${n}` });
    if (deletes) repo.remove(file);
    else repo.write(file, text);
    await send(who, 'PostToolUse', { ...tool, tool_use_id: `c${n}` });
    if (commits) await commitWork(ids[who], { cwd });
  }
  return {
    repo,
    cwd,
    ids,
    play,
    tree: () => FILES.map((file) => repo.has(file) && readFileSync(repo.path(file), 'latin1')),
  };
}

/** Applies a verb to an agent, and first to whoever its refusal names. Returns the outcomes that succeeded. */
async function inOrder(verb, group, cwd, depth = 0) {
  expect(depth).toBeLessThan(8);
  const [outcome] = (await verb(group, { cwd })).outcomes;
  if (!outcome.others) {
    expect(['committed', 'undone', 'no-work']).toContain(outcome.kind);
    return [outcome];
  }
  if (outcome.together.length) return inOrder(verb, [...group, ...outcome.together], cwd, depth + 1);
  const first = await inOrder(verb, outcome.others.slice(0, 1), cwd, depth + 1);
  return [...first, ...(await inOrder(verb, group, cwd, depth + 1))];
}

test('undo and recover give the tree back, and committing every agent in turn gives exactly that tree', async () => {
  const property = fc.asyncProperty(steps, fc.shuffledSubarray([0, 1, 2], { minLength: 3 }), async (script, order) => {
    const { repo, cwd, ids, play, tree } = await crew();
    for (const [n, step] of script.entries()) await play(step, n);
    const before = tree();

    const undone = [];
    for (const who of order) undone.push(...(await inOrder(undoWork, [ids[who]], cwd)));
    expect(repo.git('status', '--porcelain')).toBe('');
    const paths = undone.flatMap((outcome) => outcome.paths ?? []);
    if (paths.length) expect(recover(paths, { cwd }).ok).toBe(true);
    expect(tree()).toEqual(before);

    for (const who of order) await inOrder(commitWork, [ids[who]], cwd);
    expect([repo.git('status', '--porcelain'), tree()]).toEqual(['', before]);
    expect(diffWork(ids, { cwd }).paths).toEqual([]);
    // Each new line went in with its writer. Git may show a line that stayed as removed and added again.
    for (const [, subject, patch] of repo.git('log', '-p', '--format=%x00%s').matchAll(/\0(.*)([^\0]*)/g))
      for (const [, line, who] of patch.matchAll(/^\+(by(\d)_.*)/gm))
        if (!patch.includes(`\n-${line}`)) expect(subject).toContain(ids[who]);
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 12),
    endOnFailure: true,
  });
}, 300_000);
