import { readFileSync, rmSync } from 'node:fs';
import {
  auditRun,
  buildPlan,
  DEFAULT_CONFIG,
  openRepo,
  readManifest,
  recover,
  runStatus,
  startRun,
} from '../../dist/index.js';
import { agent, person } from './actors.mjs';
import { AGENTS, FILES, filesOf, marksIn, original, World } from './world.mjs';

export const TREE = Object.fromEntries(FILES.filter(original).map((file) => [file, original(file)]));

export const MODES = {
  calm: {},
  hostile: { hostile: true },
  'hostile, guard off': { hostile: true, careless: true, env: { LINT_BRIEFS_GUARD: 'off' } },
  'calm, no manifest': { unplanned: true, careless: true },
  'hostile, no manifest': { unplanned: true, hostile: true, careless: true },
};

async function start(cwd) {
  const agents = AGENTS.map((id) => ({ id, task: 'Fix the handlers.', owns: filesOf(id) }));
  const repo = await openRepo(cwd);
  const manifest = await readManifest({ file: 'dispatch.json', content: JSON.stringify({ agents }) });
  const { ok, findings } = await startRun(await buildPlan(manifest, repo, DEFAULT_CONFIG), repo);
  if (!ok) throw new Error(JSON.stringify(findings));
  return (id) => id;
}

/** Starts the agents with no manifest. Returns which of them an id of the guard's making stands for. */
async function arrive(world) {
  const ids = new Map();
  for (const id of AGENTS) {
    await world.hook(id, world.isSession(id) ? 'SessionStart' : 'SubagentStart');
    const { agents } = await runStatus({ cwd: world.cwd });
    ids.set(agents.findLast((one) => !ids.has(one.id) && !!one.lead !== world.isSession(id)).id, id);
  }
  return (id) => ids.get(id);
}

/** Compares the audit and the recovery with what really happened. A loss is the work that one act took from one file. */
async function score(world, idOf) {
  const { cwd } = world;
  const { findings, dropped } = await auditRun({ cwd });
  const reports = findings.filter(({ rule }) => rule === 'lost-update' || rule === 'mixed-commit');
  const present = () => new Set(FILES.flatMap((file) => marksIn(world.read(file))));
  const left = present();
  const losses = new Map();
  for (const [mark, { loss, seen, meant }] of world.work)
    if (loss && seen && !meant && !left.has(mark)) losses.set(loss, [...(losses.get(loss) ?? []), mark]);

  // As a user would: again while that brings something back, and keeping each merge that is written aside.
  const aside = new Set();
  for (const file of new Set([...losses.keys()].map((loss) => loss.file))) {
    for (let again = true; again; ) {
      const { ok, lines } = recover(file, { cwd });
      const copy = / is in (\S+\.js)/.exec(lines.join(' '))?.[1];
      for (const mark of copy ? marksIn(readFileSync(copy, 'utf8')) : []) aside.add(mark);
      again = ok;
    }
  }
  const back = present();
  const isReported = ({ file }) => reports.some(({ paths }) => paths.includes(file));
  const count = (test) => [...losses].filter(([loss, marks]) => test(loss, marks)).length;
  return {
    lines: world.work.size,
    refusals: world.refusals,
    losses: losses.size,
    reported: count(isReported),
    'listed as dropped': count((loss) => !isReported(loss) && dropped.includes(loss.file)),
    missed: count((loss) => !isReported(loss) && !dropped.includes(loss.file)),
    'put back': count((_, marks) => marks.every((mark) => back.has(mark))),
    'written aside': count(
      (_, marks) => !marks.every((mark) => back.has(mark)) && marks.every((mark) => back.has(mark) || aside.has(mark)),
    ),
    'false alarms': reports.filter(({ paths }) => !paths.some((file) => world.damaged.has(file))).length,
    'innocents named': findings
      .filter(({ paths }) => paths.length)
      .flatMap(({ agents, paths }) =>
        agents.filter((id) => !paths.some((file) => world.hands.get(file)?.has(idOf(id)))),
      ).length,
  };
}

/** One race in a repository that holds `TREE`, which it leaves as it found it. `random` decides who moves next. */
export async function play(cwd, random, mode) {
  const world = new World(cwd, random, mode);
  const idOf = mode.unplanned ? await arrive(world) : await start(cwd);
  const parties = [person(world, mode)];
  parties.push(...AGENTS.map((id) => agent(world, id, mode, (party) => parties.push(party))));
  while (parties.length) {
    const next = world.pick(parties);
    if ((await next.next()).done) parties.splice(parties.indexOf(next), 1);
  }
  const result = await score(world, idOf);
  for (const file of FILES) world.put(file, original(file));
  rmSync(`${cwd}/.git/lint-briefs`, { recursive: true });
  return result;
}
