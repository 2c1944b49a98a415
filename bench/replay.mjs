// Replays Claude Code and Codex sessions, with their subagents, through the guard, and counts what it refuses.
// Usage: node bench/replay.mjs <folder> [--list] [--only <subfolder,…>]
// Each subfolder holds the JSONL transcripts of one repository. No command in them is ever run.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { play } from './replay/play.mjs';
import { describe, Tally } from './replay/tally.mjs';
import { readSessions } from './replay/transcripts.mjs';
import { env } from './support.mjs';

function fail(message) {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  options: { list: { type: 'boolean' }, only: { type: 'string' } },
  allowPositionals: true,
});
if (positionals.length !== 1) fail('Usage: node bench/replay.mjs <folder> [--list] [--only <subfolder,…>]');
const [folder] = positionals;
const present = readdirSync(folder, { withFileTypes: true }).flatMap((one) => (one.isDirectory() ? [one.name] : []));
const names = values.only?.split(',') ?? present.sort();
for (const name of names) if (!present.includes(name)) fail(`${folder} has no subfolder ${name}`);
process.env.HOME = env.HOME;

const overall = new Tally();
const rows = {};
for (const name of names) {
  const tally = new Tally();
  const sessions = readSessions(join(folder, name));
  for (const root of new Set(sessions.map((session) => session.root))) {
    const together = sessions.filter((session) => session.root === root);
    for await (const step of play(root, together)) {
      for (const one of [tally, overall]) one.add(step);
      if (values.list && (step.judgement.refusal || step.judgement.failure)) console.log(describe(name, step));
    }
  }
  rows[name] = tally.row();
  console.log(`${name}\n${tally.details()}`);
}
console.log(`overall\n${overall.details()}`);
console.table({ ...rows, overall: overall.row() });
