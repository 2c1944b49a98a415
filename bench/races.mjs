// Scripted agents work at once in one real tree. Counts the edits that are lost, three ways.
// Usage: node bench/races.mjs [races] [first seed]
import { readFileSync, rmSync } from 'node:fs';
import { auditRun, buildPlan, DEFAULT_CONFIG, endRun, fix, openRepo, readManifest, startRun } from '../dist/index.js';
import { act, PAGES, pageText, randomPlan, toManifest } from './race-agents.mjs';
import { env, git, makeRepo, seeded } from './support.mjs';

const [races = 1000, firstSeed = 1] = process.argv.slice(2).map(Number);
process.env.HOME = env.HOME;
const cwd = makeRepo(Object.fromEntries(PAGES.map((page) => [page, pageText()])));

async function start(manifest, mend) {
  const repo = await openRepo(cwd);
  const content = JSON.stringify(manifest, null, 2);
  const plan = await buildPlan(await readManifest({ file: 'dispatch.json', content }), repo, DEFAULT_CONFIG);
  const { ok, findings } = await startRun(mend ? (await fix(plan, content, repo)).plan : plan, repo);
  if (!ok) throw new Error(JSON.stringify(findings));
}

/** One race. The seed decides which agent takes each next step, so it can be run again. */
async function race(seed, mode) {
  const random = seeded(seed);
  const scripts = randomPlan(random);
  await start(toManifest(scripts, mode === 'unchecked'), mode !== 'unchecked');
  const world = { cwd, mode, edits: [], refusals: 0 };
  const running = scripts.map((script) => act(script, world));
  while (running.length) {
    const next = Math.floor(random() * running.length);
    if ((await running[next].next()).done) running.splice(next, 1);
  }
  const lost = world.edits.filter(({ page, line }) => !readFileSync(`${cwd}/${page}`, 'utf8').includes(line));
  const { findings } = await auditRun({ cwd });
  await endRun({ cwd });
  git(cwd, 'reset', '-q', '--hard');
  git(cwd, 'stash', 'clear');
  rmSync(`${cwd}/.git/lint-briefs`, { recursive: true });

  const reported = findings.filter(({ rule }) => rule === 'lost-update');
  const missed = lost.filter(
    ({ id, page }) => !reported.some(({ agents, paths }) => agents.includes(id) && paths.includes(page)),
  );
  const invented = reported.filter(({ paths }) => !lost.some(({ page }) => paths.includes(page)));
  if (missed.length || invented.length) console.error(`${mode}, seed ${seed}:`, missed, invented);
  return {
    edits: world.edits.length,
    lost: lost.length,
    'races with a loss': Number(lost.length > 0),
    'missed by the audit': missed.length,
    'reported, not lost': invented.length,
    refusals: world.refusals,
  };
}

const totals = {};
for (const mode of process.env.MODES?.split(',') ?? ['unchecked', 'fixed', 'guarded']) {
  totals[mode] = {};
  for (let seed = firstSeed; seed < firstSeed + races; seed += 1)
    for (const [key, n] of Object.entries(await race(seed, mode))) totals[mode][key] = (totals[mode][key] ?? 0) + n;
}
console.table(totals);
